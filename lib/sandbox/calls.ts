import { analyze } from "../shell/analyze.ts";
import type { Invocation } from "../shell/types.ts";
import type { SandboxRequest } from "./types.ts";

/** Programs that only lead to the one that does the work. */
const INCIDENTAL = /^(?:|sh|bash|exec|command|env|cd|echo|set)$/;

/** The programs that the command names. It is read only if its text matches `mention`. */
export function callsOf({ argv, cwd, env, home }: SandboxRequest, mention: RegExp): Invocation[] {
  if (!argv.some((word) => mention.test(word))) return [];
  const { invocations } = analyze(argv, { cwd, env, homeOf: () => home.user });
  return invocations.filter(({ program }) => !INCIDENTAL.test(program));
}
