import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { agentRoleOf } from "../../guards/content/files.ts";
import { causeOf, errorCode, isMissing } from "../../platform/errors.ts";
import { isWithin, statOf } from "../../platform/paths.ts";
import { type InstallRecord, readInstalledModule, readInstallRecord } from "../ecosystems/npm/installed.ts";
import { DISTRIBUTION, SITE_FOLDER } from "../ecosystems/pypi/installed.ts";
import type { Collector } from "./_collector.ts";
import { formatOf, NAMED_REQUIREMENTS } from "./formats.ts";
import { NAMED_SBOM } from "./mixed/sbom.ts";
import { unreadKinds } from "./mixed/unread-kinds.ts";

/** A folder by the name that led to it, and by its real path. */
interface Folder {
  readonly path: string;
  readonly real: string;
}

export interface WalkOptions {
  readonly isIgnored?: ((path: string) => boolean) | undefined;
  readonly setsAside?: ((path: string, name: string) => boolean) | undefined;
  /** Names to note wherever they are, inside installed packages too. */
  readonly watched?: ReadonlySet<string> | undefined;
  readonly onFolder?: ((path: string) => void) | undefined;
}

const MODULES = "node_modules";
const VERSION_CONTROL: ReadonlySet<string> = new Set([".git", ".hg", ".svn", ".jj"]);
/** Where pnpm, Bun, Deno and Yarn keep the real copies that node_modules links to. */
const STORES: ReadonlySet<string> = new Set([".pnpm", ".bun", ".deno", ".store"]);
/** Packages that pnpm moved out of its way, or that an interrupted npm left behind. */
const SET_ASIDE = /^\.ignored|^\..+-\w{8}$/;

/** Folders whose name decides what their files are. A link of such a name makes more of a folder that was already seen. */
const TELLING_NAME =
  /(?<=[\\/])(?:node_modules|\.github(?:[\\/]workflows)?|\.(?:vscode|gemini|zed|codex|hermes)|(?:requirements|constraints)(?:\.d)?)$/;

/** Visits one tree. It never consults .gitignore, since that is where installed packages are. */
export class Walk {
  readonly #collector: Collector;
  readonly #options: WalkOptions;
  /** The links still to follow. They come last, so that a folder is reported under its own name if the tree holds it. */
  readonly #links: (() => void)[] = [];
  readonly #records = new Map<string, InstallRecord>();
  #root = "";

  constructor(collector: Collector, options: WalkOptions) {
    this.#collector = collector;
    this.#options = options;
  }

