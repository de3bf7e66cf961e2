import { basename } from "node:path";
import * as v from "valibot";
import { check, checkRows, isTable, parseJson, type Table, TableSchema } from "../../../../platform/data.ts";
import { FormatError } from "../../../../platform/errors.ts";
import { lazy } from "../../../../platform/lazy.ts";
import { jsonLines, jsonPath, memberLines } from "../../../inventory/lines.ts";
import { rootedAtUnrequired } from "../../../inventory/locate.ts";
import { refuseNewerFormat } from "../../../inventory/soundness.ts";
import type { Entry, Format, Graph, Listing } from "../../../inventory/types.ts";
import type { Origin } from "../../../package.ts";
import { DependencyTable, declaredBy } from "../fields.ts";
import { isPlainTarball, lockedPackages } from "../locked.ts";
import { npmPackage, originOf, requestedPackage } from "../spec.ts";

const Lockfile = v.object({
  lockfileVersion: v.optional(v.number()),
  packages: v.optional(TableSchema),
  dependencies: v.optional(TableSchema),
});

/** A tarball's address, for which npm 5 and 6 wrote `false` and `""` now and then. */
const Resolved = v.optional(v.union([v.string(), v.literal(false)]));

const Folder = v.object({
  name: v.optional(v.string()),
  version: v.optional(v.string()),
  resolved: Resolved,
  link: v.optional(v.boolean()),
});

const NestedDependency = v.object({
  version: v.optional(v.string(), ""),
  resolved: Resolved,
  requires: DependencyTable,
  dependencies: v.optional(TableSchema),
});

const MODULES = "node_modules/";
const MAX_NESTING = 100;

export const packageLock: Format = {
  name: "package-lock",
  ecosystem: "npm",
  role: "lock",
  endings: ["package-lock.json", "npm-shrinkwrap.json"],
  read(text) {
    const { lockfileVersion, packages, dependencies } = check(Lockfile, parseJson(text));
    refuseNewerFormat(lockfileVersion, 3);
    if (!packages && !dependencies && lockfileVersion === undefined) throw new FormatError("not an npm lockfile");
    // Version 2 holds both forms, and npm 7 and later read only the first.
    return packages ? readFolders(packages, text) : readNested(dependencies, text);
  },
};

/** Reads versions 2 and 3: a flat table keyed by install folder. */
function readFolders(table: Table, text: string): Listing {
  const rangedNames = lazy(() => namesRequestedByRange(table));
  const linkTargets = lazy(
    () => new Set(Object.values(table).flatMap((row) => (isTable(row) && row.link ? [row.resolved] : []))),
  );
  const entries: Entry[] = [];
  for (const key of Object.keys(table)) {
    const at = key.lastIndexOf(MODULES);
    const installedAs = key.slice(at + MODULES.length);
    const usual = at < 0 ? undefined : usualVersion(table[key], installedAs);
    if (usual) {
      entries.push({ ecosystem: "npm", name: installedAs, version: usual, origin: "registry", key });
      continue;
    }
    const folder = check(Folder, table[key], key);
    if (at < 0) {
      // Not the project itself, nor a workspace member that a link already stands for.
      if (key === "" || linkTargets().has(key)) continue;
      entries.push({ ...npmPackage(folder.name ?? basename(key), folder.version, "local"), key });
      continue;
    }
    const name = folder.name ?? installedAs;
    const address = folder.resolved || undefined;
    if (folder.link) {
      const target = v.safeParse(Folder, table[address ?? ""]);
      entries.push({ ...npmPackage(name, target.success ? target.output.version : null, "local"), key });
      continue;
    }
    // A registry with unusual tarball URLs is told from a URL dependency by how the package was asked for.
    const otherwise = (origin: Origin): Origin =>
      origin === "url" && rangedNames().has(installedAs) ? "registry" : origin;
    for (const each of lockedPackages(name, folder.version, address, otherwise)) entries.push({ ...each, key });
  }
  return {
    entries,
    lines: () => memberLines(text, Object.keys(table)),
    graph: () => folderGraph(table),
  };
}

/** The version of a row that is just a registry's release under its own name. Nearly all are, and skip the slower schema. */
function usualVersion(row: unknown, name: string): string | undefined {
  if (!isTable(row) || row.name !== undefined || row.link !== undefined) return undefined;
  const { version, resolved } = row;
  if (typeof version !== "string" || typeof resolved !== "string") return undefined;
  return isPlainTarball(resolved, name, version) ? version : undefined;
}

function namesRequestedByRange(table: Table): Set<string> {
  const requests = Object.values(table).flatMap((folder) => declaredBy(folder));
  const isRange = (spec: unknown): boolean => typeof spec === "string" && originOf(spec) === "registry";
  const byAddress = new Set(requests.filter(([, spec]) => !isRange(spec)).map(([name]) => name));
  return new Set(requests.map(([name]) => name).filter((name) => !byAddress.has(name)));
}

function folderGraph(table: Table): Graph {
  // Node's own look-up: the nearest node_modules on the way up.
  const find = (from: string, name: string): string => {
    for (let end = from.length; end > 0; end = from.lastIndexOf("/", end - 1)) {
      const key = `${from.slice(0, end)}/${MODULES}${name}`;
      if (nested.has(key)) return key;
    }
    return MODULES + name;
  };
  const keys = Object.keys(table);
  const nested = new Set(keys.filter((key) => key.lastIndexOf(MODULES) > 0));
  const nestedNames = new Set([...nested].map((key) => key.slice(key.lastIndexOf(MODULES) + MODULES.length)));
  const dependencies = new Map(
    keys.map((key) => [key, declaredBy(table[key]).map(([name]) => find(nestedNames.has(name) ? key : "", name))]),
  );
  return { dependencies, direct: [...dependencies].flatMap(([key, keys]) => (key.includes(MODULES) ? [] : keys)) };
}

/** Reads version 1: a tree shaped like node_modules. */
function readNested(top: Table | undefined, text: string): Listing {
  const entries: Entry[] = [];
  const dependencies = new Map<string, string[]>();
  const visit = (scopes: readonly { path: string[]; table: Table }[]): void => {
    const [scope] = scopes;
    if (!scope) return;
    if (scopes.length > MAX_NESTING) throw new FormatError(`dependencies nested more than ${MAX_NESTING} deep`);
    for (const [name, row] of checkRows(NestedDependency, scope.table)) {
      const key = jsonPath(...scope.path, name);
      const stated = requestedPackage(name, row.version);
      const otherwise = (origin: Origin): Origin => (origin === "url" ? stated.origin : origin);
      const packages = row.resolved ? lockedPackages(stated.name, stated.version, row.resolved, otherwise) : [stated];
      entries.push(...packages.map((each) => ({ ...each, key })));

      const visible = [{ path: [...scope.path, name, "dependencies"], table: row.dependencies ?? {} }, ...scopes];
      const find = (required: string): string =>
        jsonPath(...(visible.find(({ table }) => Object.hasOwn(table, required))?.path ?? []), required);
      dependencies.set(key, Object.keys(row.requires).map(find));
      if (row.dependencies) visit(visible);
    }
  };
  visit([{ path: ["dependencies"], table: top ?? {} }]);
  return { entries, lines: () => jsonLines(text, 2 * MAX_NESTING), graph: () => rootedAtUnrequired(dependencies) };
}
