// The catalog's names, in many small JSON texts. Nearly every name is in none, and then nothing is parsed.
import { nameKey } from "../ecosystems/table.ts";
import type { Ecosystem } from "../package.ts";

export type NameIndex = readonly string[];

const BUCKETS = 512;

function bucketOf(key: string): number {
  return Bun.hash.crc32(key) % BUCKETS;
}

export function buildIndex(names: Iterable<readonly [Ecosystem, name: string, position: number]>): NameIndex {
  const buckets = Array.from({ length: BUCKETS }, (): Record<string, number[]> => ({}));
  for (const [ecosystem, name, position] of names) {
    const key = nameKey({ ecosystem, name });
    const bucket = buckets[bucketOf(key)] ?? {};
    bucket[key] = [...new Set([...(bucket[key] ?? []), position])];
  }
  return buckets.map((bucket) => JSON.stringify(bucket));
}

/** The positions that a package's name was indexed with. */
export function positionsOf(index: NameIndex, ecosystem: Ecosystem, name: string): readonly number[] {
  const key = nameKey({ ecosystem, name });
  const bucket = index[bucketOf(key)];
  return bucket?.includes(JSON.stringify(key)) ? (JSON.parse(bucket)[key] ?? []) : [];
}
