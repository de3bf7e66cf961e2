// hermes' entries in an agent's settings: their command, where they are, and the edits that add or remove them.

import { basename } from "node:path";
import * as v from "valibot";
import { findHome } from "../../config/home.ts";
import { check, isTable, type Table, TableSchema, valueAt } from "../../platform/data.ts";
import { quoted } from "../../shell/words.ts";
import { type HookSite, hookCommand, OR_REFUSE } from "../target.ts";
import { type Agent, type Registration, TIMEOUT_SECONDS } from "./agent.ts";

/** Sets the value at a path, or removes it if that is undefined. An index past a list's end appends. */
export interface Edit {
  readonly path: readonly (string | number)[];
  readonly value: unknown;
}

export interface FoundEntry {
  readonly entry: Table;
  readonly command: string;
  readonly matcher: unknown;
  readonly position: readonly number[];
  readonly path: Edit["path"];
  /** The path to remove with the entry: its own, or its group's if that holds nothing else. */
  readonly extent: Edit["path"];
}

/** The list of hooks for an event. Throws a FormatError if something else is in its place. */
function listFor(settings: Table, event: string): unknown[] {
  const hooks = check(v.nullish(TableSchema), settings.hooks, "hooks");
  return check(v.nullish(v.array(v.unknown())), hooks?.[event], `hooks.${event}`) ?? [];
}

export function entriesIn(settings: Table, agent: Agent, { event }: Registration): FoundEntry[] {
  const { isGrouped, commandKey } = agent.layout;
  return listFor(settings, event).flatMap((item, index) => {
    const members = isGrouped ? valueAt(item, "hooks") : [item];
    return (Array.isArray(members) ? members : []).flatMap((entry: unknown, inner, all) => {
      const command = valueAt(entry, commandKey);
      if (!isTable(entry) || !isOwnCommand(command, agent)) return [];
      const outer = ["hooks", event, index];
      const path = isGrouped ? [...outer, "hooks", inner] : outer;
      const position = isGrouped ? [index, inner] : [index];
      return {
        entry,
        command,
        matcher: valueAt(item, "matcher"),
        position,
        path,
        extent: all.length > 1 ? path : outer,
      };
    });
  });
}

export function hasEntries(settings: Table, agent: Agent): boolean {
  return agent.layout.registrations.some((each) => entriesIn(settings, agent, each).length > 0);
}

/** The next edit towards an installed hook; none once it is there. A matcher or a timeout that was changed stays. */
export function nextToInstall(settings: Table, agent: Agent, command: string): Edit | undefined {
  const { registrations, isGrouped, commandKey, options, timeout, skipsIfChanged, header = {} } = agent.layout;
  const missing = Object.keys(header).find((key) => settings[key] === undefined);
  if (missing) return { path: [missing], value: header[missing] };
  const required: Table = { ...options, [commandKey]: command };
  const kept = skipsIfChanged ? command.replace(` ${OR_REFUSE.map(quoted).join(" ")}`, "") : command;
  for (const { event, matcher } of registrations) {
    const found = entriesIn(settings, agent, { event });
    for (const { entry, path } of found) {
      const stale = Object.keys(required).find((key) => entry[key] !== required[key] && entry[key] !== kept);
      if (stale) return { path: [...path, stale], value: required[stale] };
    }
    if (found.length > 0) continue;
    const entry = { ...required, [timeout.key]: TIMEOUT_SECONDS * timeout.perSecond };
    const item = { ...(matcher ? { matcher } : {}), ...(isGrouped ? { hooks: [entry] } : entry) };
    const list = listFor(settings, event);
    if (!isTable(settings.hooks)) return { path: ["hooks"], value: { [event]: [item] } };
    return Array.isArray(settings.hooks[event])
      ? { path: ["hooks", event, list.length], value: item }
      : { path: ["hooks", event], value: [item] };
  }
  return undefined;
}

/** The next removal; none once no entry is left. A list or a section goes with its last entry. */
export function nextToUninstall(settings: Table, agent: Agent): Edit | undefined {
  for (const { event } of agent.layout.registrations) {
    const [found] = entriesIn(settings, agent, { event });
    if (!found) continue;
    const emptiesList = found.extent.length === 3 && listFor(settings, event).length === 1;
    if (!emptiesList) return { path: found.extent, value: undefined };
    const isOnlyEvent = isTable(settings.hooks) && Object.keys(settings.hooks).length === 1;
    return { path: isOnlyEvent ? ["hooks"] : ["hooks", event], value: undefined };
  }
  return undefined;
}

/** A copy of `data` with the edit made. */
export function edited(data: unknown, { path: [step, ...rest], value }: Edit): unknown {
  if (step === undefined) return value;
  if (typeof step === "number") {
    const items: unknown[] = Array.isArray(data) ? data : [];
    const item = edited(items[step], { path: rest, value });
    return items.toSpliced(step, 1, ...(item === undefined ? [] : [item]));
  }
  const table = { ...(isTable(data) ? data : {}), [step]: edited(valueAt(data, step), { path: rest, value }) };
  if (table[step] === undefined) delete table[step];
  return table;
}

/** The command that an agent is to run. It names a profile that only `--profile` chose, as no variable will. */
export function commandFor({ name, layout }: Agent, { executable, home, env, cwd }: HookSite): string {
  const profile = home.profile === home.root ? "default" : basename(home.profile);
  const flags = findHome(env, cwd).profile === home.profile ? [] : ["--profile", profile];
  return hookCommand(...(layout.failsOpen ? OR_REFUSE : []), executable, "hook", "run", name, ...flags);
}

/** What may stand before the binary in a command that hermes wrote. */
const STARTERS: readonly (readonly string[])[] = [OR_REFUSE, []];
const PROFILE_FLAG = / --profile [\w-]+$/;
const ONE_WORD = /^(?:[\w@%+=:,./~-]|'[^']*'|\\')+$/;
const OWN_NAME = /(?:^|\/)hermes(?:-guard)?'?$/;

/** Whether a command is one that hermes wrote, from any path and under any name, or the plain one that a person would. */
function isOwnCommand(command: unknown, { name }: Agent): command is string {
  const tail = ` hook run ${name}`;
  const bare = typeof command === "string" && command.length < 10_000 ? command.replace(PROFILE_FLAG, "") : "";
  if (!bare.endsWith(tail)) return false;
  const start = bare.slice(0, -tail.length);
  const launcher = STARTERS.map((words) => `${hookCommand(...words)} `).find((each) => start.startsWith(each));
  return launcher ? ONE_WORD.test(start.slice(launcher.length)) : ONE_WORD.test(start) && OWN_NAME.test(start);
}

/** Whether a command starts this very binary, and nothing else. */
export function startsThisBinary(command: string, { name }: Agent, { executable }: HookSite): boolean {
  const bare = command.replace(PROFILE_FLAG, "");
  return STARTERS.some((words) => bare === hookCommand(...words, executable, "hook", "run", name));
}
