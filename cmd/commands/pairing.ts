import type { UnreadableList } from "../../lib/config/written.ts";
import { readGatewayFiles } from "../../lib/gateway/gateway.ts";
import { platformNamed } from "../../lib/gateway/identity.ts";
import { type Approval, approve as approveCode } from "../../lib/gateway/pairing/approve.ts";
import { clearPending } from "../../lib/gateway/pairing/clear.ts";
import { listPairings, type PairingListing } from "../../lib/gateway/pairing/list.ts";
import { revoke as revokeUser } from "../../lib/gateway/pairing/revoke.ts";
import { Failure, UsageError } from "../../lib/platform/errors.ts";
import { columns, counted, timeSince } from "../../lib/platform/prose.ts";
import { printable, printableJson } from "../../lib/platform/terminal.ts";
import { admissionJson } from "../cli/admission.ts";
import { type Command, defineCommand, EXIT, type Group, JSON_FLAG } from "../cli/command.ts";
import type { Context } from "../cli/context.ts";
import { print, printLines } from "../cli/output.ts";

/** How one of these commands went. */
interface Outcome {
  readonly fields?: object;
  readonly lines?: readonly string[];
  readonly error?: string | undefined;
  readonly problems?: UnreadableList;
}

/** Prints an outcome. With `--json` there is a document on stdout even after a failure. */
async function report(work: Promise<Outcome>, { messages }: Context, asJson = false): Promise<number> {
  const {
    fields,
    lines = [],
    error,
    problems,
  } = await work.catch((thrown: unknown): Outcome => {
    if (thrown instanceof Failure) return { error: thrown.message };
    throw thrown;
  });
  const unread = problems?.all ?? [];
  const ok = error === undefined && unread.length === 0;
  if (error) messages.error(error);
  for (const { path, message } of unread) messages.error(`${path}: ${message}`);
  if (asJson) print(printableJson({ schema: 1, ok, error, ...fields, problems: unread }, 2));
  else if (lines.length > 0) printLines(lines);
  return ok ? EXIT.ok : EXIT.failed;
}

const MAX_NAME = 60;

/** A name that a stranger chose, quoted and cut so that it cannot pass for another column or for our own words. */
function quoted(name: string): string {
  return name && JSON.stringify(name.length > MAX_NAME ? `${name.slice(0, MAX_NAME)}…` : name);
}

function listingLines({ pending, approved, lockouts }: PairingListing, now: Date): string[] {
  const table = (title: string, head: string[], rows: string[][]): string[] =>
    rows.length === 0
      ? [`No ${title.toLowerCase()}.`]
      : [`${title}:`, ...columns([head, ...rows].map((row) => row.map(printable))).map((line) => `  ${line}`)];
  const requests = pending.map(({ platform, id, name, since, isLegacy }) => [
    platform,
    id,
    timeSince(since, now) + (isLegacy ? " (legacy: cannot be approved)" : ""),
    quoted(name),
  ]);
  const users = approved.map(({ platform, id, name }) => [platform, id, quoted(name)]);
  return [
    ...table("Pending requests", ["PLATFORM", "ID", "AGE", "NAME"], requests),
    ...(pending.length > 0
      ? ["Only the sender has the code. Ask them for it, then: pairing approve PLATFORM CODE"]
      : []),
    "",
    ...table("Approved users", ["PLATFORM", "ID", "NAME"], users),
    ...lockouts.flatMap(({ platform, until }) => ["", `${lockoutText(platform, until, now)}.`]),
  ];
}

function lockoutText(platform: string, until: Date, now: Date): string {
  const minutes = Math.ceil((until.getTime() - now.getTime()) / 60_000);
  return `${platform} is locked out after too many wrong codes; try again in ${counted(minutes, "minute")}`;
}

