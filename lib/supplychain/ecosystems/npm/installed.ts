import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";
import { check, LenientText, parseJson } from "../../../platform/data.ts";
import { MIB, readText, readTextIfPresent } from "../../../platform/read.ts";
import { lineCounter } from "../../inventory/lines.ts";
import type { InstalledPackage } from "../../inventory/types.ts";
import type { Origin, Package } from "../../package.ts";
import { packageLock } from "./formats/package-lock.ts";
import { npmPackage, originOf } from "./spec.ts";

/** An installed package.json. npm 6 and older record the address in `_resolved`. */
const Manifest = v.object({ name: LenientText, version: LenientText, _resolved: LenientText });

/** What npm noted of a whole node_modules as it installed it, by each package's folder. */
export type InstallRecord = ReadonlyMap<string, Package>;

/** Reads npm's hidden lockfile. It only refines origins, so a missing or broken one is no problem. */
export function readInstallRecord(modules: string): InstallRecord {
  try {
    const path = join(modules, ".package-lock.json");
    const { entries } = packageLock.read(readText(path, 128 * MIB), path, () => undefined);
    return new Map(entries.map((entry) => [join(modules, "..", entry.key), entry]));
  } catch {
    return new Map();
  }
}

/** The package in a folder of node_modules, if it holds one. Its own name wins over the folder's, which may be an alias. */
export function readInstalledModule(
  folder: string,
  folderName: string,
  record: InstallRecord,
): InstalledPackage | undefined {
  const path = join(folder, "package.json");
  const text = readTextIfPresent(path, 16 * MIB);
  if (text === undefined) return undefined;
  const found = moduleIn(text, path, folderName);
  if (found.evidence) return found;
  const noted = record.get(folder);
  if (noted && noted.version === found.version) return { ...found, origin: noted.origin, evidence: "recorded" };
  // Bun tags what it did not get by name from a registry.
  return existsSync(join(folder, ".bun-tag")) ? { ...found, evidence: "tagged" } : found;
}

/** An installed package, as far as its package.json and that file's path tell. */
export function moduleIn(text: string, path: string, folderName: string): InstalledPackage {
  const { name = folderName, version, _resolved } = check(Manifest, parseJson(text));
  const origin = resolvedOrigin(_resolved) ?? storeOrigin(dirname(path));
  const line = lineCounter(text)(text.indexOf('"version"'));
  return { ...npmPackage(name, version, origin ?? "registry"), path, line, evidence: origin && "recorded" };
}

/** The origin that `_resolved` shows. Any http address may be a registry's. */
function resolvedOrigin(address: string | undefined): Origin | undefined {
  const origin = address ? originOf(address) : undefined;
  return origin === "url" ? "registry" : origin;
}

/** The origin that a store's folder shows. pnpm and Bun name it after the address, with `+` for `:` and `/`. */
function storeOrigin(folder: string): Origin | undefined {
  const slot = /[\\/]\.(?:pnpm|bun)[\\/]([^\\/]+)[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+$/.exec(folder)?.[1];
  if (slot === undefined) return undefined;
  const address = slot.replace(/^@?[^@]*?@/, "").replace(/_.*/, "");
  if (/^file\+/.test(slot) || /^(?:file\+|link\+|\.+\+)/.test(address)) return "local";
  if (/^(?:git(?:hub|lab)?|bitbucket)(?:\.com|\.org)?\+/.test(address) || slot.includes("+codeload.github.com+"))
    return "git";
  return /^\d/.test(address) ? "registry" : undefined;
}
