// Works out, after a run, what hiding did to one package. No manager says so in a form that can be read.

import { DEFINITIONS } from "../supplychain/ecosystems/table.ts";
import type { RequestedPackage } from "../supplychain/installs/types.ts";
import type { Ecosystem, Package } from "../supplychain/package.ts";
import type { Offer, RegistryProtocol } from "./protocols/protocol.ts";
import type { Objection } from "./screen.ts";

/** A release that the firewall kept out, as its JSON report has it. */
export type KeptOut = Pick<Offer, "ecosystem" | "name" | "version"> & Objection;

/** What happened to one package of which some version was hidden. */
export interface HiddenVersions {
  /** Those that the manager might have taken, the newest first. */
  readonly passedOver: readonly KeptOut[];
  /** What it took instead, if that is known. */
  readonly chosen: string | undefined;
  /** Whether only a hidden version would have done. */
  readonly isWanted: boolean;
}

/** All that was seen of one package. */
export interface Seen {
  readonly protocol: RegistryProtocol;
  readonly hidden: Map<Offer, Objection>;
  /** Kept only if something is hidden. */
  readonly visible: Offer[];
  /** The versions whose archives passed, and the last whose description did. */
  readonly fetched: Set<string>;
  described?: string;
}

/** What shows which versions of one package a run was after. */
interface Demand {
  /** The ranges in the command, and in the registry's descriptions of other packages. */
  readonly ranges: readonly string[];
  /** Whether the manager may have had to meet one of those. */
  readonly mayBind: (range: string) => boolean;
  /** The ranges in the project's own files. */
  readonly declared: readonly string[];
  /** Its releases in the lockfiles that the run wrote. */
  readonly locked: readonly Package[];
  readonly isPinned: (release: Package) => boolean;
  /** Nothing else is known that would have made the command fail. */
  readonly isUnexplained: boolean;
}

export function outcomeOf(seen: Seen, demand: Demand): HiddenVersions {
  const { protocol, visible, hidden } = seen;
  const newestFirst = newestFirstIn(protocol.ecosystem);
  const chosen = chosenOf(seen, demand.locked);
  const isWanted = lacksHidden(seen, demand, chosen);

  const stable = visible.filter((offer) => protocol.satisfies(offer, "")).map(({ version }) => version);
  const best = chosen ?? stable.sort(newestFirst)[0];
  const known = [...demand.ranges, ...demand.declared];
  const wasCandidate = (offer: Offer): boolean =>
    (!best || newestFirst(offer.version, best) < 0) &&
    (known.length > 0 ? known : [""]).some((range) => protocol.satisfies(offer, range));
  const passedOver = keptOut(
    [...hidden].filter(([offer]) => isWanted || demand.isPinned(offer) || wasCandidate(offer)),
  );
  return { passedOver: passedOver.sort((a, b) => newestFirst(a.version, b.version)), chosen, isWanted };
}

/** Whether only a hidden version would have done. */
function lacksHidden(
  { protocol, visible, fetched, ...seen }: Seen,
  demand: Demand,
  chosen: string | undefined,
): boolean {
  const { ranges, mayBind, declared, isPinned, isUnexplained } = demand;
  if (fetched.size > 0) return false;
  if (visible.length === 0) return true;
  const hidden = [...seen.hidden.keys()];
  const isMetBy = (offers: readonly Offer[], range: string): boolean =>
    offers.some((offer) => protocol.satisfies(offer, range));
  const needsHidden = (range: string): boolean => isMetBy(hidden, range) && !isMetBy(visible, range);
  if (declared.some(needsHidden) || ranges.filter(needsHidden).some(mayBind)) return true;
  if (chosen) return false;
  if (hidden.some(isPinned)) return true;
  // Some range that was never seen may be to blame, unless the indexes would have shown it.
  const isAccountedFor = ranges.length > 0 || (protocol.listsDependencies === true && declared.length > 0);
  return isUnexplained && !isAccountedFor;
}

/** The newest version that the manager took: by its archive, or else by its description or the lockfile. */
function chosenOf({ protocol, visible, fetched, described }: Seen, locked: readonly Package[]): string | undefined {
  const taken = fetched.size > 0 ? fetched : new Set([described, ...locked.map(({ version }) => version)]);
  return visible
    .flatMap(({ version }) => (taken.has(version) ? [version] : []))
    .sort(newestFirstIn(protocol.ecosystem))[0];
}

/** What a request takes, as its ecosystem writes a range. */
export function rangeOf({ ecosystem, version, range }: RequestedPackage): string {
  return version === null ? range : `${ecosystem === "PyPI" ? "==" : "="}${version}`;
}

/** One entry for each release, however many files and requests it had. */
export function keptOut(objections: Iterable<readonly [Offer, Objection]>): KeptOut[] {
  const entries = [...objections].map(([{ ecosystem, name, version }, objection]) => ({
    ecosystem,
    name,
    version,
    ...objection,
  }));
  return [...new Map(entries.map((entry) => [entry.version, entry])).values()];
}

export function newestFirstIn(ecosystem: Ecosystem): (a: string, b: string) => number {
  const { read, compare } = DEFINITIONS[ecosystem].order;
  return (a, b) => compare(read(b) ?? "0.0.0", read(a) ?? "0.0.0");
}
