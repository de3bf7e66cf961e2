import { join } from "node:path";
import * as v from "valibot";
import { check, MIB, parseJson, readTextIfPresent } from "../../../platform/mod.ts";
import type { Origin } from "../../package.ts";
import { lineCounter } from "../_lines.ts";
import type { Installed } from "../types.ts";
import { LenientText, npmPackage, originOf } from "./spec.ts";

/** npm 6 and older record the address in `_resolved`. */
const Manifest = v.object({ name: LenientText, version: LenientText, _resolved: LenientText });

/** The package in a folder of node_modules, if it holds one. Its own name wins over the folder's, which may be an alias. */
export function readInstalledModule(folder: string, folderName: string): Installed | undefined {
  const path = join(folder, "package.json");
  const text = readTextIfPresent(path, 16 * MIB);
  if (text === undefined) return undefined;
  const { name = folderName, version, _resolved } = check(Manifest, parseJson(text));
  // Any http address may be a registry's.
  const origin = _resolved && originOf(_resolved) !== "url" ? originOf(_resolved) : storeOrigin(folder);
  return { ...npmPackage(name, version, origin), path, line: lineCounter(text)(text.indexOf('"version"')) };
}

/** pnpm and Bun name each folder of their stores after the address, with `+` for `:` and `/`. */
function storeOrigin(folder: string): Origin {
  const slot =
    /[\\/]\.(?:pnpm|bun)[\\/]([^\\/]+)[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+$/.exec(folder)?.[1] ?? "";
  const address = slot.replace(/^@?[^@]*?@/, "").replace(/_.*/, "");
  if (/^file\+/.test(slot) || /^(?:file|link)\+/.test(address)) return "local";
  if (/^(?:git(?:hub|lab)?|bitbucket)(?:\.com|\.org)?\+/.test(address) || slot.includes("+codeload.github.com+"))
    return "git";
  return "registry";
}
