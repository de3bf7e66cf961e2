import type { CommandFinding } from "../guards/command/guard.ts";
import { displayPath } from "../platform/paths.ts";
import type { Advisory } from "../supplychain/advisories/advisory.ts";
import type { IncomingPackage } from "../supplychain/installs/contents.ts";
import type { Problem } from "../supplychain/inventory/types.ts";
import { spelled } from "../supplychain/package.ts";
import { SOURCE_TITLES } from "../supplychain/sources.ts";
import type { Vetter } from "../supplychain/vet.ts";

/** Why these packages must not run, as the gate's findings. `unread` is what may list more of them, but could not be read. */
export async function packageFindings(
  packages: readonly IncomingPackage[],
  unread: readonly Problem[],
  vetter: Vetter,
  cwd: string,
): Promise<CommandFinding[]> {
  const { advisoriesAgainst, outages, problems } = await vetter.vet(packages);
  const malware = packages.flatMap((incoming) =>
    advisoriesAgainst(incoming).map((advisory) => malwareFinding(incoming, advisory, cwd)),
  );
  return [
    ...new Map(malware.map((finding) => [finding.message, finding])).values(),
    ...outages.map(outageFinding),
    ...[...unread, ...problems].map((problem) => unreadFinding(problem, cwd)),
  ];
}

const NEVER_LIFTED = { verdict: "block", tier: "floor", coveredBy: [], isHarmless: (): boolean => false } as const;

function malwareFinding(
  incoming: IncomingPackage,
  { id, title, sources, affected }: Advisory,
  cwd: string,
): CommandFinding {
  const place = incoming.place?.();
  const where = place
    ? `, which ${displayPath(place.path, cwd)}${place.line === null ? "" : `:${place.line}`} lists,`
    : "";
  const extent = incoming.version === null ? " in every version" : affected ? ` (listed: ${affected})` : "";
  const from = sources.map((source) => SOURCE_TITLES[source]).join(", ");
  return {
    ...NEVER_LIFTED,
    rule: "package.malware",
    key: "known-malicious package",
    malware: { ecosystem: incoming.ecosystem, name: incoming.name, version: incoming.version, ids: [id] },
    message: `${spelled(incoming)}${where} is known to be malicious${extent}: ${title} [${id}; ${from}].`,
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
