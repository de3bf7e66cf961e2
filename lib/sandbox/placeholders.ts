import {
  chmodSync,
  closeSync,
  constants,
  fstatSync,
  linkSync,
  mkdirSync,
  openSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { draftPath } from "../platform/atomic.ts";
import { errorCode } from "../platform/errors.ts";
import { loadFlock, type TryFlock } from "../platform/flock.ts";
import { PLACEHOLDER_BIT, statOf } from "../platform/paths.ts";
import { textOf } from "./_files.ts";

const MAX_TRIES = 50;

/**
 * Fills absent names while a sandbox runs, since only a name that exists can be mounted on. Removing one would lift its
 * mount in every sandbox, so each holds a shared lock on it, and the last to end removes it.
 */
export class Placeholders implements Disposable {
  readonly #held = new Map<string, { fd: number; text: string | undefined }>();
  readonly #flock: TryFlock;

  private constructor(flock: TryFlock) {
    this.#flock = flock;
  }

  static async open(): Promise<Placeholders> {
    const flock = await loadFlock();
    if (!flock) throw new Error("this system has no flock");
    return new Placeholders(flock);
  }

  /** Sees to it that something is at `path`: an empty folder, which git passes over, or else a file of this text. */
  fill(path: string, text?: string): void {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const stats = statOf(path) ?? create(path, text);
      if (!stats) continue;
      const isOurs = (stats.mode & PLACEHOLDER_BIT) !== 0 && (stats.isDirectory() || textOf(path) === text);
      if (!isOurs || this.#held.has(path) || this.#hold(path, text)) return;
      Bun.sleepSync(2);
    }
    throw new Error(`something else keeps ${path} locked`);
  }

  paths(): string[] {
    return [...this.#held.keys()];
  }

  /** Takes a shared lock on a placeholder. False if another sandbox is removing it. */
  #hold(path: string, text: string | undefined): boolean {
    let fd: number;
    try {
      fd = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW);
    } catch {
      return false;
    }
    const isHeld = this.#flock(fd, "shared") === "taken" && fstatSync(fd).ino === statOf(path)?.ino;
    if (isHeld) this.#held.set(path, { fd, text });
    else closeSync(fd);
    return isHeld;
  }

  [Symbol.dispose](): void {
    // One may lie in another.
    for (const [path, { fd, text }] of [...this.#held].reverse()) {
      const stats = fstatSync(fd);
      const isUntouched = stats.ino === statOf(path)?.ino && (stats.isDirectory() || textOf(path) === text);
      try {
        if (this.#flock(fd, "exclusive") === "taken" && isUntouched) (stats.isDirectory() ? rmdirSync : rmSync)(path);
      } catch {
        // The user has put something into it meanwhile.
      }
      closeSync(fd);
    }
  }
}

function create(path: string, text: string | undefined): ReturnType<typeof statOf> {
  const draft = draftPath(path);
  try {
    if (text === undefined) {
      mkdirSync(path, PLACEHOLDER_BIT | 0o755);
      // macOS ignores the bit until it is set outright.
      if (process.platform === "darwin") chmodSync(path, PLACEHOLDER_BIT | 0o755);
    } else {
      // Through a draft, since a git that found the file still empty would stop.
      writeFileSync(draft, text, { flag: "wx", mode: PLACEHOLDER_BIT | 0o644 });
      linkSync(draft, path);
    }
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  } finally {
    if (text !== undefined) rmSync(draft, { force: true });
  }
  return statOf(path);
}
