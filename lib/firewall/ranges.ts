import { nameKey } from "../supplychain/ecosystems/table.ts";
import type { Package } from "../supplychain/package.ts";
import { newestFirstIn } from "./outcome.ts";
import type { Offer, RegistryProtocol } from "./protocols/protocol.ts";

/** What is known of the package that a release belongs to. */
interface Releases {
  readonly protocol: RegistryProtocol;
  /** Those that were not hidden. */
  readonly versions: readonly string[];
}

/** Who asks for which versions of each package. An index shows what every release asks for, taken or not. */
export class Ranges {
  /** By {@link nameKey} and range: the releases that ask for it, or "surely" if the command or a likely release does. */
  readonly #askers = new Map<string, Map<string, Offer[] | "surely">>();
  readonly #releases = new Map<string, Releases>();

  /** `by` is the release that asks, if the manager may well pass it over. */
  note(subject: Pick<Package, "ecosystem" | "name">, range: string, by?: Offer): void {
    const key = nameKey(subject);
    const byRange = this.#askers.get(key) ?? new Map<string, Offer[] | "surely">();
    this.#askers.set(key, byRange);
    const askers = byRange.get(range) ?? [];
    if (askers === "surely") return;
    if (by) askers.push(by);
    byRange.set(range, by ? askers : "surely");
  }

  noteReleases(key: string, releases: Releases): void {
    this.#releases.set(key, releases);
  }

  /** Every range that anything has for a package. */
  all(key: string): string[] {
    return [...(this.#askers.get(key)?.keys() ?? [])];
  }

  /** Whether the manager may have had to meet a range: it is not only of releases that no range would pick. */
  mayBind(
    key: string,
    range: string,
    declared: (key: string) => readonly string[],
    isPinned: (release: Package) => boolean,
  ): boolean {
    const askers = this.#askers.get(key)?.get(range) ?? [];
    if (askers === "surely") return true;
    return askers.some((by) => {
      const asked = [...this.all(nameKey(by)), ...declared(nameKey(by))];
      return isPinned(by) || asked.some((each) => this.#picks(each, by));
    });
  }

  /** Whether a release is the newest that a range takes. */
  #picks(range: string, release: Offer): boolean {
    const known = this.#releases.get(nameKey(release));
    if (!known) return true;
    const { protocol, versions } = known;
    const newestFirst = newestFirstIn(release.ecosystem);
    const isRival = (version: string): boolean =>
      protocol.satisfies({ ...release, version, tags: [] }, range) && newestFirst(version, release.version) < 0;
    return protocol.satisfies(release, range) && !versions.some(isRival);
  }
}
