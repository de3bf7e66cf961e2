import { basename, dirname, sep } from "node:path";
import { MIB } from "../../platform/mod.ts";
import { Collector, type FileReader } from "./_collector.ts";
import { formatOf } from "./formats.ts";
import { moduleIn } from "./npm/installed.ts";
import { namedInRecord } from "./python/installed.ts";
import { pythonPackage } from "./python/requirement.ts";
import type { Inventory } from "./types.ts";

const MODULE_MANIFEST = /^(.*?\/node_modules)\/(?:.*\/node_modules\/)?((?:@[^/]+\/)?[^@./][^/]*)\/package\.json$/s;
const DISTRIBUTION_RECORD = /\.(?:dist-info\/METADATA|egg-info\/PKG-INFO)$/;

/** Whether a file states the name and version of an installed package. */
export function isInstallRecord(path: string): boolean {
  const slashed = path.replaceAll(sep, "/");
  return MODULE_MANIFEST.test(slashed) || DISTRIBUTION_RECORD.test(slashed);
}

/** Lists the packages in files that are not on the disk, such as git's. Each is read as its name says. */
export function inventoryOfFiles(paths: readonly string[], read: FileReader): Inventory {
  const collector = new Collector(read);
  for (const path of paths) {
    const [, tree, name = ""] = MODULE_MANIFEST.exec(path.replaceAll(sep, "/")) ?? [];
    const format = formatOf(path);
    if (tree !== undefined)
      collector.attempt(path, () => collector.installed(tree, moduleIn(read(path, 16 * MIB), path, name)));
    else if (isInstallRecord(path))
      collector.installed(dirname(dirname(path)), {
        ...pythonPackage(...namedInRecord(dirname(path)), "registry"),
        path,
        line: 1,
      });
    else if (format) collector.file(path, format);
    else if (basename(path) === "bun.lockb") collector.binaryLockfile(path);
  }
  return collector.finish();
}
