import { fnmatch } from "../platform/fnmatch.ts";
import { canonicalName, canonicalVersion, packageId } from "../supplychain/ecosystems/table.ts";
import type { Ecosystem, Package } from "../supplychain/package.ts";
import { EVERY_VERSION, splitAtVersion } from "../supplychain/package.ts";
import type { Vetter, Vetting } from "../supplychain/vet.ts";
import type { Offer } from "./protocols/protocol.ts";

/** Why a release may not be installed. */
export type Objection =
  | { readonly reason: "malware"; readonly ids: readonly string[] }
  | { readonly reason: "age"; readonly published: string }
  /** Live OSV did not answer, and `fail_open` is off. */
  | { readonly reason: "unverified" };

interface ScreenOptions {
  readonly vetter: Vetter;
  /** What is published after this time is too young. Undefined if there is no minimum age. */
  readonly cutoff: number | undefined;
  /** Name globs, and `NAME@VERSION`. */
  readonly ageExempt: readonly string[];
  readonly isPinned: (release: Package) => boolean;
  readonly warn: (message: string) => void;
}

/** How long packages are gathered before live OSV is asked about them together. */
const GATHER_MS = 2;

/** Decides which releases may pass: those that no advisory names, and that are old enough. */
export class Screen {
  readonly cutoff: number | undefined;
  readonly #options: ScreenOptions;
  /** By {@link packageId}. */
  readonly #vettings = new Map<string, Promise<Vetting>>();
  #gathering: { readonly packages: Package[]; readonly vetting: Promise<Vetting> } | undefined;
  #lastBatch: Promise<unknown> = Promise.resolve();

  constructor(options: ScreenOptions) {
    this.cutoff = options.cutoff;
    this.#options = options;
  }

  /** Starts to ask live OSV about a package, so that the answer is there when its index is. */
  expect(ecosystem: Ecosystem, name: string): void {
    if (this.#options.vetter.isLive)
      this.#vetted({ ecosystem, name, version: EVERY_VERSION, origin: "registry" }).catch(() => {});
  }

  /** What stands against each of an index's offers. */
  async objectionsTo(offers: readonly Offer[]): Promise<Map<Offer, Objection>> {
    const judged = await Promise.all(
      [...Map.groupBy(offers, ({ name }) => name).values()].map(async (same) => {
        const vetting = same[0] && (await this.#vetted({ ...same[0], version: EVERY_VERSION }));
        return same.map(
          (offer) => [offer, (vetting && this.#asMalware(offer, vetting)) ?? this.asTooYoung(offer)] as const,
        );
      }),
    );
    return new Map(judged.flat().flatMap(([offer, objection]) => (objection ? [[offer, objection]] : [])));
  }

  /** What the advisories have against one file. */
  async objectionToFile(offer: Offer): Promise<Objection | undefined> {
    const byName = this.#vettings.get(packageId({ ...offer, version: EVERY_VERSION }));
    return this.#asMalware(offer, await (byName ?? this.#vetted(offer)));
  }

  /** Whether the minimum age applies to a release. */
  mustBeOld(offer: Offer): boolean {
    const { ageExempt, isPinned } = this.#options;
    return this.cutoff !== undefined && !ageExempt.some((entry) => exempts(entry, offer)) && !isPinned(offer);
  }

  asTooYoung(offer: Offer): Objection | undefined {
    const { published = 0 } = offer;
    const isYoung = this.cutoff !== undefined && published > this.cutoff && this.mustBeOld(offer);
    return isYoung ? { reason: "age", published: new Date(published).toISOString().replace(/\.\d+/, "") } : undefined;
  }

  #asMalware(offer: Offer, { advisoriesAgainst, outages }: Vetting): Objection | undefined {
    const ids = advisoriesAgainst(offer).map(({ id }) => id);
    if (ids.length > 0) return { reason: "malware", ids };
    return outages.length > 0 ? { reason: "unverified" } : undefined;
  }

  #vetted(subject: Package): Promise<Vetting> {
    const id = packageId(subject);
    const vetting =
      this.#vettings.get(id) ?? (this.#options.vetter.isLive ? this.#inBatch(subject) : this.#vet([subject]));
    this.#vettings.set(id, vetting);
    return vetting;
  }

  /** One batch is under way at a time, and all that comes up meanwhile goes into the next. */
  #inBatch(subject: Package): Promise<Vetting> {
    if (!this.#gathering) {
      const packages: Package[] = [];
      const vetting = Promise.allSettled([this.#lastBatch, Bun.sleep(GATHER_MS)]).then(() => {
        this.#gathering = undefined;
        return this.#vet(packages);
      });
      this.#gathering = { packages, vetting };
      this.#lastBatch = vetting;
    }
    this.#gathering.packages.push(subject);
    return this.#gathering.vetting;
  }

  async #vet(packages: readonly Package[]): Promise<Vetting> {
    const { vetter, warn } = this.#options;
    const vetting = await vetter.vet(packages);
    for (const { path, message } of vetting.problems)
      warn(`${path} could not be read, so a malicious package may go unseen: ${message}`);
    for (const { message } of vetting.outages) warn(message);
    return vetting;
  }
}

/** Whether an entry of `age_exempt` covers a release. */
function exempts(entry: string, { ecosystem, name, version }: Offer): boolean {
  const [glob, only] = splitAtVersion(entry.trim().replace("==", "@"));
  const isRelease =
    only === undefined || only === "*" || canonicalVersion(ecosystem, only) === canonicalVersion(ecosystem, version);
  return isRelease && fnmatch(canonicalName(ecosystem, glob))(canonicalName(ecosystem, name));
}
