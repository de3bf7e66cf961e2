// The catalog's names, in many small JSON texts behind a filter. Nearly every name is in none, and then nothing is parsed.
import { addToFilter, filterBytesFor, hashOf, mayBeIn } from "../../platform/bloom.ts";
import { canonicalName, canonicalVersion } from "../ecosystems/table.ts";
import type { Ecosystem } from "../package.ts";

type Versions = readonly string[] | "all";

/** What one incident lists under a name. */
interface Listed {
  readonly ecosystem: Ecosystem;
  readonly name: string;
  readonly versions: Versions;
  /** The incident's place in the catalog. */
  readonly position: number;
}

export interface NameIndex {
  /** In base64. */
  readonly filter: string;
  readonly buckets: readonly string[];
}

/** Gives what is listed under a name, with the versions in their canonical form. */
export type NameLookUp = (ecosystem: Ecosystem, name: string) => readonly Listed[];

const BUCKETS = 1024;
const NONE: readonly Listed[] = [];

export function buildIndex(all: readonly Listed[]): NameIndex {
  const filter = new Uint8Array(filterBytesFor(all.length));
  const buckets = Array.from({ length: BUCKETS }, (): Listed[] => []);
  for (const { ecosystem, position, ...written } of all) {
    const name = canonicalName(ecosystem, written.name);
    const versions =
      written.versions === "all" ? "all" : written.versions.map((each) => canonicalVersion(ecosystem, each));
    addToFilter(filter, hashOf(name));
    buckets[hashOf(name) % BUCKETS]?.push({ ecosystem, name, versions, position });
  }
  return { filter: filter.toBase64(), buckets: buckets.map((bucket) => JSON.stringify(bucket)) };
}

export function openIndex(index: NameIndex): NameLookUp {
  const filter = Uint8Array.fromBase64(index.filter);
  return (ecosystem, written) => {
    const name = canonicalName(ecosystem, written);
    const hash = hashOf(name);
    if (!mayBeIn(filter, hash)) return NONE;
    const bucket: Listed[] = JSON.parse(index.buckets[hash % BUCKETS] ?? "[]");
    return bucket.filter((listed) => listed.name === name && listed.ecosystem === ecosystem);
  };
}
