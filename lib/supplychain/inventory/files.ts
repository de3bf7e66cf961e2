import { basename, dirname, sep } from "node:path";
import { MIB } from "../../platform/read.ts";
import { moduleIn } from "../ecosystems/npm/installed.ts";
import { namedInRecord, SITE_FOLDER } from "../ecosystems/pypi/installed.ts";
import { pythonPackage } from "../ecosystems/pypi/requirement.ts";
import { Collector, type FileReader } from "./_collector.ts";
import { formatOf } from "./formats.ts";
import { possibleSbom } from "./mixed/sbom.ts";
import type { InstalledPackage, Inventory } from "./types.ts";

const MODULE_MANIFEST = /^(.*?\/node_modules)\/(?:.*\/node_modules\/)?((?:@[^/]+\/)?[^@./][^/]*)\/package\.json$/s;
const DISTRIBUTION_RECORD =
  /^(.*\.dist-info(?=\/METADATA$)|.*\.egg-info(?=(?:\/PKG-INFO)?$)|.*\.egg(?=\/EGG-INFO\/PKG-INFO$))/s;
const MAX_RECORD_BYTES = 16 * MIB;

function slashedBelow(path: string, root: string): string {
  return path.slice(root.length).replaceAll(sep, "/");
}

/** Whether a file states the name and version of a package that is installed below `root`. */
export function isInstallRecord(path: string, root = ""): boolean {
  const below = slashedBelow(path, root);
  return MODULE_MANIFEST.test(below) || DISTRIBUTION_RECORD.test(below);
}

/** Lists the packages in files below `root` that are not on the disk, such as git's. Each is read as its name says. */
export function inventoryOfFiles(paths: readonly string[], read: FileReader, root = ""): Inventory {
  const collector = new Collector(read);
  for (const path of paths) {
    const below = slashedBelow(path, root);
    const [, tree, name = ""] = MODULE_MANIFEST.exec(below) ?? [];
    const [record] = DISTRIBUTION_RECORD.exec(below) ?? [];
    const format = formatOf(path);
    const addInstalled = (folder: string, packageIn: (text: string) => InstalledPackage): void =>
      collector.attempt(path, () => collector.installed(folder, packageIn(read(path, MAX_RECORD_BYTES))));
    if (tree !== undefined) addInstalled(root + tree, (text) => moduleIn(text, path, name));
    else if (record !== undefined) addInstalled(dirname(root + record), (text) => distributionIn(text, path, record));
    else if (format) collector.file(path, format);
    else if (basename(path) === "bun.lockb") collector.binaryLockfiles.push(path);
    else if (path.endsWith(".json")) collector.file(path, possibleSbom);
  }
  return collector.finish();
}

/** The Python package that a metadata file states. As on the disk, that wins over the name of its record. */
function distributionIn(text: string, path: string, record: string): InstalledPackage {
  const headers = text.split(/\n\r?\n/, 1).flatMap((block) => block.split("\n"));
  const indexOf = (field: RegExp): number => headers.findIndex((line) => field.test(line));
  const valueAt = (index: number): string | undefined => headers[index]?.match(/:\s*(\S+)/)?.[1];
  const [name, version] = namedInRecord(record);
  const versionAt = indexOf(/^Version:/i);
  // setuptools leaves an unversioned egg-info in the source tree that it builds.
  const isOwn = record.endsWith(".egg-info") && version === undefined && !SITE_FOLDER.test(basename(dirname(record)));
  return {
    ...pythonPackage(valueAt(indexOf(/^Name:/i)) ?? name, valueAt(versionAt) ?? version, isOwn ? "local" : "registry"),
    path,
    line: Math.max(versionAt, 0) + 1,
  };
}
