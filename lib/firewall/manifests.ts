// The ranges that a project's manifests ask for. They only explain a failure, so a file that cannot be read is passed over.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { isTable, parseJson, parseToml, valueAt } from "../platform/data.ts";
import { quietly } from "../platform/errors.ts";
import { upwards } from "../platform/paths.ts";
import { MIB, readText } from "../platform/read.ts";
import { declaredBy } from "../supplychain/ecosystems/npm/fields.ts";
import { pyproject } from "../supplychain/ecosystems/pypi/formats/pyproject.ts";
import { pythonRequest } from "../supplychain/ecosystems/pypi/request.ts";
import type { RequestedPackage } from "../supplychain/installs/types.ts";
import { takeInventory } from "../supplychain/inventory/scan.ts";
import type { Ecosystem } from "../supplychain/package.ts";

const READERS: Readonly<Record<string, (text: string, path: string) => RequestedPackage[]>> = {
  "package.json": (text) => declaredBy(parseJson(text)).flatMap(([name, range]) => requested("npm", name, range)),
  // An entry's key is its requirement as written.
  "pyproject.toml": (text, path) =>
    pyproject.read(text, path, () => undefined).entries.flatMap(({ key }) => pythonRequest(key) ?? []),
  "Cargo.toml": (text) => {
    const data = parseToml(text);
    return [data, valueAt(data, "workspace")]
      .flatMap((table) => declaredBy(table, ["dependencies", "dev-dependencies", "build-dependencies"]))
      .flatMap(([name, spec]) => requested("crates.io", name, isTable(spec) ? spec.version : spec));
  },
};

/** What the nearest manifest of each kind asks for, and those of its workspace's members. */
export function declaredAround(start: string): RequestedPackage[] {
  return Object.entries(READERS).flatMap(([name, read]) => {
    const nearest = upwards(start)
      .map((folder) => join(folder, name))
      .find((path) => existsSync(path));
    const paths = nearest ? [nearest, ...(quietly(() => membersOf(nearest, name)) ?? [])] : [];
    return paths.flatMap((path) => quietly(() => read(readText(path, MIB), path)) ?? []);
  });
}

/** The manifests that a workspace's globs name. */
function membersOf(manifest: string, name: string): string[] {
  const cwd = dirname(manifest);
  const trees = [manifest, join(cwd, "pnpm-workspace.yaml")].filter(existsSync).map((path) => ({ path }));
  return (
    takeInventory({ trees, venvs: [] })
      .sources.flatMap(({ members = [] }) => members)
      .filter((glob) => !glob.startsWith("!"))
      // `**` would walk every node_modules.
      .flatMap((glob) => [...new Bun.Glob(join(glob.replaceAll("**", "*"), name)).scanSync({ cwd, absolute: true })])
  );
}

function requested(ecosystem: Ecosystem, name: string, range: unknown): RequestedPackage[] {
  return typeof range === "string" ? [{ ecosystem, name, version: null, origin: "registry", range }] : [];
}
