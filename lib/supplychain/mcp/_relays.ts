// Servers are often started through a proxy or a script that loads secrets: `mcp-proxy --port 80 npx -y server`.
// There is no list of such programs, so the runner is looked for in the arguments of any program.
import type { Inspection } from "../../guards/command/guard.ts";
import type { CommandLine } from "../../shell/text.ts";
import type { Invocation } from "../../shell/types.ts";
import { programName } from "../../shell/words.ts";
import { plansOf } from "../installs/plan.ts";

const RUNNER = /^(?:npx|npm|pnpm|pnpx|yarn|bun|bunx|deno|uv|uvx|pipx)$/;
const ONLY_MENTIONS = /^(?:echo|printf|which|where|command|type|hash|test|\[|grep|pgrep|pkill)$/;
const CONTAINERS = /^(?:docker|podman|nerdctl|kubectl)$/;
const MAX_RELAYS = 4;

/** The package managers that these calls hand on to a program which the analysis cannot see into. */
export function relayedCalls(
  calls: readonly Invocation[],
  inspect: (line: CommandLine) => Inspection,
  relaysLeft: number = MAX_RELAYS,
): Invocation[] {
  const launchers = new Set(calls.map(({ launcher }) => launcher));
  const opaque = calls.filter((call) => !launchers.has(call) && !ONLY_MENTIONS.test(call.program));
  return opaque.flatMap((carrier) => {
    const line = relaysLeft > 0 ? handedOn(carrier.args) : undefined;
    const found = line === undefined ? [] : inspect(line).invocations;
    const isRemote = carrier.isRemote || CONTAINERS.test(carrier.program);
    return [...found.filter(namesPackage), ...relayedCalls(found, inspect, relaysLeft - 1)].map((call) => ({
      ...call,
      launcher: carrier,
      isRemote: isRemote || call.isRemote,
    }));
  });
}

/** Whether a call names a package to fetch. The `yarn` of `--package-manager yarn` starts nothing. */
function namesPackage(call: Invocation): boolean {
  return plansOf([call]).some(({ requests, isUnresolved }) => requests.length > 0 || isUnresolved);
}

/** The arguments from a runner's name on, or the one argument that is a runner's whole command. */
function handedOn(args: readonly string[]): CommandLine | undefined {
  for (const [at, arg] of args.entries()) {
    const text = arg.replace(/^--[\w-]+=/, "");
    // A folder may be called npm, but hardly npx.
    const name = /[\\/]/.test(text) && !programName(text).endsWith("x") ? "" : programName(text);
    if (RUNNER.test(name)) return [text, ...args.slice(at + 1)];
    if (RUNNER.test(programName(/^(\S+)\s/.exec(text)?.[1] ?? ""))) return text;
  }
  return undefined;
}
