import { basename, join } from "node:path";
import { pathsWrittenBy } from "../guards/command/context.ts";
import { isTable, parseJson, valueAt } from "../platform/data.ts";
import { quietly } from "../platform/errors.ts";
import { remembered } from "../platform/lazy.ts";
import { analyze } from "../shell/analyze.ts";
import type { CommandLine } from "../shell/text.ts";
import type { Invocation } from "../shell/types.ts";
import { textOf } from "./_files.ts";
import type { SandboxRequest } from "./types.ts";

/** Programs that only lead to the one that does the work. */
const INCIDENTAL = /^(?:|sh|bash|exec|command|env|cd|echo|set)$/;

const invocationsOf = remembered((request: SandboxRequest) => invocationsIn(request.argv, request));

function invocationsIn(line: CommandLine, { cwd, env, home }: SandboxRequest): readonly Invocation[] {
  return quietly(() => analyze(line, { cwd, env, homeOf: () => home.user }).invocations) ?? [];
}

/** The programs that the command names. It is read only if its text matches `mention`. */
export function callsOf(request: SandboxRequest, mention: RegExp): Invocation[] {
  if (!request.argv.some((word) => mention.test(word))) return [];
  return invocationsOf(request).filter(({ program }) => !INCIDENTAL.test(program));
}

/** Those of the files that the command's text writes to, or a package script that it names. Of programs nothing is known. */
export function writtenAmong(request: SandboxRequest, paths: readonly string[]): string[] {
  const mentions = (text: string): boolean => paths.some((path) => text.includes(basename(path)));
  const written = [
    ...(request.argv.some(mentions) ? invocationsOf(request) : []),
    ...scriptsOf(request).flatMap((script) => (mentions(script) ? invocationsIn(script, request) : [])),
  ].flatMap(pathsWrittenBy);
  return paths.filter((path) => written.includes(path));
}

/** The scripts of the package here that a package manager is given by name. */
function scriptsOf(request: SandboxRequest): string[] {
  const names = callsOf(request, /\b(?:p?npm|yarn|bun)\b/).flatMap(({ args }) => args);
  if (names.length === 0) return [];
  const scripts = quietly(() => valueAt(parseJson(textOf(join(request.cwd, "package.json"))), "scripts"));
  return names.map((name) => isTable(scripts) && scripts[name]).filter((script) => typeof script === "string");
}

/** The git commands in the command, each from its subcommand on, and whether it runs nothing else. */
export function gitCommandsOf(request: SandboxRequest): { commands: string[]; isAll: boolean } {
  const calls = callsOf(request, /\bgit\b/);
  const commands = calls.flatMap(({ program, args }) => {
    const at = args.findIndex((word, index) => !word.startsWith("-") && !/^-[Cc]$/.test(args[index - 1] ?? ""));
    return program === "git" ? args.slice(at).join(" ") : [];
  });
  return { commands, isAll: commands.length === calls.length };
}
