// Made-up lockfiles of any size. Their shares of scopes, nesting, dependencies and optional fields are those of the
// lockfile that npm 11 writes for react-scripts 5: entries of many shapes take longer to parse than uniform ones.

interface Made {
  readonly name: string;
  readonly version: string;
  readonly requires: readonly { name: string; version: string }[];
}

const DIRECT = 60;

/** Packages that most projects have, and whose other releases the catalog and the feed list. */
export const ONCE_HIJACKED: readonly string[] =
  `ansi-regex ansi-styles chalk color-convert color-name color-string debug error-ex
  has-ansi is-arrayish simple-swizzle slice-ansi strip-ansi supports-color wrap-ansi coa rc ua-parser-js`.split(/\s+/);

/** How many packages each one needs, in turn. Most need few and some need dozens: 2.2 on average. */
const FAN_OUT: readonly number[] = [0, 1, 0, 2, 1, 0, 3, 0, 1, 0, 5, 1, 0, 2, 0, 1, 4, 0, 2, 0, 0, 1, 3, 0, 28];

function packages(count: number): Made[] {
  const identity = (index: number): { name: string; version: string } => ({
    name:
      (index % 70 === 1 && ONCE_HIJACKED[(index - 1) / 70]) ||
      (index % 4 === 0 ? `@scope${index % 40}/plugin-package-${index}` : `some-package-${index}`),
    version: `${index % 9}.${30 + (index % 23)}.${index % 7}`,
  });
  return Array.from({ length: count }, (_, index) => ({
    ...identity(index),
    requires: Array.from({ length: FAN_OUT[index % FAN_OUT.length] ?? 0 }, (_, nth) => index + 1 + nth * nth).flatMap(
      (other) => (other < count ? [identity(other)] : []),
    ),
  }));
}

const integrity = ({ name }: Made): string => `sha512-${Bun.SHA512.hash(name, "base64")}`;
const tarball = ({ name, version }: Made): string =>
  `https://registry.example/${name}/-/${name.split("/").at(-1)}-${version}.tgz`;
const ranges = (requires: Made["requires"]): object =>
  Object.fromEntries(requires.map(({ name, version }) => [name, `^${version}`]));

export function packageJson(count: number): string {
  const scripts = { build: "tsc -p .", test: "node --test", lint: "eslint src" };
  return JSON.stringify({ name: "app", scripts, dependencies: ranges(packages(count).slice(0, DIRECT)) }, null, 2);
}

export function packageLock(count: number, planted?: { name: string; version: string }): string {
  const all = [...packages(count), ...(planted ? [{ ...planted, requires: [] }] : [])];
  const folders = all.map((each, index) => [
    `${index % 7 === 6 && index > DIRECT ? `node_modules/${all[index - 1]?.name}/` : ""}node_modules/${each.name}`,
    {
      version: each.version,
      resolved: tarball(each),
      integrity: integrity(each),
      license: "MIT",
      ...(each.requires.length > 0 && { dependencies: ranges(each.requires) }),
      ...(index % 18 === 0 && { bin: { [`tool-${index}`]: "bin/cli.js" } }),
      ...(index % 3 > 0 && { engines: { node: ">=18" } }),
      ...(index % 9 < 2 && { funding: { type: "github", url: `https://funding.example/sponsors/${each.name}` } }),
      ...(index % 5 === 0 && { peerDependencies: ranges(all.slice(index % 50, (index % 50) + 1)) }),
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
