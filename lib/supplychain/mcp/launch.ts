import { dirname } from "node:path";
import { type CommandFinding, CommandGuard, type Inspection } from "../../guards/command/guard.ts";
import { PathGuard } from "../../guards/path/guard.ts";
import { type CommandLine, commandText } from "../../shell/text.ts";
import type { Invocation } from "../../shell/types.ts";
import { type InstallPlan, plansOf } from "../installs/plan.ts";
import { relayedCalls } from "./_relays.ts";
import type { Server } from "./config.ts";
import { withDefaults } from "./variables.ts";

/** What starting a server would do. Nothing is started to find out. */
export interface ServerLaunch {
  readonly server: Server;
  readonly calls: readonly Invocation[];
  /** What the command guard has against it. */
  readonly findings: readonly CommandFinding[];
  readonly plans: readonly InstallPlan[];
  /** Whether it has a script that cannot be parsed, so that there may be more calls. */
  readonly isUnparsed: boolean;
}

export type PathGuardOptions = ConstructorParameters<typeof PathGuard>[0];

/** A command guard with an empty environment, since a host starts its servers with another than ours. */
export function guardFor(host: PathGuardOptions): CommandGuard {
  return new CommandGuard({ home: host.home, env: {}, paths: new PathGuard(host) });
}

export function launchOf(server: Server, guard: CommandGuard, cwd: string = dirname(server.path)): ServerLaunch {
  const inspect = (line: CommandLine): Inspection => guard.inspect(line, cwd);
  const inspections = [...readingsOf(server).map(inspect), ...asScript(server, inspect)];
  const direct = inspections.flatMap(({ invocations }) => invocations);
  const calls = [...direct, ...relayedCalls(direct, inspect)];
  const findings = inspections.flatMap((each) => each.findings);
  const isUnparsed = findings.some(isParseFailure);
  const plans = plansOf([...new Map(calls.map((call) => [identityOf(call), call])).values()]);
  return { server, calls, findings, plans, isUnparsed };
}

function isParseFailure({ rule }: CommandFinding): boolean {
  return rule === "text.malformed" || rule === "text.limit";
}

/** A key that is equal for the same call, whichever reading found it. */
function identityOf({ program, args, cwd, isRemote }: Invocation): string {
  return JSON.stringify([program, args, cwd, isRemote]);
}

/** Every command line that an entry may stand for, since hosts differ in what they make of it. */
function readingsOf({ argv, env }: Server): CommandLine[] {
  const [command = ""] = argv;
  if (command === "") return [];
  // `env` shows the analysis what the variables hold, for a script that is kept in one.
  const assignments = Object.entries(env).flatMap(([name, value]) => (/^\w+$/.test(name) ? [`${name}=${value}`] : []));
  const prefix = assignments.length > 0 && !command.includes("=") ? ["env", ...assignments] : [];
  const hasDefaults = argv.some((word) => withDefaults(word) !== word);
  return [argv, ...(hasDefaults ? [argv.map(withDefaults)] : [])].map((words) => [...prefix, ...words]);
}

const PATH_START = /^(?:[a-z]:[\\/]|[.~]?[\\/]|\$\{[^{}]*\}[\\/])/i;

/** Inspects `command` as shell text, as some hosts run it. A path with spaces, brackets or `'` is no broken script. */
function asScript({ argv: [command = "", ...args] }: Server, inspect: (line: CommandLine) => Inspection): Inspection[] {
  if (!/\s/.test(command)) return [];
  const inspection = inspect(["sh", "-c", `${command} ${commandText(args)}`]);
  return PATH_START.test(command) && inspection.findings.some(({ rule }) => rule === "text.malformed")
    ? []
    : [inspection];
}
