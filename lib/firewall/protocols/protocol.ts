import { percentDecoded } from "../../platform/percent.ts";
import type { RequestedPackage } from "../../supplychain/installs/types.ts";
import type { Ecosystem, Package } from "../../supplychain/package.ts";

/** One release that a registry offers, or for PyPI one file of a release. */
export interface Offer extends Package {
  readonly version: string;
  /** The file's name, where a release has several. */
  readonly file?: string | undefined;
  /** Where the file lies, as the index says. */
  readonly url?: string | undefined;
  /** When it was published at the latest, in milliseconds. */
  readonly published?: number | undefined;
  /** npm's tags that point at it. */
  readonly tags?: readonly string[];
}

/** What says which kind of thing a GET request is for. */
interface RegistryRequest {
  /** The parts of its path, decoded. A final slash leaves an empty one. */
  readonly path: readonly string[];
  /** The same below the longest of this ecosystem's registries that it lies under, if any. */
  readonly below: readonly string[] | undefined;
  readonly accept: string;
  readonly agent: string;
}

/** A request that may be for a package's index. */
export interface IndexRequest {
  readonly name: string;
  /** Whether any other answer than an index is an error. If not, only JSON is looked at. */
  readonly isCertain: boolean;
}

/** What a protocol is given to filter one index. */
export interface FilterContext extends IndexRequest {
  readonly url: URL;
  readonly contentType: string;
  /** What is published after this time is too young. Undefined if there is no minimum age, so no date is needed. */
  readonly cutoff: number | undefined;
  /** Asks the same registry for more, with the manager's credentials. */
  readonly fetchText: (url: URL, accept: string) => Promise<string>;
  readonly hiddenAmong: (offers: readonly Offer[]) => Promise<ReadonlySet<Offer>>;
  /** Notes that some release depends on a package, and which, unless it is the likeliest to be taken. */
  readonly noteDependency: (name: string, range: string, by: Offer | undefined) => void;
}

/** How one kind of registry names its files and lists its releases. */
export interface RegistryProtocol {
  readonly ecosystem: Ecosystem;
  /** The hosts that public registries keep their files on, each with its registry. */
  readonly fileHosts: Readonly<Record<string, string>>;
  /** Whether `filter` notes the dependencies of every release. */
  readonly listsDependencies?: boolean;
  /** The release whose file a URL is. */
  readonly fileAt: (url: URL) => Offer | undefined;
  readonly indexAt: (request: RegistryRequest) => IndexRequest | undefined;
  /** Where the index that dates a file is, and what to accept. `registries` are those that the file may be from. */
  readonly indexFor: (
    file: Offer,
    url: URL,
    registries: readonly URL[],
  ) => { readonly urls: readonly URL[]; readonly accept: string };
  /** An index without what is hidden: the very same text if nothing is, and undefined for "not found". Throws a FormatError. */
  readonly filter: (text: string, context: FilterContext) => Promise<string | undefined>;
  /** Whether a range, as this ecosystem writes it, takes a release. */
  readonly satisfies: (offer: Offer, range: string) => boolean;
  /** The dependencies in a file that only describes a release. Undefined if the URL is the release's archive. */
  readonly dependenciesAt?: (url: URL) => ((text: string) => readonly RequestedPackage[]) | undefined;
}

/** A time that a registry states, in milliseconds. */
export function timeFrom(value: unknown): number | undefined {
  return (typeof value === "string" && Date.parse(value)) || undefined;
}

/** The parts of a URL's path, decoded. An encoded slash parts them too, as in npm's `@scope%2fname`. */
export function pathParts({ pathname }: URL): string[] {
  return percentDecoded(pathname).slice(1).split("/");
}
