// Lockfiles as their tools write them, with every section that the dependency graph is read from.
const json = (value: object) => JSON.stringify(value, null, 2);
const tarball = (name: string, version: string) => `https://registry.example/${name}/-/${name}-${version}.tgz`;
const table = (name: string, version: string, rest: string) =>
  `[[package]]\nname = "${name}"\nversion = "${version}"\n${rest}\n\n`;
const tables = (first: string, second: string) => table("alpha", "1.1.0", first) + table("beta", "2.2.0", second);
const CRATES = 'source = "registry+https://registry.example"';
const INDEX = 'source = { registry = "https://registry.example" }';

/** Each of {@link LOCKS} holds these, and the first needs the second. */
export const LOCKED = [
  ["alpha", "1.1.0"],
  ["beta", "2.2.0"],
];

export const LOCKS: [file: string, text: string][] = [
  [
    "package-lock.json",
    json({
      lockfileVersion: 3,
      packages: {
        "": { dependencies: { alpha: "^1" } },
        "node_modules/alpha": { version: "1.1.0", resolved: tarball("alpha", "1.1.0"), dependencies: { beta: "^2" } },
        "node_modules/beta": { version: "2.2.0", resolved: tarball("beta", "2.2.0") },
      },
    }),
  ],
  [
    "bun.lock",
    `{
  "lockfileVersion": 1,
  "workspaces": { "": { "name": "app", "dependencies": { "alpha": "^1" } } },
  "packages": {
    "alpha": ["alpha@1.1.0", "", { "dependencies": { "beta": "^2" } }, "sha512-AA=="],
    "beta": ["beta@2.2.0", "", {}, "sha512-BB=="]
  }
}`,
  ],
  [
    "deno.lock",
    json({
      version: "5",
      specifiers: { "npm:alpha@1": "1.1.0" },
      npm: {
        "alpha@1.1.0": { integrity: "sha512-AA==", dependencies: ["beta"] },
        "beta@2.2.0": { integrity: "sha512-BB==" },
      },
    }),
  ],
  [
    "pnpm-lock.yaml",
    `lockfileVersion: '9.0'

importers:
  .:
    dependencies:
      alpha:
        specifier: ^1
        version: 1.1.0

packages:
  alpha@1.1.0:
    resolution: {integrity: sha512-AA==}

  beta@2.2.0:
    resolution: {integrity: sha512-BB==}

snapshots:
  alpha@1.1.0:
    dependencies:
      beta: 2.2.0

  beta@2.2.0: {}
`,
  ],
  [
    "pnpm-lock.yaml",
    `lockfileVersion: '6.0'

packages:
  /alpha@1.1.0:
    resolution: {integrity: sha512-AA==}
    dependencies:
      beta: 2.2.0

  /beta@2.2.0:
    resolution: {integrity: sha512-BB==}
`,
  ],
  [
    "yarn.lock",
    `# yarn lockfile v1

alpha@^1:
  version "1.1.0"
  resolved "${tarball("alpha", "1.1.0")}"
  dependencies:
    beta "^2"

beta@^2:
  version "2.2.0"
  resolved "${tarball("beta", "2.2.0")}"
`,
  ],
  [
    "yarn.lock",
    `__metadata:
  version: 8

"alpha@npm:^1":
  version: 1.1.0
  resolution: "alpha@npm:1.1.0"
  dependencies:
    beta: "npm:^2"
  linkType: hard

"beta@npm:^2":
  version: 2.2.0
  resolution: "beta@npm:2.2.0"
  linkType: hard
`,
  ],
  ["uv.lock", `version = 1\n\n${tables(`${INDEX}\ndependencies = [{ name = "beta" }]`, INDEX)}`],
  ["Cargo.lock", `version = 4\n\n${tables(`${CRATES}\ndependencies = ["beta"]`, CRATES)}`],
  ["pdm.lock", `[metadata]\nlock_version = "4.5.0"\n\n${tables('dependencies = ["beta>=2"]', 'summary = ""')}`],
  [
    "poetry.lock",
    `# Generated\n\n${tables('\n[package.dependencies]\nbeta = ">=2"', "files = []")}[metadata]\nlock-version = "2.1"\n`,
  ],
  [
    "Gemfile.lock",
    "GEM\n  remote: https://registry.example/\n  specs:\n    alpha (1.1.0)\n      beta (>= 2)\n    beta (2.2.0)\n\nDEPENDENCIES\n  alpha\n",
  ],
  [
    "requirements.txt",
    '--index-url https://registry.example\nalpha==1.1.0 ; os_name == "posix" \\\n    --hash=sha256:00 \\\n    --hash=sha256:11\nbeta==2.2.0 \\\n    --hash=sha256:22\n',
  ],
  ["go.mod", "module m\n\nrequire (\n\talpha v1.1.0\n)\nrequire beta v2.2.0\n"],
];
