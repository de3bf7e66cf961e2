const PROGRAM_NAME = /\.(?:exe|dll|so|dylib|node|msi|dmg|deb|rpm|apk|jar|class|wasm|py[cd])$/i;
/** How programs start, in hex: ELF, Mach-O's three forms (the last is also Java's), WebAssembly, DOS and Windows. */
const PROGRAM_MAGIC = /^(?:7f454c46|c[ef]faedfe|feedfac[ef]|cafebabe|0061736d|4d5a(?:..)*?00)/;
const MEDIA_NAME = /\.(?:png|jpe?g|gif|webp|ico|[ot]tf|woff2?)$/i;
/** How PNG, JPEG, GIF, WebP, icons and four kinds of font start, in hex. */
const MEDIA_MAGIC = /^(?:89504e47|ffd8ff|47494638|52494646|00000100|00010000|4f54544f|774f46(?:46|32))/;

/** Tells a program by its name or its header, and a picture or a font only by both. */
export function binaryKindOf(path: string, bytes: Buffer): "program" | "media" | undefined {
  const header = bytes.toString("hex", 0, 16);
  if (PROGRAM_NAME.test(path) || PROGRAM_MAGIC.test(header)) return "program";
  return MEDIA_NAME.test(path) && MEDIA_MAGIC.test(header) ? "media" : undefined;
}
