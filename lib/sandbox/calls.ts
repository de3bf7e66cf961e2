import { basename } from "node:path";
import { pathsWrittenBy } from "../guards/command/context.ts";
import { remembered } from "../platform/lazy.ts";
import { analyze } from "../shell/analyze.ts";
import type { Invocation } from "../shell/types.ts";
import type { SandboxRequest } from "./types.ts";

/** Programs that only lead to the one that does the work. */
const INCIDENTAL = /^(?:|sh|bash|exec|command|env|cd|echo|set)$/;

const invocationsOf = remembered(
  ({ argv, cwd, env, home }: SandboxRequest) => analyze(argv, { cwd, env, homeOf: () => home.user }).invocations,
);

/** The programs that the command names. It is read only if its text matches `mention`. */
export function callsOf(request: SandboxRequest, mention: RegExp): Invocation[] {
  if (!request.argv.some((word) => mention.test(word))) return [];
  return invocationsOf(request).filter(({ program }) => !INCIDENTAL.test(program));
}

/** Those of the files that the command's own text writes to. What its programs write by themselves cannot be told. */
export function writtenAmong(request: SandboxRequest, paths: readonly string[]): string[] {
  if (!paths.some((path) => request.argv.some((word) => word.includes(basename(path))))) return [];
  const written = invocationsOf(request).flatMap(pathsWrittenBy);
  return paths.filter((path) => written.includes(path));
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
