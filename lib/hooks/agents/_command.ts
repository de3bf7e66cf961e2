// The command that an agent's settings hold, and how to know it again.
import { basename } from "node:path";
import { findHome } from "../../config/home.ts";
import { type HookSite, hookCommand } from "../target.ts";
import type { Agent } from "./agent.ts";

/** The command that an agent is to run. It names a profile that only `--profile` chose, as no variable will. */
export function commandFor({ name }: Agent, { executable, home, env, cwd }: HookSite): string {
  const profile = home.profile === home.root ? "default" : basename(home.profile);
  const flags = findHome(env, cwd).profile === home.profile ? [] : ["--profile", profile];
  return hookCommand(executable, "hook", "run", name, ...flags);
}

const PROFILE_FLAG = / --profile [\w-]+$/;
const ONE_WORD = /^(?:[\w@%+=:,./~-]|'[^']*'|\\')+$/;
const OWN_NAME = /(?:^|\/)hermes(?:-guard)?'?$/;

/** Whether a command is one that hermes wrote, from any path and under any name, or the plain one that a person would. */
export function isOwnCommand(command: unknown, { name }: Agent): command is string {
  const tail = ` hook run ${name}`;
  const bare = typeof command === "string" && command.length < 10_000 ? command.replace(PROFILE_FLAG, "") : "";
  if (!bare.endsWith(tail)) return false;
  const start = bare.slice(0, -tail.length);
  const launcher = hookCommand("_").slice(0, -1);
  return start.startsWith(launcher)
    ? ONE_WORD.test(start.slice(launcher.length))
    : ONE_WORD.test(start) && OWN_NAME.test(start);
}

/** Whether a command starts this very binary, and nothing else. */
export function startsThisBinary(command: string, { name }: Agent, { executable }: HookSite): boolean {
  return command.replace(PROFILE_FLAG, "") === hookCommand(executable, "hook", "run", name);
}
