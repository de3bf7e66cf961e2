/** Made-up lockfiles of any size, with entries as heavy as the real tools write. */

interface Made {
  readonly name: string;
  readonly version: string;
  readonly requires: readonly { name: string; version: string }[];
}

const DIRECT = 60;

function packages(count: number): Made[] {
  const identity = (index: number): { name: string; version: string } => ({
    name: index % 5 === 0 ? `@scope${index % 40}/package-${index}` : `package-${index}`,
    version: `${index % 9}.${index % 23}.${index % 7}`,
  });
  return Array.from({ length: count }, (_, index) => ({
    ...identity(index),
    requires: [1, 17, 131]
      .slice(0, index % 4)
      .flatMap((step) => (index + step < count ? [identity(index + step)] : [])),
  }));
}

const integrity = ({ name }: Made): string => `sha512-${Bun.SHA512.hash(name, "base64")}`;
const tarball = ({ name, version }: Made): string =>
  `https://registry.example/${name}/-/${name.split("/").at(-1)}-${version}.tgz`;
const ranges = (requires: Made["requires"]): object =>
  Object.fromEntries(requires.map(({ name, version }) => [name, `^${version}`]));

export function packageLock(count: number, planted?: { name: string; version: string }): string {
  const all = [...packages(count), ...(planted ? [{ ...planted, requires: [] }] : [])];
  const folders = all.map((each) => [
    `node_modules/${each.name}`,
    {
      version: each.version,
      resolved: tarball(each),
      integrity: integrity(each),
      license: "MIT",
      dependencies: ranges(each.requires),
      engines: { node: ">=18" },
      funding: { url: "https://funding.example/sponsors/someone" },
    },
  ]);
  const root = { name: "app", dependencies: ranges(all.slice(0, DIRECT)) };
  return JSON.stringify(
    { name: "app", lockfileVersion: 3, packages: { "": root, ...Object.fromEntries(folders) } },
    null,
    2,
  );
}

export function pnpmLock(count: number): string {
  const all = packages(count);
  const snapshot = ({ name, version, requires }: Made): string =>
    requires.length === 0
      ? `  '${name}@${version}': {}\n`
      : `  '${name}@${version}':\n    dependencies:\n${requires.map((each) => `      '${each.name}': ${each.version}\n`).join("")}`;
  return [
    "lockfileVersion: '9.0'\n\nimporters:\n\n  .:\n    dependencies:",
    ...all
      .slice(0, DIRECT)
      .map(({ name, version }) => `      '${name}':\n        specifier: ^${version}\n        version: ${version}`),
    "\npackages:\n",
    ...all.map(
      (each) =>
        `  '${each.name}@${each.version}':\n    resolution: {integrity: ${integrity(each)}}\n    engines: {node: '>=18'}\n`,
    ),
    "snapshots:\n",
    ...all.map(snapshot),
  ].join("\n");
}

export function yarnLock(count: number): string {
  const block = (each: Made): string =>
    [
      `"${each.name}@^${each.version}":`,
      `  version "${each.version}"`,
      `  resolved "${tarball(each)}#${Bun.SHA1.hash(each.name, "hex")}"`,
      `  integrity ${integrity(each)}`,
      ...(each.requires.length > 0 ? ["  dependencies:"] : []),
      ...each.requires.map(({ name, version }) => `    "${name}" "^${version}"`),
    ].join("\n");
  return `# yarn lockfile v1\n\n\n${packages(count).map(block).join("\n\n")}\n`;
}

export function uvLock(count: number): string {
  const plain = (name: string): string => name.replace(/^@.*\//, "");
  const table = ({ name, version, requires }: Made): string => `[[package]]
name = "${plain(name)}"
version = "${version}"
source = { registry = "https://registry.example/simple" }
dependencies = [${requires.map((each) => `{ name = "${plain(each.name)}" }`).join(", ")}]
wheels = [
    { url = "https://registry.example/${plain(name)}-${version}-py3-none-any.whl", hash = "sha256:${Bun.SHA256.hash(name, "hex")}", size = 1234 },
]
`;
  return `version = 1\n\n${packages(count).map(table).join("\n")}`;
}
