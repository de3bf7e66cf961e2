// The shims as a hook: `hook install|uninstall|test shell`.

import { existsSync, rmSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import type { HookChange, HookSite, HookTarget, HookTest } from "../../hooks/target.ts";
import { NotInstalled } from "../../hooks/target.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import type { Env } from "../../platform/env.ts";
import { causeOf, Failure, UsageError } from "../../platform/errors.ts";
import { findProgram, isShimFolder, SHIM_SCRIPT } from "../../platform/programs.ts";
import { MIB, readTextIfPresent } from "../../platform/read.ts";
import { removeEmptyFolders } from "../folders.ts";
import { fishInit, posixInit, SHIMMED, shimScript } from "./scripts.ts";
import { linkShims, shimFolder, shimsIn } from "./shims.ts";
import {
  addLine,
  bashLoginFiles,
  editsMade,
  hasLine,
  initFolder,
  removeLine,
  shellsHere,
  shellsOf,
} from "./startup-files.ts";

async function install(site: HookSite): Promise<HookChange> {
  const { home, env, executable } = site;
  const folder = shimFolder(home);
  if (site.isProject) throw new UsageError("the shims are yours, not a project's; leave out --project");
  if (process.platform === "win32") throw new Failure("there are no shims for Windows; run hermes in WSL");
  if (/[:\n]/.test(folder)) throw new Failure(`${folder} cannot be on PATH, because of the colon or line break in it`);
  const changes = [
    writeIfOther(join(folder, SHIM_SCRIPT), shimScript(executable, folder), 0o755),
    writeIfOther(join(initFolder(home), "init.sh"), posixInit(folder), 0o644),
    writeIfOther(join(initFolder(home), "init.fish"), fishInit(folder), 0o644),
    linkShims(folder, env),
  ];
  const failures: string[] = [];
  for (const shell of shellsHere(site)) {
    for (const path of shell.files) {
      try {
        changes.push(await addLine(home, path, shell));
      } catch (error) {
        // In a message the line would be wrapped, and break when pasted.
        const copy = join(initFolder(home), `line.${shell.name}`);
        writeIfOther(copy, `${shell.line}\n`, 0o644);
        failures.push(`${causeOf(error)}. Add the line in ${copy} to it yourself`);
      }
    }
  }
  if (failures.length > 0) throw new Failure(failures.join("; "));
  return { path: folder, changed: changes.includes(true), notes: isOnPath(folder, env) ? [] : [NEW_TERMINAL] };
}

const NEW_TERMINAL = "Open a new terminal: this one does not have the shims yet.";

function writeIfOther(path: string, text: string, mode: number): boolean {
  const isSame = readTextIfPresent(path, MIB) === text && (statSync(path).mode & 0o777) === mode;
  if (!isSame) writeAtomically(path, text, mode);
  return !isSame;
}

function isOnPath(folder: string, { PATH = "" }: Env): boolean {
  return PATH.split(delimiter).some((each) => isAbsolute(each) && resolve(each) === folder);
}

async function uninstall(site: HookSite): Promise<HookChange> {
  const { home, env } = site;
  const folder = shimFolder(home);
  let changed = existsSync(join(folder, SHIM_SCRIPT));
  const { files, folders } = editsMade(home);
  const notes: string[] = [];
  for (const path of new Set([...files, ...shellsOf(site).flatMap((shell) => shell.files), ...bashLoginFiles(home)])) {
    try {
      changed = (hasLine(path) && (await removeLine(home, path))) || changed;
    } catch (error) {
      notes.push(`${causeOf(error)}. hermes' line in it does nothing any more; take it out yourself.`);
    }
  }
  removeEmptyFolders(folders);
  for (const each of [folder, initFolder(home)]) rmSync(each, { recursive: true, force: true });
  if (changed && isOnPath(folder, env))
    notes.push("Open a new terminal, or run `hash -r`: this one may remember the shims.");
  return { path: folder, changed, notes };
}

async function test(site: HookSite): Promise<HookTest> {
  const { home, env, isQuick } = site;
  const folder = shimFolder(home);
  if (!existsSync(join(folder, SHIM_SCRIPT)))
    throw new NotInstalled(`there are no shims in ${folder}; hook install shell adds them`);
  const shells = shellsHere(site);
  const shims = shimsIn(folder);
  const unlined = shells.flatMap(({ files }) => files).filter((path) => !hasLine(path));
  const unshimmed = SHIMMED.filter((name) => !shims.includes(name) && findProgram(name, env));
  const isHere = isOnPath(folder, env);
  const shadowed = shims.flatMap((name) => {
    const first = isHere ? Bun.which(name, { PATH: env.PATH }) : null;
    return first && !isShimFolder(dirname(first)) ? [`${first} comes before the shim on PATH, and shadows it.`] : [];
  });
  const { tryShim, tryShell } = await import("./_trials.ts");
  const trials = await Promise.all([
    tryShim(folder, isQuick),
    ...(isQuick ? [] : shells.map((shell) => tryShell(shell, folder, site))),
  ]);
  return {
    path: folder,
    trials: trials.flat(),
    obstacles: [
      ...shadowed.slice(0, 1),
      ...unlined.map((path) => `${path} lacks hermes' line.`),
      ...(unshimmed.length > 0 ? [`There is no shim for ${unshimmed.join(", ")}.`] : []),
    ],
    notes: isHere ? [] : [NEW_TERMINAL],
  };
}

export const SHELL_TARGET: HookTarget = { install, uninstall, test };
