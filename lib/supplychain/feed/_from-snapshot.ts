import { Failure } from "../../platform/errors.ts";
import type { Installed, Intake } from "./_intake.ts";
import { FeedWriter } from "./_writer.ts";
import type { SnapshotReceipt } from "./feed.ts";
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
  const earlier = installed.receipts.find((each) => each.origin === origin);
  const [behind] = parts.flatMap((part) =>
    installed.parts
      .filter((own) => own.ecosystem === part.ecosystem && own.asOf > part.asOf)
      .map((own) => `its ${part.ecosystem} records are of ${timeText(part.asOf)}, the feed's of ${timeText(own.asOf)}`),
  );
  const older = (origin === BY_HAND ? behind : undefined) ?? (earlier && howOlder(receipt, earlier));
  if (older && !isForced)
    throw new Failure(`the snapshot is older than the installed one: ${older}. --force takes it all the same`);

  // A feed that OSV's export or another snapshot has filled may well be ahead of this one.
  const isBehind = behind !== undefined && !isForced && !installed.isDamaged;
  const taken = isBehind ? [] : parts;
  const writer = new FeedWriter();
  if (!isBehind) for (const row of snapshot.rows) writer.add(row);
  return {
    writer,
    parts: taken,
    changes: new Map(taken.map(({ ecosystem }) => [ecosystem, "all"])),
    replaced: taken.map(({ ecosystem }) => ecosystem),
    isPartial: taken.length === 0,
    receipt,
    problems: [],
    warnings: isBehind ? [`only the team advisories of a snapshot were taken, since ${behind}`] : [],
  };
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
