import type { Manager } from "../installs/types.ts";
import type { Format } from "../inventory/types.ts";

/** One way to order versions. */
export interface VersionOrder {
  /** The version as `compare` takes it; undefined if it has no place in this order. */
  readonly read: (version: string) => string | undefined;
  readonly compare: (a: string, b: string) => number;
}

/** All that hermes knows of one ecosystem. No rule has a default, so the compiler lists what a new one lacks. */
export interface EcosystemDefinition {
  /** What a name looks like, as a pattern and in words. Only where that is not ASCII words between slashes. */
  readonly nameRule?: { readonly pattern: RegExp; readonly form: string };
  /** The spelling that all names of one package share. */
  readonly canonicalName: (name: string) => string;
  /** The spelling that all names of one release share. Build metadata and local labels name no other release. */
  readonly canonicalVersion: (version: string) => string;
  /** Whether a word that is no range can be a release's version. */
  readonly isRelease: (version: string) => boolean;
  readonly order: VersionOrder;
  /** The version that a moving tag stands for in a range. Only for an ecosystem whose versions are such tags. */
  readonly newestUnderTag?: (tag: string) => string;
  /** The spellings under which OSV's API, which minds case, may have a name. Each is asked about. */
  readonly osvNames: (name: string) => readonly string[];
  /** OSV is not sent the version, and its records are judged here: for tags, and versions with several spellings. */
  readonly isAskedByName?: true;
  /** Its types in a package URL, of which the first is written, and how a name and a URL's path become each other. */
  readonly purl: {
    readonly types: readonly [string, ...string[]];
    readonly pathOf: (name: string) => string;
    readonly nameOf: (path: string) => string;
  };
  readonly formats: readonly Format[];
  /** What reports call a folder of its installed packages, if hermes reads those. */
  readonly installedFormat?: string;
  /** Its package managers, by program. Each is also named in installs/programs.ts. They are loaded late, since a scan needs none. */
  readonly managers: () => Readonly<Record<string, Manager>>;
}

export const unchanged = (text: string): string => text;

export const lowerCase = (text: string): string => text.toLowerCase();

/** Lower case, with each run of `-`, `_` and `.` as one `-`: PEP 503's rule, which serves crates too. */
export const foldedName = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-");

/** The release numbers that a malformed version starts with, which are the best guess at its place. */
export function leadingNumbers(version: string): string | undefined {
  return /^v?(\d{1,15}(?:\.\d{1,15})*)/.exec(version)?.[1];
}
