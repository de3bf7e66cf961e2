import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { namesIn } from "../../platform/read.ts";
import { DISTRIBUTION, namedInRecord, SITE_FOLDER, siteFoldersOf } from "../ecosystems/pypi/installed.ts";
import { readExtension } from "../ecosystems/vscode/installed.ts";
import { Collector } from "./_collector.ts";
import { Walk, type WalkOptions } from "./_walk.ts";
import { formatOf, NAMED_REQUIREMENTS } from "./formats.ts";
import type { Inventory } from "./types.ts";

/** What to scan. All paths are absolute. */
interface Scope {
  readonly trees: readonly { readonly path: string; readonly isIgnored?: ((path: string) => boolean) | undefined }[];
  /** Python environments. One that does not exist is passed over. */
  readonly venvs: readonly string[];
  /** Folders that are laid out as a node_modules is, and folders of editor extensions. */
  readonly modules?: readonly string[];
  readonly extensions?: readonly string[];
  readonly watched?: WalkOptions["watched"];
  /** Files that `-r` names. Whatever they are called, they are requirements, unless they have another format's name. */
  readonly lists?: readonly string[];
  /** Files in the trees that are another reader's. They are only named, in the inventory's `setAside`. */
  readonly setsAside?: WalkOptions["setsAside"];
  /** Narrows the environments to these distributions, for a quick look. */
  readonly onlyNamed?: (name: string) => boolean;
  readonly onFolder?: ((path: string) => void) | undefined;
}

/** Lists the packages in a scope. It only reads files: no project code and no package manager runs. */
export function takeInventory(scope: Scope): Inventory {
  const { trees, venvs, lists = [], modules = [], extensions = [], setsAside, watched, onlyNamed, onFolder } = scope;
  const collector = new Collector();
  for (const { path, isIgnored } of trees) new Walk(collector, { isIgnored, setsAside, watched, onFolder }).run(path);
  const walk = (path: string, as: "modules" | "code"): void => new Walk(collector, { watched, onFolder }).run(path, as);
  for (const path of modules) walk(path, "modules");
  for (const folder of extensions) {
    for (const path of collector.attempt(folder, () => namesIn(folder))?.map((name) => join(folder, name)) ?? []) {
      const extension = collector.attempt(join(path, "package.json"), () => readExtension(path));
      if (extension) collector.installed(folder, extension);
      // Its own code is searched even if the manifest is broken.
      if (watched && existsSync(join(path, "package.json"))) walk(path, "code");
      if (extension && existsSync(join(path, "node_modules"))) walk(join(path, "node_modules"), "modules");
    }
  }
  for (const path of lists) {
    const format = formatOf(path);
    collector.file(path, format && format.role !== "list" ? format : NAMED_REQUIREMENTS);
  }
  for (const venv of venvs) {
    for (const site of collector.attempt(venv, () => siteFoldersOf(venv)) ?? []) {
      const records = collector.attempt(site, () => namesIn(site))?.filter((name) => DISTRIBUTION.test(name)) ?? [];
      onFolder?.(site);
      if (watched && (records.length > 0 || SITE_FOLDER.test(basename(site)))) walk(site, "code");
      for (const record of records) {
        if (onlyNamed?.(namedInRecord(record)[0]) ?? true) collector.distribution(join(site, record));
      }
    }
  }
  return collector.finish();
}
