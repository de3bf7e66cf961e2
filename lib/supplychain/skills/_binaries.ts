/** An `asset` does nothing by itself: a picture, a font, a recording, or what a file manager leaves behind. */
type BinaryKind = "program" | "asset" | "pdf";

const PROGRAM_NAME = /\.(?:exe|dll|so|dylib|node|msi|dmg|deb|rpm|apk|jar|class|wasm|py[cd])$/i;
/** How programs start, in hex: ELF, Mach-O's three forms (the last is also Java's), WebAssembly, DOS and Windows. */
const PROGRAM_MAGIC = /^(?:7f454c46|c[ef]faedfe|feedfac[ef]|cafebabe|0061736d|4d5a(?:..)*?00)/;

/** The harmless kinds, by their names and how they start, in hex. */
const KINDS: readonly (readonly [BinaryKind, RegExp, RegExp])[] = [
  ["asset", /\.(?:png|jpe?g|gif|webp|ico)$/i, /^(?:89504e47|ffd8ff|47494638|52494646|00000100)/],
  ["asset", /\.(?:[ot]tf|woff2?)$/i, /^(?:00010000|4f54544f|774f46(?:46|32))/],
  [
    "asset",
    /\.(?:mp[34]|m4a|wav|ogg|flac|webm)$/i,
    /^(?:494433|fff[23b]|.{8}66747970|52494646|4f676753|664c6143|1a45dfa3)/,
  ],
  ["asset", /(?:^|\/)\.DS_Store$/, /^0000000142756431/],
  ["asset", /(?:^|\/)\._[^/]+$/, /^00051607/],
  ["asset", /(?:^|\/)Thumbs\.db$/i, /^d0cf11e0/],
  ["pdf", /\.pdf$/i, /^255044462d/],
];

/** Tells a program by its name or its header, and any other kind only by both. */
export function binaryKindOf(path: string, bytes: Buffer): BinaryKind | undefined {
  const header = bytes.toString("hex", 0, 16);
  if (PROGRAM_NAME.test(path) || PROGRAM_MAGIC.test(header)) return "program";
  return KINDS.find(([, name, magic]) => name.test(path) && magic.test(header))?.[0];
}
