// A Bloom filter. Feeds store one, so a change here is a change of their format.

const PROBES = 12;

export function hashOf(key: string): number {
  return Bun.hash.xxHash32(key);
}

/** The size of a filter for so many keys. It lets about one absent key in 10,000 through. */
export function filterBytesFor(keys: number): number {
  return Math.ceil(keys * 2.5) + 1;
}

export function addToFilter(filter: Uint8Array, hash: number): void {
  for (let probe = 0; probe < PROBES; probe++) {
    const bit = bitOf(filter, hash, probe);
    filter[bit >>> 3] = (filter[bit >>> 3] ?? 0) | (1 << (bit & 7));
  }
}

export function mayBeIn(filter: Uint8Array, hash: number): boolean {
  for (let probe = 0; probe < PROBES; probe++) {
    const bit = bitOf(filter, hash, probe);
    if (((filter[bit >>> 3] ?? 0) & (1 << (bit & 7))) === 0) return false;
  }
  return true;
}

/** Double hashing, with the step made from the hash by a multiplication. */
function bitOf(filter: Uint8Array, hash: number, probe: number): number {
  const step = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) | 1;
  return ((hash + Math.imul(step, probe)) >>> 0) % (filter.length * 8);
}
