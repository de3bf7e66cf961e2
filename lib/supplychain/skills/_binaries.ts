const PROGRAM_NAME = /\.(?:exe|dll|so|dylib|node|msi|dmg|deb|rpm|apk|jar|class|wasm|py[cd])$/i;
/** In hex: ELF, Mach-O in its three forms (the last is also Java's), WebAssembly, and a DOS or Windows header. */
const PROGRAM_MAGIC = /^(?:7f454c46|c[ef]faedfe|feedfac[ef]|cafebabe|0061736d|4d5a(?:..)*?00)/;
const MEDIA_NAME = /\.(?:png|jpe?g|gif|webp|ico|[ot]tf|woff2?)$/i;
/** PNG, JPEG, GIF, WebP, icons and four kinds of font. */
const MEDIA_MAGIC = /^(?:89504e47|ffd8ff|47494638|52494646|00000100|00010000|4f54544f|774f46(?:46|32))/;

/** A name or a header makes a program, but it takes both to pass as a picture or a font. */
export function binaryKindOf(path: string, bytes: Buffer): "program" | "media" | undefined {
  const header = bytes.toString("hex", 0, 16);
  if (PROGRAM_NAME.test(path) || PROGRAM_MAGIC.test(header)) return "program";
  return MEDIA_NAME.test(path) && MEDIA_MAGIC.test(header) ? "media" : undefined;
}
