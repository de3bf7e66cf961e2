import type { Ack } from "../config/values.ts";
import { unacknowledged } from "./advisories/acks.ts";
import type { Advisory } from "./advisories/advisory.ts";
import type { Problem } from "./inventory/types.ts";
import type { LiveSetting } from "./osv/live.ts";
import type { Package } from "./package.ts";
import type { AdvisorySources } from "./sources.ts";

/** What packages are checked against before they run. */
interface VetOptions {
  readonly sources: AdvisorySources;
  /** Without it, only the local sources are asked. */
  readonly live?: LiveSetting | undefined;
  /** An outage only warns. */
  readonly failsOpen: boolean;
  /** The acknowledgements that can lift a block. */
  readonly acks: readonly Ack[];
  readonly warn: (message: string) => void;
}

/** The verdicts on some packages. */
export interface Vetting {
  /**
   * The malware advisories against a package that no acknowledgement lifts; with none, it may be installed.
   * It answers for the packages that were vetted, and for each release of one that was vetted as `EVERY_VERSION`.
   */
  readonly advisoriesAgainst: (subject: Package) => readonly Advisory[];
  /** What live OSV left unanswered, unless that only warns. With any, no package is cleared. */
  readonly outages: readonly Problem[];
  /** Local sources that could not be read. */
  readonly problems: readonly Problem[];
}

/** Says which packages may be installed, in plain data. The gate, lazydeps and the firewall each word it their own way. */
export class Vetter {
  readonly options: VetOptions;
  #live: LiveSetting | undefined;

  constructor(options: VetOptions) {
    this.options = options;
    this.#live = options.live;
  }

  /** Whether vetting waits for the network, so that it pays to gather packages first. */
  get isLive(): boolean {
    return this.#live !== undefined;
  }

  async vet(packages: readonly Package[]): Promise<Vetting> {
    const { sources, failsOpen, acks, warn } = this.options;
    const { advisoriesFor, problems, outages } = await sources.lookUp(packages, this.#live);
    if (failsOpen && this.#live && outages.length > 0) {
      // One outage is enough to wait for, and to be warned of.
      this.#live = undefined;
      for (const { message } of outages) warn(`${message}. Only the local advisories were checked.`);
    }
    return {
      advisoriesAgainst: (subject) => unacknowledged(advisoriesFor(subject), subject, acks, sources.catalog),
      outages: failsOpen ? [] : outages,
      problems,
    };
  }
}