  /** Scans the file or the tree at an absolute path. `as` says what a folder is, whatever it is called. */
  run(path: string, as?: "modules" | "code"): void {
    this.#collector.attempt(path, () => {
      const start = { path, real: realpathSync.native(path) };
      this.#root = start.real;
      if (as === "modules") this.#modules(path, start);
      else if (as === "code") this.#sweep(path);
      else if (statSync(path).isDirectory()) this.#folder(start);
      else this.#namedFile(start);
    });
    for (const follow of this.#links) follow();
  }

  #namedFile({ path, real }: Folder): void {
    const name = basename(path);
    const parent = { path: dirname(path), real: dirname(real) };
    const format = formatOf(path) ?? (/\.(?:txt|in)$/.test(name) ? NAMED_REQUIREMENTS : undefined);
    if (name === "package.json" && isModuleFolder(parent.path)) this.#manifest(parent.path, parent);
    else if (format && !format.mark) this.#collector.file(path, format);
    else if (this.#options.setsAside?.(path, name)) this.#collector.setAside.push(path);
    else if (DISTRIBUTION.test(parent.path)) this.#collector.distribution(parent.path);
    else if (name === "bun.lockb") this.#collector.binaryLockfiles.push(path);
    else if (this.#options.watched?.has(name)) this.#collector.spotted.add(path);
    else if (/\.(?:json|cdx|spdx)$/i.test(name)) this.#collector.file(path, NAMED_SBOM);
    else if (format && format !== unreadKinds) this.#collector.file(path, format);
    else this.#collector.problem(path, "not a dependency file that hermes reads");
  }

  #folder(folder: Folder): void {
    const name = basename(folder.path);
    if (name === MODULES) this.#modules(folder.path, folder);
    else if (DISTRIBUTION.test(name)) this.#collector.distribution(folder.path);
    else if (folder.real === this.#root && isModuleFolder(folder.path)) this.#module(folder.path, folder);
    else this.#project(folder);
  }

  #project(folder: Folder): void {
    const entries = this.#list(folder);
    const isSite = SITE_FOLDER.test(basename(folder.path));
    const isVenv = entries.some(({ name }) => name === "pyvenv.cfg");
    for (const entry of entries) {
      const { name } = entry;
      const path = folder.path + (folder.path.endsWith(sep) ? "" : sep) + name;
      this.#watch(entry, path);
      if (isSite && entry.isDirectory() && !DISTRIBUTION.test(name)) this.#sweep(path);
      // What installed Python packages ship, such as their own requirements files, is not installed.
      if (VERSION_CONTROL.has(name) || (isSite && !DISTRIBUTION.test(name)) || (isVenv && name === "share")) continue;
      const format = entry.isDirectory() ? undefined : formatOf(path, name);
      const isAside = !entry.isDirectory() && this.#options.setsAside?.(path, name);
      const matters = format || isAside || !entry.isFile() || name === "bun.lockb" || DISTRIBUTION.test(name);
      if (!matters || this.#skips(path)) continue;
      if (entry.isDirectory()) this.#folder({ path, real: join(folder.real, name) });
      else if (format?.mark && isAside) this.#collector.setAside.push(path);
      else if (format?.mark && entry.isSymbolicLink() && statOf(path)?.isDirectory())
        this.#follow(path, (target) => this.#folder(target));
      else if (format) this.#collector.file(path, format);
      else if (isAside) this.#collector.setAside.push(path);
      else if (name === "bun.lockb") this.#collector.binaryLockfiles.push(path);
      else if (entry.isSymbolicLink()) this.#follow(path, (target) => this.#folder(target));
      else if (DISTRIBUTION.test(name)) this.#collector.distribution(path);
    }
  }

  /** Reads the packages in a node_modules or a scope folder, as part of the installed tree `tree`. */
  #modules(tree: string, folder: Folder): void {
    for (const entry of this.#list(folder)) {
      const { name } = entry;
      const child = { path: join(folder.path, name), real: join(folder.real, name) };
      this.#watch(entry, child.path);
      if (
        entry.isFile() ||
        (name.startsWith(".") && !STORES.has(name) && !SET_ASIDE.test(name)) ||
        this.#skips(child.path)
      )
        continue;
      const visit = (target: Folder): void => {
        if (STORES.has(name)) this.#store(tree, target);
        else if (name.startsWith("@") || name === MODULES || name === ".ignored") this.#modules(tree, target);
        else if (target.real === child.real) this.#module(tree, target);
        else this.#linkedModule(tree, target);
      };
      if (entry.isSymbolicLink()) this.#follow(child.path, visit);
      else if (entry.isDirectory()) visit(child);
    }
  }

  #store(tree: string, store: Folder): void {
    for (const slot of this.#list(store).filter((entry) => !entry.isFile())) {
      const path = join(store.path, slot.name);
      const visit = (target: Folder): void => this.#modules(tree, target);
      if (slot.isSymbolicLink()) this.#follow(path, visit);
      else visit({ path, real: join(store.real, slot.name) });
    }
  }

  #module(tree: string, folder: Folder): void {
    if (this.#manifest(tree, folder)) this.#sweep(folder.path, MODULES);
    const nested = join(folder.path, MODULES);
    if (this.#collector.attempt(nested, () => statSync(nested, { throwIfNoEntry: false })) && !this.#skips(nested)) {
      this.#follow(nested, (target) => this.#modules(tree, target), "now");
    }
  }

  /** Reads a linked package: one in a store with its dependencies beside it, and any other as a local project. */
  #linkedModule(tree: string, target: Folder): void {
    const at = target.real.lastIndexOf(`${sep}${MODULES}${sep}`);
    if (at < 0) {
      this.#manifest(tree, target, "local");
      this.#project(target);
      return;
    }
    const siblings = target.real.slice(0, at + 1 + MODULES.length);
    this.#module(tree, target);
    this.#modules(tree, { path: siblings, real: siblings });
  }

  /** Reads an installed package's package.json. Returns false if it was read before. */
  #manifest(tree: string, folder: Folder, origin?: "local"): boolean {
    if (!this.#collector.isNew(`installed ${folder.real}`)) return false;
    const scope = basename(dirname(folder.path));
    const name = (scope.startsWith("@") ? `${scope}/` : "") + basename(folder.path);
    const found = this.#collector.attempt(join(folder.path, "package.json"), () =>
      readInstalledModule(folder.path, name, this.#recordOf(tree)),
    );
    if (found) this.#collector.installed(tree, { ...found, origin: origin ?? found.origin });
    return true;
  }

  /** Looks through an installed package for the watched names, and reads nothing. Links stay unfollowed. */
  #sweep(folder: string, except?: string): void {
    if (!this.#options.watched || this.#skips(folder)) return;
    for (const entry of this.#collector.attempt(folder, () => readdirSync(folder, { withFileTypes: true })) ?? []) {
      if (!entry.isDirectory()) this.#watch(entry, folder + sep + entry.name);
      else if (entry.name !== except && entry.name !== "__pycache__") this.#sweep(folder + sep + entry.name);
    }
  }

  #watch(entry: Dirent, path: string): void {
    if (this.#options.watched?.has(entry.name) && !entry.isDirectory() && !this.#skips(path))
      this.#collector.spotted.add(path);
  }

  #recordOf(tree: string): InstallRecord {
    const record = this.#records.get(tree) ?? readInstallRecord(tree);
    this.#records.set(tree, record);
    return record;
  }

  /** Visits the folder that a link leads to, unless that is the way back up or one of the kernel's own trees. */
  #follow(path: string, visit: (target: Folder) => void, when: "now" | "last" = "last"): void {
    const follow = (): void => {
      let real: string;
      try {
        real = realpathSync.native(path);
        if (!statSync(real).isDirectory()) return;
      } catch (error) {
        // A dangling or looping link leads to nothing that could be hidden.
        if (!isMissing(error) && errorCode(error) !== "ELOOP") this.#collector.problem(path, causeOf(error));
        return;
      }
      const leadsUp = real !== this.#root && isWithin(this.#root, real);
      if (!leadsUp && !/^\/(?:proc|sys|dev)(?:$|\/(?!shm\/))/.test(real)) visit({ path, real });
    };
    if (when === "now") follow();
    else this.#links.push(follow);
  }

  #skips(path: string): boolean {
    const ignored = this.#options.isIgnored?.(path) ?? false;
    if (ignored) this.#collector.ignored.push(path);
    return ignored;
  }

  /** A folder's entries by name; none if it was listed before, under a name that meant the same. */
  #list(folder: Folder): Dirent[] {
    const name = TELLING_NAME.exec(folder.path)?.[0] ?? agentRoleOf(folder.path);
    if (!this.#collector.isNew(name ? `${folder.real}\0${name}` : folder.real)) return [];
    this.#options.onFolder?.(folder.path);
    const entries = this.#collector.attempt(folder.path, () => readdirSync(folder.path, { withFileTypes: true }));
    return entries?.sort((a, b) => (a.name < b.name ? -1 : 1)) ?? [];
  }
}

function isModuleFolder(path: string): boolean {
  return /[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^@.\\/][^\\/]*$/.test(path);
}
