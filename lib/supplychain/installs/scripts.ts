// The packages that a file's commands install or run by name, read as the guard reads a command line.

import { analyze } from "../../shell/analyze.ts";
import { commandText } from "../../shell/text.ts";
import { type Invocation, UNKNOWN } from "../../shell/types.ts";
import { quoted } from "../../shell/words.ts";
import { packageId } from "../ecosystems/table.ts";
import type { Entry, Listing, Script } from "../inventory/types.ts";
import { type InstallPlan, plansOf } from "./plan.ts";
import { mayInstall } from "./programs.ts";
import type { RequestedPackage } from "./types.ts";

/** The commands run elsewhere, so nothing on this machine says anything about them. */
const NOWHERE = { cwd: UNKNOWN, env: {}, homeOf: (): string => UNKNOWN };

/** A listing with what its scripts install. */
export function withInstalls(listing: Listing, scripts: readonly Script[], text: string): Listing {
  // Whether the project's own npm packages get installed.
  const hasModules = /\b(?:(?:npm|pnpm|yarn|bun) (?:ci|install|i)|yarn)(?: +-\S+)*[ \t]*(?:$|[&;\\"'])/m.test(text);
  const read = scripts.map((script) => ({ script, ...callsOf(script) }));
  const found = read.flatMap(({ script, calls }, index) => {
    const requests = plansOf(calls).flatMap((plan) => plan.requests.filter((each) => counts(each, plan, hasModules)));
    return [...new Map(requests.map((request) => [packageId(request), request]))].map(
      ([id, { ecosystem, name, version, origin }]) => ({
        script,
        entry: { ecosystem, name, version, origin, key: `${index} ${id}` },
      }),
    );
  });
  const unparsed = read.filter(({ isWhole }) => !isWhole).slice(0, 5);
  return {
    ...listing,
    entries: [...listing.entries, ...found.map(({ entry }) => entry)],
    unread: [
      ...(listing.unread ?? []),
      ...unparsed.map(({ script }) => `the command at line ${script.span()[0]}, which cannot be parsed`),
    ],
    lines: () => {
      const lines = text.split("\n");
      const own = found.map(({ script, entry }) => [entry.key, lineOf(entry, script, lines)] as const);
      return new Map([...listing.lines(), ...own]);
    },
  };
}

function callsOf({ command, variables }: Script): { calls: readonly Invocation[]; isWhole: boolean } {
  const exports = [...variables].map(([name, value]) => `export ${name}=${quoted(value)}\n`).join("");
  const text = commandText(command);
  const { invocations, error } = analyze(exports + text, NOWHERE);
  if (!error) return { calls: invocations, isWhole: true };
  // In PowerShell or a template, the lines that install mostly read as a shell's all the same.
  const lines = error.kind === "malformed" ? text.replace(/[\\`^]\n/g, " ").split("\n") : [text];
  const parts = lines.filter(mayInstall).map((line) => analyze(exports + line, NOWHERE));
  return {
    calls: [...invocations, ...parts.flatMap((part) => part.invocations)],
    isWhole: parts.every((part) => !part.error),
  };
}

/** Leaves out what may only be an option's value, and `npx tsc` where that is the project's own TypeScript. */
function counts({ version, range, isDoubtful }: RequestedPackage, plan: InstallPlan, hasModules: boolean): boolean {
  if (version !== null) return true;
  const meansToFetch = range !== "" || plan.call.args.some((arg) => arg === "-y" || arg === "--yes");
  return !isDoubtful && (meansToFetch || !plan.prefersLocal || !hasModules);
}

/** The script's line that has the package with its version, or else its name, or else the first. */
function lineOf({ name, version }: Entry, script: Script, lines: readonly string[]): number {
  const [first, last] = script.span();
  const own = lines.slice(first - 1, last).map((line) => line.replace(/(?:^|\s)#.*/, ""));
  const word = new RegExp(String.raw`(?<![\w./-])${RegExp.escape(name)}(?![\w/-])`, "i");
  const exact = own.findIndex((line) => line.includes(version ?? "") && word.test(line));
  return first + Math.max(0, exact < 0 ? own.findIndex((line) => word.test(line)) : exact);
}
