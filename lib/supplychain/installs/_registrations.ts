// `claude mcp add NAME -- npx server` starts nothing, so the shell analysis does not follow it, and no command rule
// sees the server's command. Its packages will be fetched all the same, when nobody is there to check them.

import * as v from "valibot";
import { isTable } from "../../platform/data.ts";
import { analyze } from "../../shell/analyze.ts";
import { launcherOf } from "../../shell/launchers/table.ts";
import type { CommandLine } from "../../shell/text.ts";
import { commandText } from "../../shell/text.ts";
import type { Invocation } from "../../shell/types.ts";
import { UNKNOWN } from "../../shell/types.ts";
import { programName } from "../../shell/words.ts";
import { managerNameOf } from "./programs.ts";

const Words = v.array(v.string());
const Server = v.object({ command: v.union([v.string(), Words]), args: v.optional(Words, []) });
const Json = v.pipe(v.string(), v.parseJson());

/** The hosts' own options, which some take in the middle of the server's command. */
const HOST_VALUE = /^(?:-[set]|--(?:scope|env|transport|timeout|description))$/;
const HOST_SWITCH = /^--(?:command|args|trust|(?:scope|env|transport)=.*)$/;
const MAX_COMMANDS = 16;

/** The calls that would start the server which a call registers. */
export function registeredCalls({ args, cwd, isRemote }: Invocation): Invocation[] {
  const described = args.flatMap((arg) => serversIn(v.safeParse(Json, arg.replace(/^--[\w-]+=/, "")).output));
  return [withoutHostOptions(args), ...described]
    .flatMap(commandsIn)
    .slice(0, MAX_COMMANDS)
    .flatMap((line) => analyze(line, { cwd, env: {}, homeOf: () => UNKNOWN }).invocations)
    .map((call) => ({ ...call, isRemote: isRemote || call.isRemote }));
}

/** The arguments of each server in some JSON, which may hold them by name under a key such as `mcpServers`. */
function serversIn(data: unknown, depth = 2): string[][] {
  const server = v.safeParse(Server, data);
  if (server.success) return [[server.output.command, server.output.args].flat()];
  return isTable(data) && depth > 0 ? Object.values(data).flatMap((each) => serversIn(each, depth - 1)) : [];
}

function withoutHostOptions(args: readonly string[]): string[] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const own = args
    .slice(0, end)
    .filter((arg, at) => !HOST_SWITCH.test(arg) && !HOST_VALUE.test(arg) && !HOST_VALUE.test(args[at - 1] ?? ""));
  return [...own.map((arg) => arg.replace(/^--(?:command|args)=/, "")), ...args.slice(end + 1)];
}

/** Each place where a command may start. Hosts differ in what comes before it, and a server may have a manager's name. */
function commandsIn(words: readonly string[]): CommandLine[] {
  const starts = words.flatMap((word, at) => (isScript(word) || isStarter(word) ? [at] : []));
  return starts.slice(0, MAX_COMMANDS).flatMap((at): CommandLine[] => {
    const [word = "", ...rest] = words.slice(at);
    const asScript = isScript(word) ? [`${word} ${commandText(rest)}`] : [];
    return isStarter(word) && rest.length > 0 ? [[word, ...rest], ...asScript] : asScript;
  });
}

function isScript(word: string): boolean {
  return /^[^{].*\s/s.test(word);
}

function isStarter(word: string): boolean {
  const program = programName(word);
  return managerNameOf({ program }) !== undefined || launcherOf(program) !== undefined;
}
