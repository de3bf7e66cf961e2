// One small file of each format, and what it holds: "name version origin line".
const json = (value: object) => JSON.stringify(value, null, 1);

export const SAMPLES: [file: string, text: string, expected: string[]][] = [
  [
    "npm-shrinkwrap.json",
    json({
      lockfileVersion: 3,
      packages: {
        "node_modules/nice": { name: "real", version: "1.0.0" },
        "node_modules/innocent": {
          version: "2.0.0",
          resolved: "https://registry.example/npm/@s%2fswapped/-/swapped-3.0.0.tgz",
        },
        "node_modules/bumped": { version: "1.0.0", resolved: "https://registry.example/bumped/-/bumped-1.0.1.tgz" },
        "node_modules/linked": { link: true, resolved: "packages/linked" },
        "node_modules/zipped": { version: "4.0.0", resolved: "https://files.example/zipped.tgz" },
      },
    }),
    [
      "real 1.0.0 registry 4",
      "@s/swapped 3.0.0 registry 8",
      "bumped 1.0.1 registry 12",
      "bumped 1.0.0 registry 12",
      "linked null local 16",
      "zipped 4.0.0 url 20",
    ],
  ],
  [
    "package-lock.json",
    json({
      lockfileVersion: 1,
      dependencies: {
        constructor: { version: "npm:real@1.0.0", dependencies: { fork: { version: "github:me/fork#0a1b" } } },
      },
    }),
    ["real 1.0.0 registry 4", "fork null git 7"],
  ],
  [
    "package.json",
    json({
      dependencies: { a: "=1.0.0", b: "^1.0.0", c: "npm:@s/real@2.0.0", d: "me/d", e: "workspace:*", f: "1.2" },
      overrides: { parent: { g: "3.0.0" } },
      resolutions: { "**/@s/h": "4.0.0" },
    }),
    [
      "a 1.0.0 registry 3",
      "b null registry 4",
      "@s/real 2.0.0 registry 5",
      "d null git 6",
      "e null local 7",
      "f null registry 8",
      "g 3.0.0 registry 12",
      "@s/h 4.0.0 registry 16",
    ],
  ],
  [
    "yarn.lock",
    `# yarn lockfile v1

"nice@npm:real@^1.0.0", real@^1:
  version "1.2.0"
  resolved "https://registry.example/real/-/real-1.2.0.tgz#0a1b"

odd@^2.0.0:
  version "2.0.0"
  resolved "https://registry.example/blobs/0a1b"

fork@me/fork:
  version "3.0.0"
  resolved "https://codeload.github.com/me/fork/tar.gz/0a1b"
`,
    ["real 1.2.0 registry 3", "odd 2.0.0 registry 7", "fork 3.0.0 git 11"],
  ],
  [
    "yarn.lock",
    `__metadata:
  version: 8

"fixed@patch:fixed@npm%3A1.0.0#./fix.patch":
  version: 1.0.0
  resolution: "fixed@patch:fixed@npm%3A1.0.0#./fix.patch::version=1.0.0&hash=0a1b"
  linkType: hard

"odd@npm:^2":
  version: 2.0.0
  resolution: "odd@npm:2.0.0::__archiveUrl=https%3A%2F%2Fregistry.example%2Fblobs%2F0a1b"
  linkType: hard
`,
    ["fixed 1.0.0 registry 4", "odd 2.0.0 registry 9"],
  ],
  [
    "pnpm-lock.yaml",
    `---
lockfileVersion: '9.0'
packages:
  first@1.0.0:
    resolution: {integrity: sha512-AA==}
snapshots:
  first@1.0.0: {}
---
lockfileVersion: '9.0'
packages:
  '@s/second@2.0.0':
    resolution: {integrity: sha512-AA==}
  fork@https://codeload.github.com/me/fork/tar.gz/0a1b:
    resolution: {tarball: https://codeload.github.com/me/fork/tar.gz/0a1b}
    version: 3.0.0
snapshots:
  '@s/second@2.0.0(first@1.0.0)': {}
  fork@https://codeload.github.com/me/fork/tar.gz/0a1b: {}
`,
    ["first 1.0.0 registry 4", "@s/second 2.0.0 registry 11", "fork 3.0.0 git 13"],
  ],
  [
    "pnpm-lock.yaml",
    "lockfileVersion: 5.4\npackages:\n  /snake_case/1.0.0_@s+peer@2.0.0:\n    dev: false\n  registry.example/@s/mirrored/2.0.0:\n    dev: false\n",
    ["snake_case 1.0.0 registry 3", "@s/mirrored 2.0.0 registry 5"],
  ],
  [
    "bun.lock",
    '{\n"lockfileVersion": 1,\n"packages": {\n"nice": ["real@1.0.0", "", {}, ""],\n"fork": ["fork@github:me/fork#0a1b", {}, ""],\n},\n}',
    ["real 1.0.0 registry 4", "fork null git 5"],
  ],
  [
    "deno.lock",
    json({ version: "5", jsr: { "@std/fs@1.0.0": {} }, npm: { "snake_case@1.0.0_peer@2.0.0": {} } }),
    ["snake_case 1.0.0 registry 7"],
  ],
  [
    "deno.lock",
    json({ version: "3", packages: { npm: { "@s/a@1.0.0": { dependencies: {} } } } }),
    ["@s/a 1.0.0 registry 5"],
  ],
  ["deno.lock", json({ version: "2", npm: { packages: { "a@1.0.0": {} } } }), ["a 1.0.0 registry 5"]],
  [
    "dev-requirements.txt",
    `--index-url https://registry.example/simple
A.b[x, y] == 1.0 ; python_version > "3" \\
    --hash=sha256:00
c (===2.0)  # note
d>=1,==1.5
e==1.*
f @ git+https://git.example/f.git@v1
-e ./src/g
https://files.pythonhosted.org/packages/00/00/00/h_h-3.0-py3-none-any.whl
i @ https://files.example/i-4.0.tar.gz
j==\${J_VERSION}
`,
    [
      "A.b 1.0 registry 2",
      "c 2.0 registry 4",
      "d 1.5 registry 5",
      "e null registry 6",
      "f null git 7",
      "g null local 8",
      "h_h 3.0 registry 9",
      "i 4.0 url 10",
      "j null registry 11",
    ],
  ],
  ["docs/Requirements.rst.txt", "Use it like this:\n-r is a flag of pip\n", []],
  [
    "requirements/prod/base.txt",
    "https://registry.example/repo/packages/a/1.0/a-1.0-py3-none-any.whl\n",
    ["a 1.0 registry 1"],
  ],
  [
    "Pipfile",
    '[[source]]\nname = "pypi"\n[packages]\na = "==1.0"\nb = "*"\n',
    ["a 1.0 registry 4", "b null registry 5"],
  ],
  ["deno.jsonc", '{\n"imports": {\n"x/": "npm:/@s/a@1.0.0/lib/",\n"y": "jsr:@std/fs"}}', ["@s/a 1.0.0 registry 3"]],
  [
    "pnpm-workspace.yaml",
    "catalog:\n  a: 1.0.0\noverrides:\n  'x>b': 2.0.0\n",
    ["a 1.0.0 registry 2", "b 2.0.0 registry 4"],
  ],
  [
    "package.json",
    '{"dependencies": {"//": ["note"], "a": "patch:a@npm%3A1.0.0#fix.patch"},\n"workspaces": {"catalog": {"b": "2.0.0"}}}',
    ["a 1.0.0 registry 1", "b 2.0.0 registry 2"],
  ],
  [
    "pyproject.toml",
    '[project]\ndependencies = ["a==1"]\n[tool.uv.sources]\na = { git = "x", marker = "os_name == \'nt\'" }\n',
    ["a 1 registry 2"],
  ],
  [
    ".github/workflows/loose.yml",
    "on:\n  push:\n    branches: [\n    main\n    ]\njobs:\n  a:\n    uses: o/r@v1\n",
    ["o/r v1 registry 8"],
  ],
  ["system-requirements.txt", "You need 4 GB of memory.\nLinux\n", []],
  [
    "pyproject.toml",
    `[project]
dependencies = [
  "a==1.0",
  'fork==2.0',
]
[dependency-groups]
dev = ["b>=2", { include-group = "x" }]
[tool.uv.sources]
fork = { git = "https://git.example/fork" }
[tool.poetry.dependencies]
python = "^3.11"
c = "3.0"
d = { version = "^4.0" }
`,
    ["a 1.0 registry 3", "fork null git 4", "b null registry 7", "c 3.0 registry 12", "d null registry 13"],
  ],
  [
    "uv.lock",
    'version = 1\n[[package]]\nname = "a"\nversion = "1"\nsource = { registry = "https://registry.example" }\n[[package]]\nname = "a"\nversion = "2"\nsource = { editable = "." }\n',
    ["a 1 registry 3", "a 2 local 7"],
  ],
  [
    "poetry.lock",
    '[[package]]\nname = "a"\nversion = "1"\n[package.source]\ntype = "legacy"\n[[package]]\nname = "b"\nversion = "2"\n[package.source]\ntype = "directory"\n[metadata]\nlock-version = "2.1"\n',
    ["a 1 registry 2", "b 2 local 7"],
  ],
  [
    "pdm.lock",
    '[metadata]\nlock_version = "4.5.0"\n[[package]]\nname = "a"\nversion = "1"\n[[package]]\nname = "b"\npath = "./b"\n',
    ["a 1 registry 4", "b null local 7"],
  ],
  [
    "pylock.dev.toml",
    'lock-version = "1.0"\n[[packages]]\nname = "a"\nwheels = [{ url = "https://registry.example/a-1.0-py3-none-any.whl" }]\n[[packages]]\nname = "b"\narchive = { url = "https://files.example/b.zip" }\n',
    ["a 1.0 registry 3", "b null url 6"],
  ],
  [
    "environment.yml",
    'dependencies:\n  - a\n  - b=1.0\n  - pip:\n      - a\n      - --pre\n      - "b[x]==2.0" # why\n      - git+https://git.example/c.git\n',
    ["a null registry 5", "b 2.0 registry 7", "c null git 8"],
  ],
  [
    "conda-lock.yml",
    "version: 1\npackage:\n- name: a\n  version: 1.10\n  manager: conda\n- name: a\n  version: 1.10\n  manager: pip\n  platform: linux-64\n- name: a\n  version: '1.10'\n  manager: pip\n  platform: win-64\n",
    ["a 1.10 registry 6"],
  ],
  [
    "pixi.toml",
    '[dependencies]\na = "==9"\n[pypi-dependencies]\na = "==1.0"\n[feature.x.target.win-64.pypi-dependencies]\nb = { version = "==2.0", extras = ["y"] }\nc = { path = "." }\n',
    ["a 1.0 registry 4", "b 2.0 registry 6", "c null local 7"],
  ],
  [
    "pixi.lock",
    "version: 6\npackages:\n- conda: https://registry.example/c-1-0.conda\n- pypi: https://registry.example/a-1.10-py3-none-any.whl\n  name: a\n  version: '1.10'\n- pypi: ./\n  name: b\n  version: 0.1.0\n",
    ["a 1.10 registry 5", "b 0.1.0 local 8"],
  ],
  [
    "pixi.lock",
    "version: 5\npackages:\n- kind: conda\n  name: c\n  version: '1'\n- kind: pypi\n  name: a\n  version: 1.0.0\n  url: https://registry.example/a-1.0.0.tar.gz\n",
    ["a 1.0.0 registry 7"],
  ],
  ["tool.py", '#!/usr/bin/env python\n# /// script\n# dependencies = ["a==1.0"]\n# ///\n', ["a 1.0 registry 3"]],
  [
    "setup.py",
    `BASE: list[str] = ["a==1.0",  # "commented==1"
    'b' '>=2']
if old: BASE.append("c==3.0")
extras = {"docs": ["d==4.0; os_name == 'nt'"]}
extras["all"] = sum(extras.values(), [])
setup(name="unlisted", install_requires=BASE + (["e"] if os.name == "nt" else []), extras_require=extras,
    **{"tests_require": """
        f==6.0
    """})
`,
    [
      "a 1.0 registry 1",
      "b null registry 2",
      "c 3.0 registry 3",
      "d 4.0 registry 4",
      "e null registry 6",
      "f 6.0 registry 8",
    ],
  ],
  [
    "plugin.yaml",
    'name: p\npip_dependencies:\n  - a==1.0\n  # - b==1\n  - "c>=2"\npython_dependencies: [d==4.0]\n',
    ["a 1.0 registry 3", "c null registry 5", "d 4.0 registry 6"],
  ],
  [
    "setup.cfg",
    '[options]\npython_requires = >=3.9\ninstall_requires =\n  a==1.0 ; python_version<"4"\n  # b==1\n\n  c\n[options.extras_require]\nx = d==4.0; e\n',
    ["a 1.0 registry 4", "c null registry 7", "d 4.0 registry 9", "e null registry 9"],
  ],
  [
    "pnpm-lock.feature!x.yaml",
    "lockfileVersion: '6.0'\npackages:\n  /a@1.0.0:\n    resolution: {integrity: A}\n",
    ["a 1.0.0 registry 3"],
  ],
  [
    ".cursor/extensions/pub.tool-1.2.3-linux-x64/package.json",
    json({ name: "tool", publisher: "pub", version: "1.2.3" }),
    ["pub.tool 1.2.3 registry 4"],
  ],
  [
    "image.cdx.json",
    json({
      bomFormat: "CycloneDX",
      components: [
        { purl: "pkg:deb/debian/bash@5", components: [{ purl: "pkg:npm/%40s/a@1.0.0?x=y" }] },
        { purl: "pkg:maven/g/b", version: "2.0" },
      ],
    }),
    ["g:b 2.0 registry 13", "@s/a 1.0.0 registry 8"],
  ],
  [
    "bom.json",
    json({ spdxVersion: "SPDX-2.3", packages: [{ externalRefs: [{ referenceLocator: "pkg:pypi/a@1.0" }] }, {}] }),
    ["a 1.0 registry 7"],
  ],
  [
    "Dockerfile",
    `ARG V=1.0
FROM python AS base
ARG V
ENV TOOLS="b@2.0.0 c" PIP=pip
RUN --mount=type=cache,target=/c $PIP install \\
  # commented==1
  a==\${V} && echo npm i echoed
FROM base
RUN <<EOF
set -e
npm i -g $TOOLS
EOF
COPY <<EOF /notes
RUN pip install copied==1
EOF
RUN ["cargo", "install", "d@4.0.0"]
CMD npx e@5.0.0
`,
    ["a 1.0 registry 7", "b 2.0.0 registry 9", "c null registry 9", "d 4.0.0 registry 16", "e 5.0.0 registry 17"],
  ],
  [
    ".github/workflows/tools.yml",
    `env: {V: "1.0"}
jobs:
  a:
    strategy: {matrix: {b: [2.0.0, 2.1.0]}}
    steps:
      - run: npm ci && npx tsc
      - name: a
        run: |
          echo \${{ github.ref }}
          pip install a==$V
      - run: npx b@\${{ matrix.b }}
`,
    ["a 1.0 registry 10", "b 2.0.0 registry 11", "b 2.1.0 registry 11"],
  ],
  [
    "Pipfile.lock",
    json({ _meta: {}, default: { a: { version: "==1.0" } }, docs: { b: { git: "https://git.example/b" } } }),
    ["a 1.0 registry 4", "b null git 9"],
  ],
  [
    "Cargo.lock",
    'version = 4\n[[package]]\nname = "a"\nversion = "1.0.0"\nsource = "sparse+https://registry.example/"\n[[package]]\nname = "b"\nversion = "2.0.0"\nsource = "git+https://git.example/b#0a1b"\n',
    ["a 1.0.0 registry 3", "b 2.0.0 git 7"],
  ],
  [
    "go.mod",
    'module m\nrequire (\n\t"go.example/a" v1.0.0// indirect\n\tgo.example/b v1.0.0\n\tgo.example/c v1.0.0\n)\nreplace go.example/b => go.example/fork v2.0.0\nreplace go.example/c v1.0.0 => ../c\n',
    ["go.example/a v1.0.0 registry 3", "go.example/fork v2.0.0 registry 7", "go.example/c null local 8"],
  ],
  [
    "Gemfile.lock",
    "GIT\n  remote: https://git.example/a\n  specs:\n    a (1.0)\n\nGEM\n  specs:\n    b (2.0-x86_64-linux)\n      a (>= 1)\n\nDEPENDENCIES\n  b\n",
    ["a 1.0 git 4", "b 2.0 registry 8"],
  ],
  [
    "composer.lock",
    json({
      packages: [{ name: "v/a", version: "v1.0.0" }],
      "packages-dev": [{ name: "v/b", version: "dev-main", dist: { type: "path" } }],
    }),
    ["v/a v1.0.0 registry 4", "v/b dev-main local 10"],
  ],
  [
    "Cargo.toml",
    `[dependencies]
a = "=1.0.0"
nice = { package = "b", version = "= 2.0.0" }
c = "3.0.0"
d = { path = "../d", version = "=1.0.0" }
e.workspace = true
[target.'cfg(target_os = "linux")'.dev-dependencies.f]
features = []
version = "=6.0.0"
[workspace.dependencies]
e = "=5.0.0"
`,
    [
      "e 5.0.0 registry 11",
      "a 1.0.0 registry 2",
      "b 2.0.0 registry 3",
      "c null registry 4",
      "d 1.0.0 local 5",
      "f 6.0.0 registry 9",
    ],
  ],
  [
    "Gemfile",
    `source "https://registry.example"
gem "a", "1.0" # gem "x", "1"
gem('b',
  '= 2.0', require: "9")
gem "c", "~> 3.0", :require => "1.0"
gem "d", "4.0", github: "o/d"
path "engines" do
  gem "e"
end
group(:test) { gem "f", "6.0.rc1" }
=begin
gem "y", "1"
=end
`,
    [
      "a 1.0 registry 2",
      "b 2.0 registry 3",
      "c null registry 5",
      "d 4.0 git 6",
      "e null local 8",
      "f 6.0.rc1 registry 10",
    ],
  ],
  [
    "composer.json",
    json({ require: { php: "8.3.0", "v/a": "v1.2", "v/b": "^1.0.0", "v/c": "=2.0.0-RC1@RC" }, "require-dev": [] }),
    ["v/a 1.2.0 registry 4", "v/b null registry 5", "v/c 2.0.0-RC1 registry 6"],
  ],
  [
    "pom.xml",
    `<project xmlns="http://maven.apache.org/POM/4.0.0"><name>S&oslash;ren 😀</name>
<parent><groupId>g</groupId><artifactId>remote</artifactId><version>7</version></parent>
<properties><v>1.0</v></properties>
<dependencyManagement><dependencies><dependency><groupId>g</groupId><artifactId>b</artifactId><version>[2.0]</version></dependency></dependencies></dependencyManagement>
<dependencies>
<dependency><groupId>\${project.groupId}</groupId><artifactId>a</artifactId><version>\${v}</version></dependency>
<dependency><groupId>g</groupId><artifactId>b</artifactId><exclusions><exclusion><groupId>g</groupId><artifactId>x</artifactId></exclusion></exclusions></dependency>
<dependency><groupId>g</groupId><artifactId>c</artifactId><version>\${remote}</version></dependency>
<!-- <dependency><groupId>g</groupId><artifactId>y</artifactId></dependency> -->
</dependencies>
<build><plugins><plugin><artifactId>p</artifactId><version>[1,2)</version></plugin></plugins></build>
<profiles><profile><properties><v>1.1</v></properties></profile></profiles>
</project>
`,
    [
      "g:remote 7 registry 2",
      "g:b 2.0 registry 4",
      "g:a 1.0 registry 3",
      "g:a 1.1 registry 12",
      "g:c null registry 8",
      "org.apache.maven.plugins:p null registry 11",
    ],
  ],
  [
    ".mvn/extensions.xml",
    "<extensions>\n<extension><groupId>g</groupId><artifactId>a</artifactId><version>1</version></extension>\n</extensions>\n",
    ["g:a 1 registry 2"],
  ],
  ["gradle.lockfile", "# Generated\ng:a:1.0=compileClasspath,runtimeClasspath\nempty=\n", ["g:a 1.0 registry 2"]],
  ["gradle/dependency-locks/compile.lockfile", "g:a:1.0\n", ["g:a 1.0 registry 1"]],
  [
    "gradle/verification-metadata.xml",
    '<verification-metadata>\n<components>\n<component group="g" name="a" version="1.0"/>\n</components>\n</verification-metadata>\n',
    ["g:a 1.0 registry 3"],
  ],
  [
    "gradle/libs.versions.toml",
    `[versions]
a = { strictly = "[1,2)", prefer = "1.5" }
[libraries]
a = { module = "g:a", version.ref = "a" }
b = "g:b:2.0!!"
c = { group = "g", name = "c", version = "3.+" }
[plugins]
p = { id = "g.p", version = "4" }
`,
    ["g:a 1.5 registry 2", "g:b 2.0 registry 5", "g:c null registry 6", "g.p:g.p.gradle.plugin 4 registry 8"],
  ],
  [
    "packages.lock.json",
    json({
      version: 1,
      dependencies: {
        "net8.0": { A: { type: "Direct", resolved: "1.0.0" }, own: { type: "Project" } },
        "net9.0": { a: { type: "Direct", resolved: "1.0.0" }, B: { type: "Transitive", resolved: "2.0.0" } },
      },
    }),
    ["A 1.0.0 registry 5", "own null local 9", "B 2.0.0 registry 18"],
  ],
  [
    "packages.App.lock.json",
    json({ version: 3, web: { framework: "net10.0", dependencies: { A: { type: "Direct", resolved: "1.0.0" } } } }),
    ["A 1.0.0 registry 6"],
  ],
  ["packages.config", '<packages>\n<package id="A" version="1.0" />\n</packages>\n', ["A 1.0 registry 2"]],
  [
    "App.csproj",
    `<Project Sdk="Microsoft.NET.Sdk;Some.Sdk/9.0">
<PropertyGroup><V>1.0</V><V Condition="'$(V)' == ''">0.1</V>
<V Condition="'$(OS)' == 'Unix'">1.1</V></PropertyGroup>
<ItemGroup>
<PackageReference Include="A" Version="$(v)" />
<PackageReference Include="B"><Version>[2.0]</Version></PackageReference>
<PackageReference Include="C;D" version="[3.0, 4.0)" />
<PackageReference Include="E" Version="5.*" />
<PackageReference Include="F" Version="(6.0,)" />
<PackageReference Update="D" Version="3.5" />
</ItemGroup>
</Project>
`,
    [
      "Some.Sdk 9.0 registry 1",
      "A 1.0 registry 2",
      "A 1.1 registry 3",
      "B 2.0 registry 6",
      "C 3.0 registry 7",
      "D 3.5 registry 10",
      "E null registry 8",
      "F null registry 9",
    ],
  ],
  [
    ".github/workflows/ci.yml",
    `on: push
jobs:
  a:
    steps:
      # - uses: o/commented@v1
      - uses: "o/r/sub@0a1b" # v1
      - { uses: ./local }
      - run: |
          echo uses: o/echoed@v1
  b:
    uses: o/shared/.github/workflows/x.yml@main
`,
    ["o/r 0a1b registry 6", "./local null local 7", "o/shared main registry 11"],
  ],
  [
    "tools/action.yaml",
    "runs:\n  using: composite\n  steps:\n    - uses: docker://image:1\n",
    ["docker://image:1 null url 4"],
  ],
];
