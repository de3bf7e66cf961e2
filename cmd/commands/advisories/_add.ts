import { openSync } from "node:fs";
import { resolve } from "node:path";
import type * as v from "valibot";
import { check } from "../../../lib/platform/data.ts";
import { Failure, FormatError, failingAs, UsageError } from "../../../lib/platform/errors.ts";
import { displayPath } from "../../../lib/platform/paths.ts";
import { columns, counted, firstFew } from "../../../lib/platform/prose.ts";
import { decodeText, MIB, readChunks } from "../../../lib/platform/read.ts";
import { printableJson } from "../../../lib/platform/terminal.ts";
import { NO_VERSION, type PackageList, readList } from "../../../lib/supplychain/lists/read.ts";
import { ecosystemCalled } from "../../../lib/supplychain/lists/spelling.ts";
import { extentOf } from "../../../lib/supplychain/osv/affects.ts";
import { type Affected, GuidanceSchema, RecordId } from "../../../lib/supplychain/osv/record.ts";
import { type Added, addTeamAdvisory } from "../../../lib/supplychain/osv/team-store.ts";
import { ECOSYSTEMS } from "../../../lib/supplychain/package.ts";
import { type Command, defineCommand, EXIT, JSON_FLAG, notOneOf } from "../../cli/command.ts";
import type { Context } from "../../cli/context.ts";
import { isTerminal, print, printLines } from "../../cli/output.ts";

const MAX_BYTES = 16 * MIB;
/** A terminal drops, without a sign, what a line has beyond this. */
const TERMINAL_LINE_BYTES = process.platform === "linux" ? 4095 : 1023;

