import { chmodSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PLACEHOLDER_BIT } from "../platform/paths.ts";
import type { Mount } from "./layout.ts";

/** A folder of this user's alone, for the files that hermes mounts into one sandbox. */
export class Scratch implements Disposable {
  // Not TMPDIR: that may lie in the project, or be too long for a socket's path.
  readonly folder: string = realpathSync(mkdtempSync("/tmp/hermes-sandbox-"));
  readonly #files = new Map<string, string>();

  /** The path on the host that a mount shows. A text mount's file is written first. */
  sourceOf(mount: Mount): string {
    if (mount.kind === "import") return mount.source;
    if (mount.kind === "made") return this.#folderOf(mount.files);
    if (mount.kind === "null") return "/dev/null";
    return mount.kind === "text"
      ? this.#fileOf(mount.text, PLACEHOLDER_BIT | (mount.isExecutable ? 0o755 : 0o644))
      : mount.path;
  }

  /** Writes a file, and returns its path. */
  write(name: string, content: string | Uint8Array, mode = 0o644): string {
    const path = join(this.folder, name);
    writeFileSync(path, content, { mode });
    return path;
  }

  #folderOf(files: ReadonlyMap<string, string>): string {
    const folder = mkdtempSync(join(this.folder, "made-"));
    chmodSync(folder, 0o755);
    for (const [name, text] of files) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    }
    return folder;
  }

  #fileOf(text: string, mode: number): string {
    const key = `${mode} ${text}`;
    let path = this.#files.get(key);
    if (path === undefined) {
      path = this.write(`text-${this.#files.size}`, text, mode);
      this.#files.set(key, path);
    }
    return path;
  }

  [Symbol.dispose](): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
