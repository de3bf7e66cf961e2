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

/** What is known against one package. It is malicious if there is any advisory. */
interface PackageVerdict<P extends Package = Package> {
  readonly package: P;
  /** Its malware advisories that no acknowledgement lifts. */
  readonly advisories: readonly Advisory[];
}

interface Vetting<P extends Package> {
  /** One for each package, in their order. */
  readonly verdicts: readonly PackageVerdict<P>[];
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

  async vet<P extends Package>(packages: readonly P[]): Promise<Vetting<P>> {
    const { sources, failsOpen, acks, warn } = this.options;
    const { advisoriesFor, problems, outages } = await sources.lookUp(packages, this.#live);
    if (failsOpen && this.#live && outages.length > 0) {
      // One outage is enough to wait for, and to be warned of.
      this.#live = undefined;
      for (const { message } of outages) warn(`${message}. Only the local advisories were checked.`);
    }
    return {
      verdicts: packages.map((each) => ({
        package: each,
        advisories: unacknowledged(advisoriesFor(each), each, acks, sources.catalog),
      })),
      outages: failsOpen ? [] : outages,
      problems,
    };
  }
}
