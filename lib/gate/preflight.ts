import type { Ack } from "../config/values.ts";
import type { CommandFinding } from "../guards/command/guard.ts";
import { displayPath } from "../platform/paths.ts";
import { unacknowledged } from "../supplychain/advisories/acks.ts";
import type { Advisory } from "../supplychain/advisories/advisory.ts";
import type { IncomingPackage } from "../supplychain/installs/contents.ts";
import type { Problem } from "../supplychain/inventory/types.ts";
import type { LiveSetting } from "../supplychain/osv/live.ts";
import { spelled } from "../supplychain/package.ts";
import { packageFromPurl } from "../supplychain/purl.ts";
import { type AdvisorySources, SOURCE_TITLES } from "../supplychain/sources.ts";

/** What packages are checked against before they run. */
export interface Preflight {
  readonly sources: AdvisorySources;
  /** Without it, only the local sources are asked. */
  readonly live?: LiveSetting | undefined;
  /** An outage only warns. */
  readonly failsOpen: boolean;
  /** The acknowledgements that can lift a block. */
  readonly acks: readonly Ack[];
  readonly cwd: string;
  readonly warn: (message: string) => void;
}

/** Why these packages must not run. `unread` is what may list more of them, but could not be read. */
export async function vetPackages(
  arrivals: readonly IncomingPackage[],
  unread: readonly Problem[],
  { sources, live, failsOpen, acks, cwd, warn }: Preflight,
): Promise<CommandFinding[]> {
  const { advisoriesFor, problems, outages } = await sources.lookUp(arrivals, live);
  const malware = arrivals.flatMap((arrival) =>
    unacknowledged(advisoriesFor(arrival), arrival, acks, sources.catalog).map((advisory) =>
      malwareFinding(arrival, advisory, cwd),
    ),
  );
  if (failsOpen) for (const { message } of outages) warn(`${message}. Only the local advisories were checked.`);
  return [
    ...new Map(malware.map((finding) => [finding.message, finding])).values(),
    ...(failsOpen ? [] : outages.map(outageFinding)),
    ...[...unread, ...problems].map((problem) => unreadFinding(problem, cwd)),
  ];
}

/** Throws a UsageError if `purl` names no package. */
export function vetPurl(purl: string, preflight: Preflight): Promise<CommandFinding[]> {
  return vetPackages([packageFromPurl(purl)], [], preflight);
}

const NEVER_LIFTED = { verdict: "block", tier: "floor", coveredBy: [], isHarmless: (): boolean => false } as const;

function malwareFinding(
  arrival: IncomingPackage,
  { id, title, sources, affected }: Advisory,
  cwd: string,
): CommandFinding {
  const place = arrival.place?.();
  const where = place
    ? `, which ${displayPath(place.path, cwd)}${place.line === null ? "" : `:${place.line}`} lists,`
    : "";
  const extent = arrival.version === null ? " in every version" : affected ? ` (listed: ${affected})` : "";
  const from = sources.map((source) => SOURCE_TITLES[source]).join(", ");
  return {
    ...NEVER_LIFTED,
    rule: "package.malware",
    key: "known-malicious package",
    message: `${spelled(arrival)}${where} is known to be malicious${extent}: ${title} [${id}; ${from}].`,
    advice: place
      ? "Move that file to a version that is not listed, with an update or a command that writes only the lockfile."
      : "Check the name, and ask for a version that is not listed.",
  };
}

function outageFinding({ message }: Problem): CommandFinding {
  return {
    ...NEVER_LIFTED,
    rule: "package.unverified",
    key: "package that OSV could not check",
    message: `${message}.`,
    advice: "Try again when OSV can be reached.",
  };
}

function unreadFinding({ path, message }: Problem, cwd: string): CommandFinding {
  const key = "install that could not be checked for malware";
  return {
    verdict: "ask",
    tier: "personal",
    coveredBy: [key],
    isHarmless: () => false,
    rule: "package.unreadable",
    key,
    message: `${displayPath(path, cwd)} could not be read, so a malicious package may go unseen: ${message}.`,
    advice: "Repair that file first.",
  };
}
