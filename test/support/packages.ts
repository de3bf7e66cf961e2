// One made-up release as npm, PyPI and Cargo each know it.
import { npmTarball, tarball, wheelContents, zipParts } from "./registries.ts";

type Table = Record<string, string>;

export interface Release {
  name: string;
  version: string;
  /** At the registry's start. The default is 100 days. */
  hoursOld?: number;
  /** `1.2.0` is a minimum within its major version and `=1.2.0` is exact, everywhere. Other ranges go as they are. */
  deps?: Table;
  /** npm's optional dependencies, Cargo's too, and the extra `more` in Python. */
  optional?: Table;
  /** npm only. */
  scripts?: Table;
  /** npm's tags. Unless a release claims it, `latest` is the last one listed that has no tag. */
  tags?: string[];
  /** More fields of package.json. The abbreviated packument leaves them out. */
  full?: Record<string, unknown>;
  /** Pads the wheel with this many bytes. */
  wheelSize?: number;
}

const isBare = (range: string) => /^\d+\.\d+\.\d+$/.test(range);
const caret = (range: string) => (isBare(range) ? `^${range}` : range);

export const unscoped = (name: string) => name.replace(/^@.*\//, "");
export const pythonName = (name: string) => name.toLowerCase().replace(/[-_.]+/g, "-");
export const pythonModule = (name: string) => pythonName(name).replaceAll("-", "_");
export const wheelName = ({ name, version }: Release) => `${pythonModule(name)}-${version}-py3-none-any.whl`;

/** Makes each release's value once. */
function remembered<Value>(make: (release: Release) => Value) {
  const made = new WeakMap<Release, Value>();
  return (release: Release) => {
    const value = made.get(release) ?? make(release);
    made.set(release, value);
    return value;
  };
}

function npmRanges(deps: Table) {
  return Object.fromEntries(Object.entries(deps).map(([name, range]) => [name, caret(range).replace(/^=/, "")]));
}

export const asNpm = remembered(async ({ name, version, deps, optional, scripts, full }) => {
  const common = {
    name,
    version,
    bin: { [unscoped(name)]: "cli.js" },
    dependencies: deps && npmRanges(deps),
    optionalDependencies: optional && npmRanges(optional),
  };
  const manifest = { ...common, license: "MIT", scripts, ...full };
  const bytes = await npmTarball(manifest, { "cli.js": `#!/usr/bin/env node\nconsole.log("${name}@${version}");\n` });
  const hasInstallScript = ["preinstall", "install", "postinstall"].some((step) => scripts?.[step]) || undefined;
  return {
    manifest,
    abbreviated: { ...common, hasInstallScript },
    body: new Blob([bytes]),
    hashes: { integrity: `sha512-${Bun.SHA512.hash(bytes, "base64")}`, shasum: Bun.SHA1.hash(bytes, "hex") },
  };
});

function requirement([name, range]: [string, string]) {
  if (isBare(range)) return `${name}>=${range},<${Number.parseInt(range, 10) + 1}`;
  return name + range.replace(/^=(?!=)/, "==").replace(/^\*$/, "");
}

export const asWheel = remembered(({ name, version, deps = {}, optional, wheelSize }) => {
  const { metadata, files } = wheelContents({
    name,
    version,
    command: name,
    extras: optional && ["more"],
    requires: [
      ...Object.entries(deps).map(requirement),
      ...Object.entries(optional ?? {}).map((each) => `${requirement(each)}; extra == "more"`),
    ],
    files: {
      [`${pythonModule(name)}.py`]: `def main():\n    print("${name}@${version}")\n`,
      ...(wheelSize && { [`${pythonModule(name)}.bin`]: new Uint8Array(wheelSize) }),
    },
  });
  const parts = zipParts(files);
  const hasher = new Bun.SHA256();
  for (const part of parts) hasher.update(part);
  return { metadata, body: new Blob(parts), sha256: hasher.digest("hex") };
});

export const asCrate = remembered(async ({ name, version, deps = {}, optional = {} }) => {
  const needs = Object.entries({ ...deps, ...optional }).map(([name, range]) => ({
    name,
    req: caret(range),
    features: [],
    optional: name in optional,
    default_features: true,
    target: null,
    kind: "normal",
  }));
  const lines = needs.map((need) => `${need.name} = { version = "${need.req}", optional = ${need.optional} }\n`);
  const bytes = await tarball(`${name}-${version}`, {
    "Cargo.toml": `[package]\nname = "${name}"\nversion = "${version}"\nedition = "2021"\n\n[dependencies]\n${lines.join("")}`,
    "src/lib.rs": "",
    "src/main.rs": `fn main() {\n    println!("${name}@${version}");\n}\n`,
  });
  return {
    entry: { name, vers: version, deps: needs, cksum: Bun.SHA256.hash(bytes, "hex"), features: {}, yanked: false },
    body: new Blob([bytes]),
  };
});
