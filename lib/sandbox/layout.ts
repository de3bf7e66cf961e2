import { dirname } from "node:path";
import { landingPath, linkTarget, upwards } from "../platform/paths.ts";

/** One entry of a sandbox's file system. Its path has no symbolic link in it. */
export type Mount = { readonly path: string } & (
  | { readonly kind: "read" | "write" }
  /** Read-only, and from somewhere else on the host. */
  | { readonly kind: "import"; readonly source: string }
  /** A read-only file of hermes' making. */
  | { readonly kind: "text"; readonly text: string; readonly isExecutable?: boolean }
  /** A read-only folder of such files, by their paths in it. One mount is quicker than one for each. */
  | { readonly kind: "made"; readonly files: ReadonlyMap<string, string> }
  /** The null device in a hidden file's place. It reads as empty, but git and npm do not take it for a file. */
  | { readonly kind: "null" }
  /** An empty folder: a writable one that ends with the sandbox, or a read-only one that covers the host's. */
  | { readonly kind: "private" | "hidden" }
  | { readonly kind: "link"; readonly target: string }
);

export interface Link {
  readonly path: string;
  readonly target: string;
}

/** Where a path lands, and the symbolic links on the way. */
export function trace(path: string, targetOf: typeof linkTarget = linkTarget): { landing: string; links: Link[] } {
  const links: Link[] = [];
  const landing = landingPath(path, (step) => {
    const target = targetOf(step);
    if (target !== undefined) links.push({ path: step, target });
    return target;
  });
  return { landing, links };
}

/** What a sandbox sees. It starts with nothing, and the deepest mount above a path decides about it. */
export class Layout {
  readonly #mounts = new Map<string, Mount>();

  /** Replaces an earlier mount at the same path. */
  add(mount: Mount): void {
    this.#mounts.set(mount.path, mount);
  }

  /** Repeats the host's links, so that a path can be spelled inside as it is outside. */
  addLinks(links: readonly Link[]): void {
    for (const link of links) if (!this.#mounts.has(link.path)) this.add({ kind: "link", ...link });
  }

  /** Whether the host's own file is seen at `path`. */
  shows(path: string): boolean {
    const kind = this.#holderOf(path)?.kind;
    return kind === "read" || kind === "write";
  }

  isWritable(path: string): boolean {
    return this.#holderOf(path)?.kind === "write";
  }

  /** Whether a command can create `path`, on the host or in a private folder. */
  takesFiles(path: string): boolean {
    return this.isWritable(path) || this.#holderOf(path)?.kind === "private";
  }

  /** Whether `path` is unwritable because of a folder above it, and not because of a mount of its own. */
  isCoveredFromAbove(path: string): boolean {
    return !this.#mounts.has(path) && !this.isWritable(path);
  }

  /** Makes what is seen at `path` read-only, and keeps the folders above it from being moved aside. */
  lock(path: string): void {
    if (!this.isWritable(path)) return;
    this.add({ kind: "read", path });
    // A mount point cannot be renamed.
    for (const folder of upwards(dirname(path))) {
      if (!this.isWritable(folder)) return;
      this.add({ kind: "write", path: folder });
    }
  }

  hide(path: string, isFolder: boolean): void {
    if (this.shows(path)) this.add(isFolder ? { kind: "hidden", path } : { kind: "null", path });
  }

  /** Puts a file of hermes' making at `given`, unless the user has opened the host's own. */
  supply(given: string, text: string): void {
    const path = landingPath(given, (step) => {
      if (this.shows(step)) return linkTarget(step);
      const mount = this.#mounts.get(step);
      return mount?.kind === "link" ? mount.target : undefined;
    });
    if (!this.shows(path)) this.add({ kind: "text", path, text });
  }

  /** The mounts, parents first. What a folder above already shows is left out, since every mount costs time. */
  mounts(): Mount[] {
    const isShownAlready = ({ kind, path }: Mount): boolean =>
      kind === "link" ? this.shows(path) : kind === "read" && this.#holderOf(dirname(path))?.kind === "read";
    return [...this.#mounts.values()]
      .filter((mount) => !isShownAlready(mount))
      .sort((a, b) => a.path.length - b.path.length);
  }

  #holderOf(path: string): Mount | undefined {
    for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
      const mount = this.#mounts.get(path.slice(0, end));
      if (mount && mount.kind !== "link") return mount;
    }
    return undefined;
  }
}
