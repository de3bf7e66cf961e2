import { expect } from "bun:test";
import { chmodSync, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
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

/** Every hook and hook setting, to the byte. */
function snapshot(repository: Repository) {
  const names = readdirSync(repository.project, { recursive: true }).filter(
    (name) => /hook|husky/.test(name) && !name.includes("info/"),
  );
  return names.sort().map((name) => {
    const stats = lstatSync(repository.path(name));
    const content = stats.isSymbolicLink()
      ? readlinkSync(repository.path(name))
      : stats.isFile() && readFileSync(repository.path(name), "hex");
    return [name, stats.mode, content];
  });
}

/** Installs twice, commits, and uninstalls. `others` is what the hook that was there must go on printing. */
export async function expectGuarded(repository: Repository, others = "", meanwhile = async () => {}) {
  const before = snapshot(repository);
  expect((await repository.hermes("hook install git")).stdout).toStartWith("Installed");
  const installed = snapshot(repository);
  expect((await repository.hermes("hook install git")).stdout).toStartWith("Already installed");
  expect(snapshot(repository)).toEqual(installed);
  await meanwhile();
  expect(await repository.hermes("hook test git")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("The hook works."),
  });

  const env = { BUN_BE_BUN: "1" };
  expect(await repository.commit({ "package-lock.json": BAD_LOCK }, { env })).toMatchObject({
    code: 1,
    said: expect.stringContaining("chalk@5.6.1"),
  });
  expect(await repository.commit({ "package-lock.json": GOOD_LOCK }, { env })).toMatchObject({
    code: 0,
    said: expect.stringContaining(others),
  });
  expect((await repository.hermes("hook uninstall git")).stdout).toStartWith("Removed");
  expect((await repository.hermes("hook test git")).code).toBe(1);
  expect((await repository.commit({ "package-lock.json": BAD_LOCK })).code).toBe(0);
  return { before, after: snapshot(repository) };
}

export async function expectRestored(repository: Repository, others = "") {
  const { before, after } = await expectGuarded(repository, others);
  expect(after).toEqual(before);
}
