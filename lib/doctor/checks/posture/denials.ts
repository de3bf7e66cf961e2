import { join } from "node:path";
import type { SettingSource } from "../../../config/written.ts";
import { isKnown } from "../../../gateway/admission.ts";
import { statOf } from "../../../platform/paths.ts";
import { counted, firstFew } from "../../../platform/prose.ts";
import { MIB, readTail } from "../../../platform/read.ts";
import { DAY_MS } from "../../../platform/time.ts";
import { redact } from "../../../redact/redact.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { issueAt, type PostureIssue, type ProblemList } from "./_source.ts";
import type { Profile } from "./profile.ts";

export const DENIED_SENDERS: Check = defineCheck({
  id: "gateway.denied-senders",
  severity: "low",
  title: "Strangers have written to the gateway",
  summary: "They were turned away, but they have found the bot. Each chose the name that is shown.",
  remediation: [
    "List or pair those whom you know by their id, and never by their name.",
    "So that the rest get no pairing code, set unauthorized_dm_behavior to ignore.",
  ],
});

interface Denial {
  readonly platform: string;
  readonly id: string;
  readonly name: string;
  /** The line, and how often it came before in its file. One event goes to several logs, and has the same key in each. */
  readonly key: string;
  readonly source: SettingSource;
}

const LOG_NAME = /^(?:gateway|gateway\.error|errors|agent)\.log(?:\.1)?$/;
const TAIL_BYTES = MIB;
const WEEK_MS = 7 * DAY_MS;
const MARK = "Unauthorized user: ";
const STAMP = /^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d/;
/** A name with a line break in it cuts the entry short, before its platform. */
const SENDER = /^(\S+) \((?:(.*)\) on (\w{1,40})\s*$)?/s;
const MAX_SHOWN = 40;
const MAX_LOOKED_UP = 50;

/** Sums up, for each platform, who was denied lately and is still a stranger. */
export function examineDenials(profile: Profile, now: Date, problems: ProblemList): PostureIssue[] {
  const folder = join(profile.home.profile, "logs");
  const logs = problems.namesIn(folder).filter((name) => LOG_NAME.test(name));
  // The rotated parts are older, so they come first.
  const ordered = logs.toSorted((a, b) => Number(b.endsWith(".1")) - Number(a.endsWith(".1")));
  const found = ordered.flatMap((name) => {
    const path = join(folder, name);
    return problems.attempt(path, () => denialsIn(path, now)) ?? [];
  });
  const distinct = new Map(found.map((denial) => [denial.key, denial])).values();
  return [...Map.groupBy(distinct, ({ platform }) => platform)].flatMap(([platform, denials]) => {
    const senders = [...Map.groupBy(denials, ({ id }) => id)]
      .sort(([, a], [, b]) => b.length - a.length)
      .filter(([id], rank) => rank >= MAX_LOOKED_UP || !isKnown({ platform, id }, profile.gateway))
      .map(([, own]) => own);
    const latest = senders[0]?.at(-1);
    if (!latest) return [];
    const counts = `${counted(senders.flat().length, "message")} from ${counted(senders.length, "sender")}`;
    const source = { ...latest.source, name: platform, profile: profile.name };
    return [issueAt(DENIED_SENDERS, source, `denied ${counts}: ${firstFew(senders.map(described), 3)}`)];
  });
}

/** The denials in the last week that a log covers, by its own clock. A log that has rested for a week has none. */
function denialsIn(path: string, now: Date): Denial[] {
  const stats = statOf(path);
  if (stats?.isFile() && now.getTime() - stats.mtimeMs > WEEK_MS) return [];
  const { text, isWhole } = readTail(path, TAIL_BYTES);
  if (!text.includes(MARK)) return [];
  const lines = text.split("\n");
  const timeOf = (line = ""): number => Date.parse(STAMP.exec(line)?.[0] ?? "");
  const since = Math.min(timeOf(lines.findLast((line) => STAMP.test(line))), now.getTime()) - WEEK_MS;
  const repeats = new Map<string, number>();
  return lines.flatMap((line, index) => {
    const at = line.indexOf(MARK);
    // A denial is a warning. Other entries may quote a message that looks like one.
    if (at < 0 || timeOf(line) < since || /\b(?:INFO|DEBUG)\b/.test(line.slice(0, at))) return [];
    const [, id, name = "", platform = "unknown"] = SENDER.exec(line.slice(at + MARK.length)) ?? [];
    if (id === undefined) return [];
    repeats.set(line, (repeats.get(line) ?? 0) + 1);
    const source = { path, line: isWhole ? async () => index + 1 : undefined };
    return [{ platform, id, name, key: `${repeats.get(line)} ${line}`, source }];
  });
}

/** A sender's id, name and count. Text is redacted before it is cut, since half a secret would be missed. */
function described(denials: readonly Denial[]): string {
  const shown = (text = ""): string => redact(text).slice(0, MAX_SHOWN).toWellFormed();
  const { id, name } = denials.at(-1) ?? {};
  return `${shown(id)} ${JSON.stringify(shown(name))} (${denials.length})`;
}
