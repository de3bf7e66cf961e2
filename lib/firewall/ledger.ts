import type { Destination } from "../net/proxy/hosts.ts";
import { authorityOf, destinationOf } from "../net/proxy/hosts.ts";
import { DEFINITIONS, nameKey, packageId } from "../supplychain/ecosystems/table.ts";
import type { Ecosystem, Package } from "../supplychain/package.ts";
import type { Offer, RegistryProtocol } from "./protocols/protocol.ts";
import type { Objection } from "./screen.ts";

/** A release that the firewall kept out, as its JSON report has it. */
type KeptOut = Pick<Offer, "ecosystem" | "name" | "version"> & Objection;

/** What happened to one package of which some version was hidden. */
export interface HiddenVersions {
  /** Those that the manager might have taken, the newest first. */
  readonly passedOver: readonly KeptOut[];
  /** What it took instead, if that is known. */
  readonly chosen: string | undefined;
  /** Whether only a hidden version would have done. */
  readonly isWanted: boolean;
}

/** What else is known of a run when it has ended. */
interface RunFacts {
  /** What the lockfiles that it wrote hold. */
  readonly locked: readonly Package[];
  /** Whether a lockfile pinned a release before. */
  readonly isPinned: (release: Package) => boolean;
  /** It ran no other program, so a failure is the install's. */
  readonly isOnlyInstall: boolean;
}

/** All that was seen of one package. */
interface Seen {
  readonly protocol: RegistryProtocol;
  readonly hidden: Map<Offer, Objection>;
  /** Kept only if something is hidden. */
  readonly visible: Offer[];
  /** The versions whose archives passed, and the last whose description did. */
  readonly fetched: Set<string>;
  described?: string;
}

/** A command can name any number of hosts, and fail in any number of ways. */
const MAX_REMEMBERED = 100;

/** The record of one run: what was vetted, hidden and refused, and what went unseen. */
export class Ledger {
  /** Registries that gave no dates while a minimum age was in force, as `HOST:PORT`. */
  readonly undated = new Set<string>();
  readonly unopenedHosts = new Set<string>();
  readonly warnings = new Set<string>();
  readonly #refused = new Map<string, KeptOut>();
  /** These four are by {@link nameKey}. */
  readonly #seen = new Map<string, Seen>();
  readonly #ranges = new Map<string, Set<string>>();
  readonly #cached = new Set<string>();
  readonly #missing = new Set<string>();

  /** How many releases passed or were refused, and how many more packages had only their index filtered. */
  get vetted(): number {
    const onlyCached = this.#cached.difference(this.#seen).size;
    return this.#seen.values().reduce((sum, { fetched }) => sum + Math.max(1, fetched.size), onlyCached);
  }

