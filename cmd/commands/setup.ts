import { Failure, UsageError } from "../../lib/platform/errors.ts";
import { wrapped } from "../../lib/platform/prose.ts";
import type { Palette } from "../../lib/platform/terminal.ts";
import { palette, printable } from "../../lib/platform/terminal.ts";
import { Terminal } from "../../lib/platform/tty.ts";
import { redact } from "../../lib/redact/redact.ts";
import type { SetupSite } from "../../lib/setup/protection.ts";
import { stepsTaken } from "../../lib/setup/record.ts";
import type { StepResult } from "../../lib/setup/setup.ts";
import { protectionsFor, stepsToUndo, turnAllOff, turnAllOn } from "../../lib/setup/setup.ts";
import type { Command } from "../cli/command.ts";
import { defineCommand, EXIT } from "../cli/command.ts";
import type { Context } from "../cli/context.ts";
import { isCompiled } from "../cli/context.ts";
import { createProgress, print, STDOUT, wantsColour } from "../cli/output.ts";
import { setupSiteFor } from "../cli/setup-site.ts";

export const setup: Command = defineCommand({
  description:
    "Turn every protection on: the install firewall, the agents' hooks, the commit hook and the malware feed",
  flags: {
    yes: { alias: "y", description: "Do not ask" },
    "dry-run": { description: "Show what would change, and change nothing" },
    undo: { description: "Take back all that setup changed" },
  },
  examples: ["setup", "setup --dry-run", "setup --undo"],
  async run({ flags }, context) {
    const site = setupSiteFor(context);
    const colours = palette(wantsColour(STDOUT, context.env));
    if (flags.undo) return undo(site, flags["dry-run"] ?? false, colours);
    if (!isCompiled()) throw new Failure("setup needs the compiled binary; npm run build makes it");
    // A damaged record stops setup before it asks.
    stepsTaken(site.home);

    const plan = await Promise.all(
      protectionsFor(site).map(async ({ title, describe }) => [title, await describe(site)] as const),
    );
    print(`${colours.bold(`hermes ${flags["dry-run"] ? "would" : "will"} turn on:`)}\n${labelled(plan).join("\n")}`);
    print(`${context.program} setup --undo takes it all back.\n`);
    if (flags["dry-run"]) return EXIT.ok;
    if (!flags.yes && !(await isConfirmed())) throw new Failure("nothing was changed");

    const results = await shown(turnAllOn({ ...site, updateFeed: () => updateFeedFor(context) }), colours);
    const failed = results.filter(({ result }) => result === "failed").map(({ title }) => title);
    if (failed.length > 0)
      print(colours.red(`\nFailed: ${failed.join(", ")}. The rest is on. Fix the cause, and run setup again.`));
    printNotes(results, [`Run ${context.program} status to see it work.`], colours);
    return failed.length > 0 ? EXIT.failed : EXIT.ok;
  },
});

async function undo(site: SetupSite, isDryRun: boolean, colours: Palette): Promise<number> {
  const titles = stepsToUndo(site.home).map(({ protection }) => protection.title);
  if (titles.length === 0) print("setup has turned nothing on, so there is nothing to undo.");
  else if (isDryRun) print(`hermes would turn off: ${titles.join(", ")}.`);
  if (isDryRun) return EXIT.ok;
  const results = await shown(turnAllOff(site), colours);
  printNotes(results, [], colours);
  return results.some(({ result }) => result === "failed") ? EXIT.failed : EXIT.ok;
}

const ANSWER_MS = 600_000;

async function isConfirmed(): Promise<boolean> {
  using terminal = Terminal.open();
  if (!terminal)
    throw new UsageError("there is no terminal to ask on, so nothing was changed; --yes goes ahead without asking");
  const reply = await terminal.ask("Go ahead? [y/N] ", ANSWER_MS);
  return reply.ending === "line" && /^y(?:es)?$/i.test(reply.text.trim());
}

/** Brings the feed up to date. Returns false if it would have to be downloaded, and hermes is offline. */
async function updateFeedFor(context: Context): Promise<boolean> {
  const { OfflineError, runUpdate } = await import("../cli/feed-update.ts");
  const progress = createProgress(context.env);
  try {
    const { problems } = await runUpdate(context, { onProgress: progress.update }).finally(progress.clear);
    for (const { path, message } of problems.slice(0, 3)) context.messages.warn(`${path}: ${message}`);
    return true;
  } catch (error) {
    if (error instanceof OfflineError) return false;
    throw error;
  }
}

/** Prints each step as it ends, and returns them all. */
async function shown(steps: AsyncIterable<StepResult>, { green, red, yellow }: Palette): Promise<StepResult[]> {
  const results: StepResult[] = [];
  for await (const step of steps) {
    const { title, result, notes } = step;
    const paint = result === "failed" ? red : result === "skipped" ? yellow : green;
    print(`  ${paint(result.padEnd(10))}  ${title}`);
    if (result === "failed")
      print(notes.flatMap((note) => wrapped(printable(redact(note)), " ".repeat(14))).join("\n"));
    results.push(step);
  }
  return results;
}

function printNotes(results: readonly StepResult[], last: readonly string[], { bold }: Palette): void {
  const notes = [...new Set(results.flatMap(({ result, notes }) => (result === "failed" ? [] : notes))), ...last];
  if (notes.length > 0)
    print(`\n${bold("Left for you:")}\n${notes.flatMap((note) => wrapped(printable(note), "  - ")).join("\n")}`);
}

/** Each text beside its label, wrapped to stay in its column. */
function labelled(rows: readonly (readonly [label: string, text: string])[]): string[] {
  const width = Math.max(...rows.map(([label]) => label.length));
  return rows.flatMap(([label, text]) => wrapped(printable(text), `  ${label.padEnd(width)}  `));
}
