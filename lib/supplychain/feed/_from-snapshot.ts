import { Failure } from "../../platform/errors.ts";
import type { Installed, Intake } from "./_intake.ts";
import { FeedWriter } from "./_writer.ts";
import type { SnapshotReceipt } from "./feed.ts";
import { ecosystemIn } from "./rows.ts";
import type { Snapshot } from "./snapshot.ts";

/** The origin of every snapshot that is not fetched under a signature. */
export const BY_HAND = "file";

interface Circumstances {
  readonly origin: string;
  readonly now: Date;
  readonly isForced: boolean;
}

/** A snapshot replaces the ecosystems that it has. Throws if that would take the feed back in time. */
export function intakeOfSnapshot(
  snapshot: Snapshot,
  installed: Installed,
  { origin, now, isForced }: Circumstances,
): Intake {
  // A time far ahead would make every later snapshot look old.
  const past = (time: number): number => Math.min(time, now.getTime());
  const parts = snapshot.parts.map(({ ecosystem, newest, asOf }) => ({
    ecosystem,
    origin: null,
    newest: past(newest),
    asOf: past(asOf),
    fetched: now.getTime(),
  }));
  const asOf = Math.max(0, ...parts.map((part) => part.asOf));
  const receipt = { origin, created: past(snapshot.created), asOf, team: snapshot.team };
  const earlier = installed.receipts.find((each) => isReplacedBy(receipt, each));
  const howBehind = ({ ecosystem, asOf: time }: (typeof parts)[number]): string | undefined => {
    const own = installed.parts.find((part) => part.ecosystem === ecosystem && part.asOf > time);
    return own && `its ${ecosystem} records are of ${timeText(time)}, the feed's of ${timeText(own.asOf)}`;
  };
  const behind = parts.map(howBehind).find(Boolean);
  const older = (origin === BY_HAND ? behind : undefined) ?? (earlier && howOlder(receipt, earlier));
  if (older && !isForced)
    throw new Failure(`the snapshot is older than the installed one: ${older}. --force takes it all the same`);

  // A feed that OSV's export or another snapshot has filled may well be ahead of this one.
  const taken = parts.filter((part) => isForced || installed.isDamaged || !howBehind(part));
  const passed = parts.filter((part) => !taken.includes(part)).map(({ ecosystem }) => ecosystem);
  const writer = new FeedWriter();
  if (taken.length > 0)
    for (const row of snapshot.rows) if (!passed.some((each) => each === ecosystemIn(row[0]))) writer.add(row);
  return {
    writer,
    parts: taken,
    changes: new Map(taken.map(({ ecosystem }) => [ecosystem, "all"])),
    replaced: taken.map(({ ecosystem }) => ecosystem),
    isPartial: taken.length === 0,
    receipt,
    problems: [],
    warnings: passed.length > 0 ? [`a snapshot's records for ${passed.join(", ")} were left out, since ${behind}`] : [],
  };
}

/** The receipts that count once `next` is taken in. */
export function receiptsAfter(next: SnapshotReceipt, receipts: readonly SnapshotReceipt[]): SnapshotReceipt[] {
  return [...receipts.filter((each) => !isReplacedBy(next, each)), next];
}

/** Files have no address. One with OSV's records and one of team advisories alone are taken to be from two places. */
function isReplacedBy(next: SnapshotReceipt, last: SnapshotReceipt): boolean {
  if (next.origin !== last.origin) return false;
  const isSameKind = (next.asOf === 0) === (last.asOf === 0);
  const revisesAll = last.team.length > 0 && last.team.every(({ id }) => next.team.some((each) => each.id === id));
  return next.origin !== BY_HAND || isSameKind || (revisesAll && next.created >= last.created);
}

function howOlder(next: SnapshotReceipt, last: SnapshotReceipt): string | undefined {
  if (next.asOf > 0 && next.asOf < last.asOf)
    return `its records are of ${timeText(next.asOf)}, the last one's of ${timeText(last.asOf)}`;
  return next.asOf <= last.asOf && next.created < last.created
    ? `it was made at ${timeText(next.created)}, the last one at ${timeText(last.created)}`
    : undefined;
}

function timeText(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19).replace("T", " ")} UTC`;
}
