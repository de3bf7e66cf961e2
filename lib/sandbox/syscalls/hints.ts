import { callsOf } from "../calls.ts";
import type { SandboxRequest } from "../types.ts";
import type { LiftableCalls } from "./refused.ts";

/** The programs that do next to nothing without a group of calls. */
const NEEDS: readonly (readonly [LiftableCalls, RegExp])[] = [
  ["ptrace", /(?<![\w-])(?:gdb|lldb|[sl]trace|dlv|py-spy)(?![\w-])/],
  ["namespaces", /(?<![\w-])(?:bwrap|unshare|chromium|google-chrome)(?![\w-])/],
];

/** The flag for each refused group that one of the command's programs needs. */
export function hintsOnCalls(request: SandboxRequest): string[] {
  return NEEDS.flatMap(([group, programs]) => {
    const call = callsOf(request, programs).find(({ program }) => programs.test(program));
    if (!call || request.liftedCalls.includes(group)) return [];
    return `The sandbox refuses system calls that ${call.program} may need. To let them through, add --allow-calls ${group}`;
  });
}
