// The one line that hermes adds to a shell's start-up files.

import { existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import type { Home, UserContext } from "../../config/home.ts";
import { lockFolder } from "../../config/home.ts";
import { forgetOriginal, originalOf, rememberOriginal } from "../../hooks/undo.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { jsonAs } from "../../platform/data.ts";
import { Failure, failingAs, quietly } from "../../platform/errors.ts";
import { withFileLock } from "../../platform/lock.ts";
import { landingPath } from "../../platform/paths.ts";
import { findProgram } from "../../platform/programs.ts";
import { MIB, readBytes, readTextIfPresent } from "../../platform/read.ts";
import { quoted } from "../../shell/words.ts";
import { missingFolders } from "../folders.ts";
import { fishQuoted } from "./scripts.ts";

/** A shell whose start-up can be given the shims. */
export interface Shell {
  readonly name: "bash" | "zsh" | "fish";
  /** The file of an interactive shell, and then that of a login shell, as which agents often run their commands. */
  readonly files: readonly [string, ...string[]];
  readonly line: string;
}

const MARK = "# hermes: install firewall; `hermes hook uninstall shell` removes this line";

export function initFolder(home: Home): string {
  return join(home.root, "shell");
}

/** Every shell that hermes knows, whether or not it is installed. */
export function shellsOf({ home, env }: UserContext): Shell[] {
  const posix = quoted(join(initFolder(home), "init.sh"));
  const fish = fishQuoted(join(initFolder(home), "init.fish"));
  // In a file that is read with `.`, bash would not show the user's own DEBUG trap.
  const line = `if [ -r ${posix} ]; then eval "$(command cat ${posix})"; fi ${MARK}`;
  const login = bashLoginFiles(home).find(existsSync) ?? join(home.user, ".profile");
  const zsh = zshFolder({ home, env });
  return [
    { name: "bash", files: [join(home.user, ".bashrc"), login], line },
    { name: "zsh", files: [join(zsh, ".zshrc"), join(zsh, ".zprofile")], line },
    {
      name: "fish",
      files: [join(env.XDG_CONFIG_HOME || join(home.user, ".config"), "fish/conf.d/hermes.fish")],
      line: `if test -r ${fish}; source ${fish}; end ${MARK}`,
    },
  ];
}

/** Where zsh looks for .zshrc. ZDOTDIR is mostly set in .zshenv, and often not exported, so then zsh is asked. */
function zshFolder({ home, env }: UserContext): string {
  const given = env.ZDOTDIR || home.user;
  const zsh = findProgram("zsh", env);
  const setsIt = (path: string): boolean => quietly(() => bytesOf(path))?.includes("ZDOTDIR") ?? false;
  if (!zsh || ![join(given, ".zshenv"), "/etc/zshenv", "/etc/zsh/zshenv"].some(setsIt)) return given;
  const argv = [zsh, "-c", 'print -rl -- "" "ZDOTDIR=${ZDOTDIR-}"'];
  const said = quietly(() => Bun.spawnSync(argv, { env, cwd: "/", timeout: 5000 }).stdout.toString());
  return /^ZDOTDIR=(\/.*)/m.exec(said ?? "")?.[1] ?? given;
}

/** bash reads only the first of these that exists. */
export function bashLoginFiles({ user }: Home): string[] {
  return [".bash_profile", ".bash_login", ".profile"].map((name) => join(user, name));
}

/** The shells that are installed, or have been used. */
export function shellsHere(where: UserContext): Shell[] {
  return shellsOf(where).filter(({ name, files }) => findProgram(name, where.env) || existsSync(files[0]));
}

/** A file with a character for each byte, so that any encoding is kept; null if there is none. */
function bytesOf(path: string): string | null {
  return existsSync(path) ? failingAs(Failure, path, () => readBytes(path, 16 * MIB).toString("latin1")) : null;
}

function save(path: string, bytes: string): void {
  writeAtomically(
    path,
    Buffer.from(bytes, "latin1"),
    (statSync(path, { throwIfNoEntry: false })?.mode ?? 0o644) & 0o777,
  );
}

function withoutLine(bytes: string): string {
  return bytes
    .split(/(?<=\n)/)
    .filter((line) => !line.includes(MARK))
    .join("");
}

export function hasLine(path: string): boolean {
  return quietly(() => bytesOf(path))?.includes(MARK) ?? false;
}

/** Adds a shell's line at the end of a file, in place of any other of hermes'. Returns whether the file changed. */
export function addLine(home: Home, path: string, { line }: Shell): Promise<boolean> {
  return withFileLock(path, lockFolder(home), () => {
    const before = bytesOf(path);
    const own = `${Buffer.from(line).toString("latin1")}\n`;
    if (before?.includes(own)) return false;
    const rest = withoutLine(before ?? "");
    const ended = rest.replace(/[^\n]$/, "$&\n");
    // A backslash at the very end would join the line to the last command.
    const after = `${ended}${ended.endsWith("\\\n") ? "\n" : ""}${own}`;
    const original = before?.includes(MARK) ? (originalOf(home, path, before) ?? rest) : before;
    rememberOriginal(home, path, original, after);
    noteEdit(home, path);
    save(path, after);
    return true;
  });
}

/** Gives a file back as it was, or if it has been edited since, takes out the line alone. Returns whether it had one. */
export function removeLine(home: Home, path: string): Promise<boolean> {
  return withFileLock(path, lockFolder(home), () => {
    const before = bytesOf(path);
    if (!before?.includes(MARK)) return false;
    const original = originalOf(home, path, before);
    if (original === null) rmSync(landingPath(path));
    else save(path, original ?? withoutLine(before));
    forgetOriginal(home, path);
    return true;
  });
}

const Edits = v.object({ v: v.optional(v.literal(1)), files: v.array(v.string()), folders: v.array(v.string()) });

function editsPath(home: Home): string {
  return join(initFolder(home), "edits.json");
}

/** The files that got a line, and the folders made for them. By now, ZDOTDIR or XDG_CONFIG_HOME may lead elsewhere. */
export function editsMade(home: Home): v.InferOutput<typeof Edits> {
  return jsonAs(Edits, readTextIfPresent(editsPath(home), MIB)) ?? { files: [], folders: [] };
}

function noteEdit(home: Home, path: string): void {
  const { files, folders } = editsMade(home);
  const edits = { files: [...new Set([...files, path])], folders: [...folders, ...missingFolders(landingPath(path))] };
  writeAtomically(editsPath(home), JSON.stringify({ v: 1, ...edits }), 0o600);
}
