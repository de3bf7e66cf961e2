import { chmodSync } from "node:fs";
import { Machine } from "./machine.ts";
import { packageLock } from "./samples.ts";

export const BAD_LOCK = packageLock("chalk@5.6.1");
export const GOOD_LOCK = packageLock("chalk@5.6.2");

/** A machine whose project is a real git repository, with no commit yet. */
export class Repository extends Machine {
  static async create(files = {}) {
    const repository = new Repository({ "~/.gitconfig": "[user]\nname = Test\nemail = test@example.com\n", ...files });
    await repository.git("init -q -b main");
    return repository;
  }

  git(args: string, options = {}) {
    return this.must(["git", ...args.split(" ")], options);
  }

  async stage(files, options = {}) {
    this.write(files);
    await this.git("add -A", options);
  }

  /** Stages these files and tries to commit, hooks and all. */
  async commit(files = {}, options = {}) {
    await this.stage(files, options);
    const result = await this.run(["git", "commit", "-q", "--allow-empty", "-m", "change"], options);
    return { code: result.code, said: result.stdout + result.stderr };
  }

  writeProgram(name: string, text: string | Uint8Array) {
    chmodSync(this.write({ [name]: text }).path(name), 0o755);
  }
}
