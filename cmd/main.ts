import { basename } from "node:path";
import { causeOf, ExecError, ExpectedError, UsageError } from "../lib/platform/errors.ts";
import { version } from "../package.json";
import { EXIT, RUNNER_EXIT } from "./cli/command.ts";
import { createContext } from "./cli/context.ts";
import { createMessages, isTerminal, print, STDERR, STDOUT, wantsColour, writeAll } from "./cli/output.ts";
import { callFor, type Parsed, parseInto } from "./cli/parse.ts";
import { HERMES } from "./commands/table.ts";

const env = { ...process.env };
const messages = createMessages(env);
const startedAs = basename(process.argv0, ".exe");
// It is written into advice and into completion scripts, so only a plain name will do.
const program = /^\w[\w.+-]*$/.test(startedAs) && startedAs !== "bun" ? startedAs : "hermes";

const isShim = process.argv[2] === "_shim";
const parsed: Parsed = { names: [], target: HERMES, flags: {}, operands: [] };

async function main(): Promise<number> {
  // A shim's arguments are not hermes' own, and `npm test` must not wait for anything.
  if (isShim) return (await import("./commands/shim/shim.ts")).runShim(process.argv.slice(3), env, messages);
  await parseInto(parsed, process.argv.slice(2));
  const { target, names, flags } = parsed;
  if (flags.version) {
    print(`hermes ${version}`);
    return EXIT.ok;
  }
  if (flags.help || "commands" in target) {
    const fd = flags.help ? STDOUT : STDERR;
    const { renderHelp } = await import("./cli/help.ts");
    writeAll(fd, `${await renderHelp(target, [program, ...names], wantsColour(fd, env))}\n`);
    return flags.help ? EXIT.ok : EXIT.misuse;
  }
  const call = callFor(target, parsed);
  const context = createContext({ env, program, messages }, flags);
  const remindsOfMalware = names[0] !== "doctor" && names[0] !== "completion" && !target.answerFailure;
  if (remindsOfMalware && isTerminal(STDERR)) await (await import("./cli/banner.ts")).showBanner(context);
  return target.run(call, context);
}

function exitCodeFor(error: unknown): number {
  const { target, operands } = parsed;
  const code = ("answerFailure" in target ? target.answerFailure?.(error, operands) : undefined) ?? report(error);
  if (error instanceof ExecError) return error.isMissing ? RUNNER_EXIT.notFound : RUNNER_EXIT.refused;
  return isShim || "runsProgram" in target ? RUNNER_EXIT.failed : code;
}

function report(error: unknown): number {
  if (error instanceof ExpectedError) {
    messages.error(error.message);
    return error instanceof UsageError ? EXIT.misuse : EXIT.failed;
  }
  messages.error(`internal error: ${causeOf(error)} (HERMES_DEBUG=1 shows where)`);
  if (env.HERMES_DEBUG) console.error(error);
  return EXIT.crashed;
}

// Bun's own handler would exit 1, which reads as a finding.
process.on("uncaughtException", (error) => process.exit(exitCodeFor(error)));
process.exit(await main().catch(exitCodeFor));