  get refused(): KeptOut[] {
    return [...this.#refused.values()];
  }

  get hidden(): KeptOut[] {
    return [...this.#seen.values()].flatMap(({ hidden }) => keptOut(hidden));
  }

  warn(message: string): void {
    if (this.warnings.size < MAX_REMEMBERED) this.warnings.add(message);
  }

  noteUndated(url: URL): void {
    this.undated.add(authorityOf(destinationOf(url)));
  }

  noteUnopened(destination: Destination): void {
    if (this.unopenedHosts.size < MAX_REMEMBERED) this.unopenedHosts.add(authorityOf(destination));
  }

  /** Notes packages that were vetted where a runner keeps them. */
  noteCached(packages: readonly Package[]): void {
    for (const each of packages) this.#cached.add(nameKey(each));
  }

  noteIndex(protocol: RegistryProtocol, offers: readonly Offer[], objections: ReadonlyMap<Offer, Objection>): void {
    for (const same of Map.groupBy(offers, ({ name }) => name).values()) {
      const seen = same[0] && this.#seenOf(protocol, same[0]);
      if (!seen || !same.some((offer) => objections.has(offer))) continue;
      for (const offer of same) {
        const objection = objections.get(offer);
        if (objection) seen.hidden.set(offer, objection);
        else seen.visible.push(offer);
      }
    }
  }

  /** Notes an index that a registry did not give. Unless another does, that explains a failure. */
  noteMissing(subject: Pick<Package, "ecosystem" | "name">): void {
    this.#missing.add(nameKey(subject));
  }

  noteRange(subject: Pick<Package, "ecosystem" | "name">, range: string): void {
    const key = nameKey(subject);
    this.#ranges.get(key)?.add(range) ?? this.#ranges.set(key, new Set([range]));
  }

  noteFile(protocol: RegistryProtocol, offer: Offer, kind: "archive" | "description"): void {
    const seen = this.#seenOf(protocol, offer);
    if (kind === "archive") seen.fetched.add(offer.version);
    else seen.described = offer.version;
  }

  noteRefusal(protocol: RegistryProtocol, offer: Offer, objection: Objection): void {
    this.#seenOf(protocol, offer);
    for (const each of keptOut([[offer, objection]])) this.#refused.set(packageId(offer), each);
  }

  /** What became of each package with hidden versions. */
  outcomes({ locked, isPinned, isOnlyInstall }: RunFacts): HiddenVersions[] {
    const inLocks = Map.groupBy(locked, nameKey);
    const isUnexplained = isOnlyInstall && this.#missing.values().every((key) => this.#seen.has(key));
    return [...this.#seen].flatMap(([key, seen]) => {
      if (seen.hidden.size === 0) return [];
      const { protocol, visible, fetched } = seen;
      const hidden = [...seen.hidden.keys()];
      const ranges = [...(this.#ranges.get(key) ?? [])];
      const chosen = chosenOf(seen, inLocks.get(key) ?? []);
      const takes =
        (range: string) =>
        (offer: Offer): boolean =>
          protocol.satisfies(offer, range);
      const isWanted =
        fetched.size === 0 &&
        (visible.length === 0 ||
          ranges.some((range) => hidden.some(takes(range)) && !visible.some(takes(range))) ||
          // With no range to go by, a lockfile's pin is blamed, or else what was hidden if nothing else went wrong.
          (!chosen && (hidden.some(isPinned) || (ranges.length === 0 && isUnexplained))));

      const newestFirst = newestFirstIn(protocol.ecosystem);
      const best =
        chosen ??
        visible
          .filter(takes(""))
          .map(({ version }) => version)
          .sort(newestFirst)[0];
      const wasCandidate = (offer: Offer): boolean =>
        (!best || newestFirst(offer.version, best) < 0) &&
        (ranges.length > 0 ? ranges : [""]).some((range) => takes(range)(offer));
      const passedOver = keptOut(
        [...seen.hidden].filter(([offer]) => isWanted || isPinned(offer) || wasCandidate(offer)),
      );
      return [{ passedOver: passedOver.sort((a, b) => newestFirst(a.version, b.version)), chosen, isWanted }];
    });
  }

  #seenOf(protocol: RegistryProtocol, offer: Offer): Seen {
    const seen = this.#seen.get(nameKey(offer)) ?? { protocol, hidden: new Map(), visible: [], fetched: new Set() };
    this.#seen.set(nameKey(offer), seen);
    return seen;
  }
}

/** The newest version that the manager took: by its archive, or else by its description or the lockfile. */
function chosenOf({ protocol, visible, fetched, described }: Seen, locked: readonly Package[]): string | undefined {
  const taken = fetched.size > 0 ? fetched : new Set([described, ...locked.map(({ version }) => version)]);
  return visible
    .flatMap(({ version }) => (taken.has(version) ? [version] : []))
    .sort(newestFirstIn(protocol.ecosystem))[0];
}

/** One entry for each release, however many files and requests it had. */
function keptOut(objections: Iterable<readonly [Offer, Objection]>): KeptOut[] {
  const entries = [...objections].map(([{ ecosystem, name, version }, objection]) => ({
    ecosystem,
    name,
    version,
    ...objection,
  }));
  return [...new Map(entries.map((entry) => [entry.version, entry])).values()];
}

function newestFirstIn(ecosystem: Ecosystem): (a: string, b: string) => number {
  const { read, compare } = DEFINITIONS[ecosystem].order;
  return (a, b) => compare(read(b) ?? "0.0.0", read(a) ?? "0.0.0");
}
