// Projects whose versions are spread over several files.
import { expect, test } from "bun:test";
import { Machine } from "../support/machine.ts";
import { exportOf, record } from "../support/osv.ts";
import { Repository } from "../support/repository.ts";

const RECORDS = [
  "Maven:g:bad@1.0",
  "NuGet:Bad.Core@1.0.0",
  "crates.io:bad@1.0.0",
  "RubyGems:bad@1.0",
  "Packagist:v/bad@1.0.0",
].map((spec, at) => record(`MAL-2026-${at}`, spec));
const TEAM = { "~/.hermes/advisories/a.json": JSON.stringify(RECORDS) };

const gav = (id, version) =>
  `<groupId>g</groupId><artifactId>${id}</artifactId>${version ? `<version>${version}</version>` : ""}`;
const uses = (version) => `<dependencies><dependency>${gav("bad", version)}</dependency></dependencies>`;
const property = (version) => `<properties><v>${version}</v></properties>`;
const top = (...lines) => [`<project>${gav("top", "1.0")}`, ...lines, "</project>"].join("\n");
const child = (...lines) => [`<project><parent>${gav("top", "1.0")}</parent>`, ...lines, "</project>"].join("\n");
const msbuild = (...lines) => ["<Project>", ...lines, "</Project>"].join("\n");
const item = (kind, rest = "") => `<ItemGroup><${kind} Include="bad.core" ${rest}/></ItemGroup>`;
const V = (version) => `<PropertyGroup><V>${version}</V></PropertyGroup>`;
const PLACEHOLDER = `\${v}`;

async function placesIn(machine, args = ".") {
  const { stdout, code } = await machine.hermes(`doctor --format json ${args}`);
  const places = JSON.parse(stdout).findings.flatMap(({ locations }) =>
    locations.map(({ path, line }) => `${path}:${line}`),
  );
  expect(code).toBe(places.length > 0 ? 1 : 0);
  return places.sort();
}

const CASES = [
  [
    "a parent's property",
    { "pom.xml": top(property("1.0")), "a/pom.xml": child(uses(PLACEHOLDER)) },
    ["a/pom.xml:2", "pom.xml:2"],
  ],
  [
    "a managed version",
    {
      "pom.xml": top(`<dependencyManagement>${uses("1.0")}</dependencyManagement>`),
      "a/pom.xml": child(uses()),
      "b/pom.xml": child(),
    },
    ["a/pom.xml:2", "pom.xml:2"],
  ],
  [
    "a module's override",
    { "pom.xml": top(property("2.0"), uses(PLACEHOLDER)), "a/pom.xml": child(property("1.0")) },
    ["a/pom.xml:2"],
  ],
  ["a module's own version", { "pom.xml": top(uses("1.0")), "a/pom.xml": child(uses("2.0")) }, ["pom.xml:2"]],
  [
    "a stranger in the parent's place",
    { "pom.xml": top(property("1.0")).replace("top", "other"), "a/pom.xml": child(uses(PLACEHOLDER)) },
    [],
  ],
  [
    "a module of the same build",
    {
      "pom.xml": top("<modules><module>a</module><module>libs</module></modules>"),
      "a/pom.xml": child(uses(`\${project.version}`)),
      "libs/pom.xml": child("<artifactId>libs</artifactId><modules><module>bad</module></modules>"),
      "libs/bad/pom.xml": `<project>${gav("bad", "1.0")}</project>`,
    },
    [],
  ],
  [
    "central versions",
    {
      "Directory.Build.props": msbuild(V("1.0")),
      "Directory.Packages.props": msbuild(item("PackageVersion", 'Version="$(V)"')),
      "a/a.csproj": msbuild(item("PackageReference")),
      "b/b.csproj": msbuild(item("PackageReference", 'VersionOverride="2.0"')),
    },
    ["Directory.Build.props:2", "Directory.Packages.props:2", "a/a.csproj:2"],
  ],
  [
    "a chain of imports",
    {
      "eng/Versions.props": msbuild(V("1.0")),
      "Directory.Build.props": msbuild('<Import Project="$(MSBuildThisFileDirectory)eng\\Versions.props"/>'),
      "a/Directory.Build.props": msbuild(
        `<Import Project="$([MSBuild]::GetPathOfFileAbove('Directory.Build.props', '$(MSBuildThisFileDirectory)../'))"/>`,
      ),
      "a/a.fsproj": msbuild(item("PackageReference", 'Version="$(V)"')),
    },
    ["a/a.fsproj:2", "eng/Versions.props:2"],
  ],
  [
    "a workspace's pin",
    {
      "Cargo.toml": '[workspace.dependencies]\nx = { package = "bad", version = "=1.0.0" }',
      "a/Cargo.toml": "[dependencies]\nx.workspace = true",
    },
    ["Cargo.toml:2", "a/Cargo.toml:2"],
  ],
  [
    "a pin that the workspace's lockfile holds",
    {
      "Cargo.toml": "[workspace]",
      "Cargo.lock": '[[package]]\nname = "bad"\nversion = "1.0.0"\nsource = "registry+https://registry.example"',
      "a/Cargo.toml": '[dependencies]\nbad = "=1.0.0"',
    },
    ["Cargo.lock:2"],
  ],
  [
    "pins that stale lockfiles lack",
    {
      Gemfile: 'gem "bad", "1.0.0"',
      "Gemfile.lock": "GEM\n  specs:\n    bad (2.0)\n\nDEPENDENCIES\n",
      "composer.json": '{"require": {"v/bad": "1.0.0"}}',
      "composer.lock": '{"packages": []}',
    },
    ["Gemfile:1", "composer.json:1"],
  ],
  [
    "templates and vendored manifests",
    {
      "archetype/pom.xml": "#set($a = 1)\n<project/>",
      "template/Cargo.toml": "{% if a %}",
      "vendor/autoload.php": "<?php",
      "vendor/v/a/composer.json": '{"require-dev": {"v/bad": "1.0.0"}}',
      "vendor/bundle/gems/a-1.0/Gemfile": 'gem "bad", "1.0"',
    },
    [],
  ],
];

