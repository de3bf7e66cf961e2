// The folder that core.hooksPath names while the global hook is on.
import { existsSync, mkdirSync, renameSync, rmdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../../config/home.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { Failure, quietly } from "../../platform/errors.ts";
import { statOf } from "../../platform/paths.ts";
import { MIB, readTextIfPresent } from "../../platform/read.ts";
import { configValue } from "./_global-config.ts";
import {
  ALL_HOOKS,
  INCLUDED_FILE,
  OWN_HOOKS_FILE,
  SCRIPT_HEADER,
  type ScriptFacts,
  scriptFor,
} from "./_global-scripts.ts";
import { scriptAt } from "./_script.ts";

const VERSION = 1;

export function globalFolder(home: Home): string {
  return join(home.root, "git-hooks");
}

/** Whether a hooks folder is the global one, of this Hermes home or another. */
export function isGlobalFolder(folder: string): boolean {
  return existsSync(join(folder, INCLUDED_FILE));
}

function textAt(path: string): string | undefined {
  return quietly(() => readTextIfPresent(path, MIB));
}

/** What the folder was installed with. Throws if a later release made it. */
export function recordIn(folder: string): { executable: string | undefined; config: string | undefined } {
  const path = join(folder, INCLUDED_FILE);
  const text = textAt(path) ?? "";
  const noted = (name: string): string | undefined =>
    quietly(() => String(JSON.parse(new RegExp(`^# ${name}: (.*)`, "m").exec(text)?.[1] ?? "")));
  if (Number(noted("version")) > VERSION) throw new Failure(`${path} is from a newer hermes; upgrade this one`);
  return { executable: noted("executable"), config: noted("config") };
}

function includedText({ executable, config, folder }: ScriptFacts): string {
  const notes = Object.entries({ version: VERSION, executable, config });
  const comments = notes.map(([name, value]) => `# ${name}: ${JSON.stringify(value)}\n`).join("");
  return `${comments}[core]\n\thooksPath = ${configValue(folder)}\n`;
}

function isOurs(path: string): boolean {
  return scriptAt(path).startsWith(SCRIPT_HEADER);
}

function isExecutable(path: string): boolean {
  return ((statOf(path)?.mode ?? 0) & 0o100) !== 0;
}

/** The hooks that are missing or switched off, or that another program has replaced. */
export function damagedHooks(folder: string): string[] {
  return ALL_HOOKS.filter((hook) => !isOurs(join(folder, hook)) || !isExecutable(join(folder, hook)));
}

/** Writes whatever is missing or differs. A hook that another program wrote is set aside, where git does not run it. */
export function fillFolder(facts: ScriptFacts): { changed: boolean; setAside: string[] } {
  const setAside: string[] = [];
  let changed = false;
  for (const hook of ALL_HOOKS) {
    const path = join(facts.folder, hook);
    const script = scriptFor(hook, facts);
    if (statOf(path) && !isOurs(path)) {
      const aside = `${path}.replaced-${Date.now()}`;
      renameSync(path, aside);
      setAside.push(aside);
    }
    if (textAt(path) !== script || !isExecutable(path)) {
      // Read-only, for the installers that would write one repository's hook over it.
      writeAtomically(path, script, 0o555);
      changed = true;
    }
    // lefthook renames a hook to this before it writes its own. It cannot if that is a folder, even by force or as root.
    if (!statOf(`${path}.old`)) mkdirSync(`${path}.old`);
  }
  const configs = { [OWN_HOOKS_FILE]: "[core]\n\thooksPath = .git/hooks\n", [INCLUDED_FILE]: includedText(facts) };
  const stale = Object.entries(configs).filter(([name, text]) => textAt(join(facts.folder, name)) !== text);
  for (const [name, text] of stale) writeAtomically(join(facts.folder, name), text, 0o444);
  return { changed: changed || stale.length > 0, setAside };
}

/** Tells the frequent hooks that these config files, as they are now, name no other hooks folder. */
export function markAsCurrent({ folder, plainConfigs = [] }: ScriptFacts): void {
  const included = join(folder, INCLUDED_FILE);
  const changedAt = (path: string): number => quietly(() => statSync(path).mtimeMs) ?? 0;
  const latest = Math.max(0, ...plainConfigs.map(changedAt));
  if (latest >= changedAt(included)) utimesSync(included, new Date(), new Date(Math.ceil(latest) + 1));
}

/** Removes hermes' files, and the folder unless something else is in it. Returns whether there were any. */
export function emptyFolder(folder: string): boolean {
  const hooks = ALL_HOOKS.map((hook) => join(folder, hook));
  const files = [join(folder, INCLUDED_FILE), join(folder, OWN_HOOKS_FILE), ...hooks.filter(isOurs)].filter(existsSync);
  for (const path of files) rmSync(path);
  for (const path of [...hooks.map((hook) => `${hook}.old`), folder]) quietly(() => rmdirSync(path));
  return files.length > 0;
}
