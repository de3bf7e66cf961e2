// The layout of feed.db, which its reader and its writer share. It is a hash table in which every piece has a checksum:
//
//   hermes-feed VERSION LENGTH CRC\n   of the header
//   header    JSON: the contents, and the measures of the rest
//   buckets   rows of JSON, each after a line break
//   index     for each bucket its end and its CRC; then a Bloom filter of all keys
//   the CRC of the index, in ten digits
//
// A look-up reads the header, the index and the few buckets that the filter does not rule out. So any damage that could
// change its answer is seen, and the rest of the file is not read.

export const FEED_MARK = "hermes-feed";
export const FEED_VERSION = 2;

/** In the index, two unsigned 32-bit numbers, least significant byte first. */
export const BUCKET_ENTRY_BYTES = 8;

export const CHECKSUM_BYTES = 10;

export function checksumOf(index: Uint8Array): string {
  return String(Bun.hash.crc32(index)).padStart(CHECKSUM_BYTES, "0");
}