test.each(CASES)("%s, on the disk and in the index", async (_, files, places) => {
  const repository = await Repository.create(TEAM);
  await repository.stage(files);
  expect(await placesIn(repository)).toEqual(places);
  await repository.git("rm -r -q --cached .");
  await repository.git("add -A");
  repository.write(Object.fromEntries(Object.keys(files).map((name) => [name, "not what is staged"])));
  expect(await placesIn(repository, "--staged")).toEqual(places);
});

test("a module that is scanned alone has what it inherits, and the feed answers for it", async () => {
  const machine = new Machine({ "all.zip": exportOf(...RECORDS), "pom.xml": top(uses("1.0")), "a/pom.xml": child() });
  await machine.hermes("advisories update --from all.zip");
  expect(await placesIn(machine, "a")).toEqual(["a/pom.xml:1", "pom.xml:2"]);
});

test.each([
  ["pom.xml", (version) => top(property(version)), "a/pom.xml", child(uses(PLACEHOLDER))],
  [
    "eng/V.props",
    (version) => msbuild(V(version)),
    "a/a.csproj",
    msbuild('<Import Project="../eng/V.props"/>', item("PackageReference", 'Version="$(V)"')),
  ],
])("a change to %s alone counts for the file that uses it", async (shared, stating, user, text) => {
  const repository = await Repository.create(TEAM);
  const head = async () => (await repository.run(["git", "rev-parse", "HEAD"])).stdout.trim();
  await repository.commit({ [shared]: stating("0.9"), [user]: text });
  await repository.git("branch side");
  await repository.stage({ [shared]: stating("1.0") });
  expect(await placesIn(repository, "--staged")).toContain(`${shared}:2`);
  await repository.commit();
  const introduced = await head();
  await repository.stage({ "other/pom.xml": top(), "other/b.csproj": msbuild() });
  expect(await placesIn(repository, "--staged")).toEqual([]);
  await repository.commit({ [shared]: stating("1.1") });
  const removed = await head();
  await repository.git("checkout -q side");
  await repository.commit({ [user]: `${text}\n` });
  for (const path of [".", "a"]) {
    const [{ windows }] = JSON.parse(
      (await repository.hermes(`doctor --history --format json ${path}`)).stdout,
    ).findings;
    expect(windows).toMatchObject([
      { path: user, introduced: { commit: introduced }, removed: [{ commit: removed }], refs: [] },
    ]);
  }
});