const list: Command = defineCommand({
  description: "List the pending requests and the approved users",
  flags: JSON_FLAG,
  examples: ["pairing list"],
  run({ flags }, context) {
    const work = readGatewayFiles(context).then((files): Outcome => {
      const listing = listPairings(files, context.now);
      const pending = listing.pending.map(({ platform, id, name, since, isLegacy }) => ({
        platform,
        user_id: id,
        user_name: name,
        created_at: since,
        legacy: isLegacy,
      }));
      const approved = listing.approved.map(({ platform, id, name, since }) => ({
        platform,
        user_id: id,
        user_name: name,
        approved_at: since ?? null,
      }));
      const fields = { pending, approved, lockouts: listing.lockouts };
      return { fields, lines: listingLines(listing, context.now), problems: files.problems };
    });
    return report(work, context, flags.json);
  },
});

function outcomeOf(approval: Approval, platform: string, now: Date): Outcome {
  const fields = { result: approval.result, platform };
  if (approval.result === "locked-out")
    return { fields: { ...fields, until: approval.until }, error: lockoutText(platform, approval.until, now) };
  if (approval.result === "wrong-code") {
    const { triesLeft } = approval;
    const next =
      triesLeft > 0 ? `${counted(triesLeft, "try", "tries")} left` : `${platform} is now locked out for an hour`;
    const error = `no pending request on ${platform} has this code: it is wrong, used or expired; ${next}`;
    return { fields: { ...fields, tries_left: triesLeft }, error };
  }
  const { id, name, allowlist, problems } = approval;
  return {
    fields: { ...fields, user_id: id, user_name: name, allowlist: allowlist ?? null },
    lines: [
      `Approved ${platform}:${id}${name && ` ${quoted(name)}`}.`,
      ...(allowlist ? [`Added the id to ${allowlist} in .env.`] : []),
    ],
    problems,
  };
}

const PLATFORM = "Such as telegram, discord or whatsapp";

const approve: Command = defineCommand({
  description: "Admit the sender to whom the gateway gave this code",
  operands: { PLATFORM, CODE: "The 8 characters that the sender received" },
  flags: JSON_FLAG,
  examples: ["pairing approve telegram ABCD2345"],
  run({ flags, operands: [typed = "", code = ""] }, context) {
    const platform = platformNamed(typed);
    const work = approveCode(platform, code, context, context.now);
    return report(
      work.then((approval) => outcomeOf(approval, platform, context.now)),
      context,
      flags.json,
    );
  },
});

const revoke: Command = defineCommand({
  description: "Take an approval back, and say if the user is still admitted another way",
  operands: { PLATFORM, ID: "The user's id, as pairing list shows it" },
  flags: JSON_FLAG,
  examples: ["pairing revoke telegram 123456789"],
  run({ flags, operands: [typed = "", typedId = ""] }, context) {
    const [platform, id] = [platformNamed(typed), typedId.trim()];
    if (!id) throw new UsageError("ID is empty");
    const work = revokeUser({ platform, id }, context).then(
      ({ wasPaired, allowlist, admission, problems }): Outcome => ({
        fields: {
          platform,
          user_id: id,
          revoked: wasPaired,
          allowlist: allowlist ?? null,
          still_admitted: admission.isAdmitted,
          admission: admissionJson(admission),
        },
        lines: [
          ...(wasPaired ? [`Revoked ${platform}:${id}.`] : []),
          ...(allowlist
            ? [`Removed the id from ${allowlist} in .env. Restart a running gateway, which may hold the old list.`]
            : []),
          ...(admission.isAdmitted ? [`This user is still admitted: ${admission.reason}`] : admission.otherWays),
        ],
        error: wasPaired ? undefined : `${platform}:${id} was not found among the paired users`,
        problems,
      }),
    );
    return report(work, context, flags.json);
  },
});

const clear: Command = defineCommand({
  description: "Drop every pending request",
  flags: JSON_FLAG,
  examples: ["pairing clear-pending"],
  run({ flags }, context) {
    const work = clearPending(context).then(
      ({ cleared, problems }): Outcome => ({
        fields: { cleared },
        lines: [`Cleared ${counted(cleared, "pending request")}.`],
        problems,
      }),
    );
    return report(work, context, flags.json);
  },
});

export const pairing: Group = {
  description: "Approve and revoke the users of Hermes Agent's messaging gateway",
  commands: { list: () => list, approve: () => approve, revoke: () => revoke, "clear-pending": () => clear },
  examples: ["pairing list", "pairing approve telegram ABCD2345"],
};