export const add: Command = defineCommand({
  description: "Turn a pasted or saved list of packages into a team advisory, which counts from the next run",
  operands: { FILE: "Lines such as NAME@VERSION, purls, CSV or a Markdown table; - reads stdin" },
  flags: {
    id: {
      valueHint: "ID",
      description: "The advisory to create or add to. Default: one made from the date and the list",
    },
    title: { valueHint: "TEXT", description: "What reports call it" },
    ecosystem: { valueHint: "NAME", description: "For the packages whose ecosystem the list does not state" },
    "all-versions": { description: "A name without a version means that every version is malicious" },
    step: { valueHint: "TEXT", repeats: true, description: "What to do about a finding, in place of the stock steps" },
    indicator: { valueHint: "FILE", repeats: true, description: "The name or path of a file that it leaves behind" },
    "dry-run": { description: "Print what was understood, and store nothing" },
    ...JSON_FLAG,
  },
  examples: [
    "advisories add list.csv --id ACME-2027-1 --ecosystem npm --title 'Hijacked demo releases'",
    "advisories add - --ecosystem PyPI --dry-run",
    "advisories add list.txt --id ACME-2027-1 --step 'Page the on-call' --indicator demo_init.js",
  ],
  async run({ flags, operands: [file = ""] }, context) {
    const { messages, now } = context;
    const ecosystem = flags.ecosystem === undefined ? undefined : ecosystemCalled(flags.ecosystem);
    if (flags.ecosystem !== undefined && !ecosystem) throw notOneOf("--ecosystem", flags.ecosystem, ECOSYSTEMS);
    const checked = <T>(flag: string, schema: v.GenericSchema<unknown, T>, value: unknown): T =>
      failingAs(UsageError, `--${flag}`, () => check(schema, value));
    const { remediation, indicators } = GuidanceSchema.entries;
    const guidance = {
      remediation: flags.step?.flatMap((step) => checked("step", remediation, [step])) ?? [],
      indicators:
        flags.indicator?.flatMap((path) => checked("indicator", indicators, [path.replace(/^\.\//, "")])) ?? [],
      ambiguous: [],
    };
    if (flags.id !== undefined) checked("id", RecordId, flags.id);

    const source = file === "-" ? "stdin" : file;
    const text = failingAs(UsageError, source, () => listText(file, context));
    const list = readList(text, { ecosystem, isEveryVersion: flags["all-versions"] });
    const { affected, skipped, unread, undecided } = list;
    const quote = (line: string): string => line.trim().slice(0, 100);
    for (const { line, text } of skipped)
      messages.info(`${source}:${line}: taken for a heading or comment: ${quote(text)}`);
    for (const { line, text, reason } of unread)
      messages.warn(`${source}:${line}: not understood: ${quote(text)} (${reason})`);
    if (unread.some(({ reason }) => reason === NO_VERSION))
      messages.info("With --all-versions, every name that has no version means all its versions.");
    if (undecided.length > 0) {
      const lines = firstFew(
        undecided.map(({ line, text }) => `line ${line} (${quote(text)})`),
        3,
      );
      throw new UsageError(
        `${source}: the ecosystem is not clear in ${lines}. Add --ecosystem with one of ${ECOSYSTEMS.join(", ")}. Nothing was stored.`,
      );
    }
    if (affected.length === 0 && unread.length > 0)
      throw new Failure(`${source}: no package was understood, so nothing was stored`);

    const digest = Bun.SHA256.hash(JSON.stringify([affected, guidance.indicators]), "hex").slice(0, 6);
    const id = flags.id ?? `TEAM-${now.toISOString().slice(0, 10)}-${digest}`;
    const isDryRun = flags["dry-run"] ?? false;
    const { settings } = await context.config();
    const title = flags.title?.trim() || undefined;
    const added = await addTeamAdvisory({ id, title, affected, guidance }, { ...context, settings }, isDryRun);
    const shown = { ...added, path: displayPath(added.path, context.cwd) };
    if (flags.json) print(addedJson(shown, list, isDryRun));
    else printLines([...understood(affected), outcomeLine(shown, isDryRun)]);
    if (unread.length === 0) return EXIT.ok;
    const mend = isDryRun ? "" : ` The others count now; fix the list and add it again with --id ${added.id}.`;
    throw new Failure(`${counted(unread.length, "line")} could not be understood.${mend}`);
  },
});

/** Reads the list. A pipe is welcome, as in `<(pbpaste)`. */
function listText(file: string, { cwd, messages }: Context): string {
  const isPasted = file === "-" && isTerminal(0);
  if (isPasted) messages.info("Paste the list, then press Ctrl-D on a line of its own.");
  const chunks: Buffer[] = [];
  let size = 0;
  for (const chunk of readChunks(file === "-" ? 0 : openSync(resolve(cwd, file), "r"))) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new FormatError(`larger than the limit of ${MAX_BYTES / MIB} MiB`);
    chunks.push(Buffer.from(chunk));
  }
  const text = decodeText(Buffer.concat(chunks));
  if (isPasted && text.split("\n").some((line) => Buffer.byteLength(line) >= TERMINAL_LINE_BYTES))
    throw new FormatError("the terminal has cut a long line short; save the list as a file, or pipe it in");
  if (/^\s*[[{]/.test(text) && /"affected"\s*:/.test(text))
    throw new FormatError("this is OSV JSON already; copy it into advisories/ in the Hermes home, named *.json");
  return text;
}

function understood(affected: readonly Affected[]): string[] {
  const rows = affected.map((entry) => [`  ${entry.package?.ecosystem}`, entry.package?.name ?? "", fullExtent(entry)]);
  return [`Understood ${counted(affected.length, "package")}`, ...columns(rows)];
}

/** All that an entry names. Reports stop after a few versions, but here each must be seen. */
function fullExtent(entry: Affected): string {
  return [
    ...entry.ranges.map((range) => extentOf([{ ...entry, versions: [], ranges: [range] }])),
    ...entry.versions,
  ].join(", ");
}

function outcomeLine({ id, path, outcome }: Added, isDryRun: boolean): string {
  if (outcome === "unchanged") return `${id} in ${path} has all this already.`;
  const what = outcome === "created" ? `as ${id}` : `beside what ${id} has`;
  return isDryRun
    ? `Would store this ${what} in ${path}. Nothing was changed.`
    : `Stored ${what} in ${path}. It counts from the next run.`;
}

function addedJson(added: Added, { affected, skipped, unread }: PackageList, isDryRun: boolean): string {
  const packages = affected.map((entry) => ({
    ...entry.package,
    versions: entry.versions,
    affected: fullExtent(entry),
  }));
  return printableJson({ schema: 1, ...added, dry_run: isDryRun, packages, skipped, unread }, 2);
}
