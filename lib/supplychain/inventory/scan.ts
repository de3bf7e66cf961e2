import { join } from "node:path";
import { namesIn } from "../../platform/mod.ts";
import { Collector, NAMED_REQUIREMENTS } from "./_collector.ts";
import { Walk, type WalkOptions } from "./_walk.ts";
import { formatOf } from "./formats.ts";
import { DISTRIBUTION, namedInRecord, siteFoldersOf } from "./python/installed.ts";
import type { Inventory } from "./types.ts";

/** What to scan. All paths are absolute. */
export interface Scope {
  readonly trees: readonly { readonly path: string; readonly isIgnored?: ((path: string) => boolean) | undefined }[];
  /** Python environments. One that does not exist is passed over. */
  readonly venvs: readonly string[];
  /** Files that `-r` names. Whatever they are called, they are requirements, unless they have another format's name. */
  readonly lists?: readonly string[];
  /** Files in the trees that are another reader's. They are only named, in the inventory's `setAside`. */
  readonly setsAside?: WalkOptions["setsAside"];
  /** Narrows the environments to these distributions, for a quick look. */
  readonly onlyNamed?: (name: string) => boolean;
  readonly onFolder?: ((path: string) => void) | undefined;
}

/** Lists the packages in a scope. It only reads files: no project code and no package manager runs. */
export function takeInventory({ trees, venvs, lists = [], setsAside, onlyNamed, onFolder }: Scope): Inventory {
  const collector = new Collector();
  for (const { path, isIgnored } of trees) new Walk(collector, { isIgnored, setsAside, onFolder }).run(path);
  for (const path of lists) {
    const format = formatOf(path);
    collector.file(path, format && format.role !== "list" ? format : NAMED_REQUIREMENTS);
  }
  for (const venv of venvs) {
    for (const site of collector.attempt(venv, () => siteFoldersOf(venv)) ?? []) {
      const records = collector.attempt(site, () => namesIn(site))?.filter((name) => DISTRIBUTION.test(name)) ?? [];
      for (const record of records) {
        if (onlyNamed?.(namedInRecord(record)[0]) ?? true) collector.distribution(join(site, record));
      }
    }
  }
  return collector.finish();
}
