import { existsSync } from "node:fs";
import { relative } from "node:path";
import { PathGuard } from "../guards/path/guard.ts";
import { remembered } from "../platform/lazy.ts";
import { isWithin, linkTarget, statOf } from "../platform/paths.ts";
import { quoted } from "../shell/words.ts";
import { Layout, type Mount, trace } from "./layout.ts";
import type { SandboxRequest } from "./types.ts";

/** The system folders that a sandbox sees. /run, /var, /srv, /mnt and /home hold sockets and data, so are left out. */
export const SYSTEM_FOLDERS: readonly string[] = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"],
  ...["/etc", "/opt", "/nix/store", "/gnu/store"],
];

const SHARED_FOLDERS: readonly string[] = [
  ...SYSTEM_FOLDERS,
  ...["/tmp", "/var/tmp", "/home", "/run", "/var/run", "/Users", "/private/tmp", "/usr/local"],
];

/** Builds a sandbox's layout, and judges which paths may be shown in it. */
export class LayoutBuilder {
  readonly request: SandboxRequest;
  readonly paths: PathGuard;
  readonly layout: Layout = new Layout();
  /** The user's home, with no link in its path. */
  readonly userHome: string;
  /** The paths that the user named. Each is neither hidden nor locked. */
  readonly granted: Set<string> = new Set();
  /** What is to cover each secret file, once it is known which of them git tracks. */
  readonly masks: Map<string, Extract<Mount, { kind: "null" | "text" }>> = new Map();
  /** The workspace or work tree above the working directory, and whether the command changes files at its root. */
  workspace: { readonly root: string; readonly isWritten: boolean } | undefined;
  /** The files that hermes makes for git, and its scripts in front of programs. */
  readonly made: Map<string, string> = new Map();
  /** Variables that the layout needs inside. */
  readonly variables: Record<string, string> = {};
  /** The empty variables in which the managers' settings look for a token. Any other value outranks them. */
  readonly blanks: Record<string, string> = {};
  /** What the layout may have kept from the command, likeliest first. Each is one line that names a flag. */
  readonly hints: string[] = [];
  /** What is to be looked at once the command has ended. */
  readonly afterwards: (() => void)[] = [];
  /** The toolchains share most of their folders. */
  readonly #linkTarget: typeof linkTarget = remembered(linkTarget);

  constructor(request: SandboxRequest) {
    this.request = request;
    this.paths = new PathGuard(request);
    this.userHome = this.paths.places.landingOrSelf(request.home.user);
  }

  /** A path as the user would give it to a flag. */
  named(path: string): string {
    return quoted(relative(this.request.cwd, path) || ".");
  }

  isSecret(path: string): boolean {
    return this.paths.protections("read", path, "/").length > 0;
  }

  /** Hides the file or folder that `name` leads to, and says whether it did. A venv called `.env` is spared. */
  hide(name: string): boolean {
    const path = this.paths.places.landingOrSelf(name);
    const stats = statOf(path);
    if (!stats || stats.isSymbolicLink() || this.granted.has(path) || statOf(`${path}/pyvenv.cfg`)) return false;
    // A checkout's link must not be able to blank out the system, or the project itself.
    if (stats.isDirectory() && (this.isTooWide(path) || isWithin(this.request.cwd, path))) return false;
    if (stats.isDirectory()) this.layout.hide(path, true);
    else this.masks.set(path, { kind: "null", path });
    return true;
  }

  /** Whether all of a folder may be made writable without the user naming it. */
  mayBeProject(folder: string): boolean {
    const isProtected = this.paths.protections("write", folder, "/").some(({ verdict }) => verdict === "block");
    return !(this.isTooWide(folder) || isProtected || this.isSecret(folder));
  }

  /** Whether a folder holds a home, or much more than one project or toolchain. */
  isTooWide(path: string): boolean {
    const hermesRoot = this.paths.places.landingOrSelf(this.request.home.root);
    return (
      path === this.userHome ||
      path === hermesRoot ||
      /^\/(?:proc|sys|dev)(?:\/|$)/.test(path) ||
      SHARED_FOLDERS.some((folder) => isWithin(folder, path))
    );
  }

  /**
   * Shows a path that the user did not name, read-only, and returns where it lands. It declines what is missing, secret
   * or too wide, and what is reached through a link that an earlier command could have planted.
   */
  offer(path: string): string | undefined {
    if (!existsSync(path)) return undefined;
    const { landing, links } = trace(path, this.#linkTarget);
    if (links.some((link) => this.layout.isWritable(link.path))) return undefined;
    if (!this.layout.shows(landing)) {
      if (this.isTooWide(landing) || isWithin(this.userHome, landing) || this.isSecret(landing)) return undefined;
      this.layout.add({ kind: "read", path: landing });
    }
    this.layout.addLinks(links);
    return landing;
  }
}
