import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Mount } from "./layout.ts";

/** A folder of this user's alone, for the files that hermes mounts into one sandbox. */
export class Scratch implements Disposable {
  // Not TMPDIR: that may lie in the project, or be too long for a socket's path.
  readonly folder: string = realpathSync(mkdtempSync("/tmp/hermes-sandbox-"));
  readonly #files = new Map<string, string>();

  /** The path on the host that a mount shows. A text mount's file is written first. */
  sourceOf(mount: Mount): string {
    if (mount.kind === "import") return mount.source;
    return mount.kind === "text" ? this.#fileOf(mount.text) : mount.path;
  }

  /** Writes a file, and returns its path. */
  write(name: string, content: string | Uint8Array): string {
    const path = join(this.folder, name);
    writeFileSync(path, content);
    return path;
  }

  #fileOf(text: string): string {
    let path = this.#files.get(text);
    if (path === undefined) {
      path = this.write(`text-${this.#files.size}`, text);
      this.#files.set(text, path);
    }
    return path;
  }

  [Symbol.dispose](): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
