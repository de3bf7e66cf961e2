import { join } from "node:path";
import * as v from "valibot";
import { check, parseJsonc } from "../../../platform/data.ts";
import { MIB, readTextIfPresent } from "../../../platform/read.ts";
import { lineCounter } from "../../inventory/lines.ts";
import type { Format, InstalledPackage } from "../../inventory/types.ts";
import { packageJson } from "../npm/formats/package-json.ts";

const Manifest = v.object({ publisher: v.optional(v.string()), name: v.string(), version: v.string() });

/** The extension in a folder of VS Code's, or of an editor that is built on it. Undefined if it holds none. */
export function readExtension(folder: string): InstalledPackage | undefined {
  const path = join(folder, "package.json");
  const text = readTextIfPresent(path, 16 * MIB);
  return text === undefined ? undefined : extensionIn(text, path);
}

/** An extension that a scan comes across, in a folder that is named as editors do: `publisher.name-1.2.3`. */
export const installedExtension: Format = {
  name: "extension",
  role: "list",
  endings: ["package.json"],
  path: /\/[\w-]+\.[\w-]+-\d+\.\d+\.\d+[\w.-]*\/package\.json$/,
  read(text, path) {
    // An unpacked npm package, such as socket.io-4.8.1, has a folder of that shape too.
    if (!/"publisher"\s*:\s*"/.test(text)) return packageJson.read(text, path, () => undefined);
    const found = extensionIn(text, path);
    return { entries: [{ ...found, key: "" }], lines: () => new Map([["", found.line]]) };
  },
};

function extensionIn(text: string, path: string): InstalledPackage {
  const { publisher, name, version } = check(Manifest, parseJsonc(text));
  const line = lineCounter(text)(text.indexOf('"version"'));
  // No marketplace takes an extension without a publisher.
  if (publisher === undefined) return { ecosystem: "VSCode", name, version, origin: "local", path, line };
  return { ecosystem: "VSCode", name: `${publisher}.${name}`, version, origin: "registry", path, line };
}
