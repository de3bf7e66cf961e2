import { dirname } from "node:path";
import { type CommandFinding, CommandGuard, PathGuard } from "../../guards/mod.ts";
import { type CommandLine, commandText, type Invocation } from "../../shell/mod.ts";
import { type Plan, plansOf } from "../installs/mod.ts";
import type { Server } from "./config.ts";
import { filled } from "./variables.ts";

/** What starting a server would do. Nothing is started to find out. */
export interface Launch {
  readonly server: Server;
  readonly calls: readonly Invocation[];
  /** What the command guard has against it. */
  readonly findings: readonly CommandFinding[];
  readonly plans: readonly Plan[];
}

export type Host = ConstructorParameters<typeof PathGuard>[0];

/** A host starts its servers with another environment than ours, so ours says nothing about them. */
export function guardFor(host: Host): CommandGuard {
  return new CommandGuard({ home: host.home, env: {}, paths: new PathGuard(host) });
}

export function launchOf(server: Server, guard: CommandGuard, cwd: string = dirname(server.path)): Launch {
  const inspections = readingsOf(server).map((line) => guard.inspect(line, cwd));
  const calls = inspections.flatMap(({ invocations }) => invocations);
  return { server, calls, findings: inspections.flatMap(({ findings }) => findings), plans: plansOf(calls) };
}

/** Hosts differ in what they make of an entry, so every way of reading it counts. */
function readingsOf({ argv, env }: Server): CommandLine[] {
  const [command = "", ...args] = argv;
  if (command === "") return [];
  const withDefaults = argv.map((word) => filled(word, (_, fallback) => fallback));
  // `env` shows the analysis what the variables hold, for a script that is kept in one.
  const assignments = Object.entries(env).flatMap(([name, value]) => (/^\w+$/.test(name) ? [`${name}=${value}`] : []));
  const isScript = /\s/.test(command.trim()) && !/^(?:[a-z]:[\\/]|\/)[\w .()\\/-]*[\\/][\w.-]+$/i.test(command);
  return [
    assignments.length > 0 && !command.includes("=") ? ["env", ...assignments, ...argv] : argv,
    ...(commandText(withDefaults) === commandText(argv) ? [] : [withDefaults]),
    ...(isScript ? [["sh", "-c", `${command} ${commandText(args)}`]] : []),
  ];
}
