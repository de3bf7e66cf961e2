import { join } from "node:path";
import * as v from "valibot";
import { check, parseJsonc } from "../../../platform/data.ts";
import { MIB, readTextIfPresent } from "../../../platform/read.ts";
import { lineCounter } from "../../inventory/lines.ts";
import type { InstalledPackage } from "../../inventory/types.ts";

const Manifest = v.object({ publisher: v.optional(v.string()), name: v.string(), version: v.string() });

/** The extension in a folder of VS Code's, or of an editor that is built on it. Undefined if it holds none. */
export function readExtension(folder: string): InstalledPackage | undefined {
  const path = join(folder, "package.json");
  const text = readTextIfPresent(path, 16 * MIB);
  if (text === undefined) return undefined;
  const { publisher, name, version } = check(Manifest, parseJsonc(text));
  const line = lineCounter(text)(text.indexOf('"version"'));
  // No marketplace takes an extension without a publisher.
  if (publisher === undefined) return { ecosystem: "VSCode", name, version, origin: "local", path, line };
  return { ecosystem: "VSCode", name: `${publisher}.${name}`, version, origin: "registry", path, line };
}
