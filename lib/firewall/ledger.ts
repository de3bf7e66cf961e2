import type { Destination } from "../net/proxy/hosts.ts";
import { authorityOf, destinationOf } from "../net/proxy/hosts.ts";
import { nameKey, packageId } from "../supplychain/ecosystems/table.ts";
import type { RequestedPackage } from "../supplychain/installs/types.ts";
import type { Package } from "../supplychain/package.ts";
import { type HiddenVersions, type KeptOut, keptOut, outcomeOf, rangeOf, type Seen } from "./outcome.ts";
import type { Offer, RegistryProtocol } from "./protocols/protocol.ts";
import { Ranges } from "./ranges.ts";
import type { Objection } from "./screen.ts";

/** What else is known of a run when it has ended. */
interface RunFacts {
  /** What the lockfiles that it wrote hold. */
  readonly locked: readonly Package[];
  /** What the project's own files ask for. */
  readonly declared: () => readonly RequestedPackage[];
  /** Whether a lockfile pinned a release before. */
  readonly isPinned: (release: Package) => boolean;
  /** It ran no other program, so a failure is the install's. */
  readonly isOnlyInstall: boolean;
}

/** A command can name any number of hosts, and fail in any number of ways. */
const MAX_REMEMBERED = 100;

/** The record of one run: what was vetted, hidden and refused, and what went unseen. */
export class Ledger {
  /** Registries that gave no dates while a minimum age was in force, as `HOST:PORT`. */
  readonly undated = new Set<string>();
  readonly unopenedHosts = new Set<string>();
  readonly warnings = new Set<string>();
  readonly ranges: Ranges = new Ranges();
  readonly #refused = new Map<string, KeptOut>();
  /** These three are by {@link nameKey}. */
  readonly #seen = new Map<string, Seen>();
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
      const [first] = same;
      if (!first) continue;
      const seen = this.#seenOf(protocol, first);
      const versions = same.flatMap((offer) => (objections.has(offer) ? [] : [offer.version]));
      this.ranges.noteReleases(nameKey(first), { protocol, versions });
      if (versions.length === same.length) continue;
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
  outcomes({ locked, declared, isPinned, isOnlyInstall }: RunFacts): HiddenVersions[] {
    const affected = [...this.#seen].filter(([, { hidden }]) => hidden.size > 0);
    if (affected.length === 0) return [];
    const inLocks = Map.groupBy(locked, nameKey);
    const inManifests = Map.groupBy(declared(), nameKey);
    const declaredFor = (key: string): string[] => (inManifests.get(key) ?? []).map(rangeOf);
    const isUnexplained = isOnlyInstall && this.#missing.values().every((key) => this.#seen.has(key));
    return affected.map(([key, seen]) =>
      outcomeOf(seen, {
        ranges: this.ranges.all(key),
        mayBind: (range) => this.ranges.mayBind(key, range, declaredFor, isPinned),
        declared: declaredFor(key),
        locked: inLocks.get(key) ?? [],
        isPinned,
        isUnexplained,
      }),
    );
  }

  #seenOf(protocol: RegistryProtocol, offer: Offer): Seen {
    const seen = this.#seen.get(nameKey(offer)) ?? { protocol, hidden: new Map(), visible: [], fetched: new Set() };
    this.#seen.set(nameKey(offer), seen);
    return seen;
  }
}
