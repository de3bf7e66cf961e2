import unhomoglyph from "unhomoglyph";
import { remembered } from "../../platform/lazy.ts";

const UNSEEN = /[\p{M}\p{Cf}\p{Default_Ignorable_Code_Point}]|(?!\s)\p{Cc}/gu;
const TAG = /[\u{E0020}-\u{E007E}]/gu;
const CHARACTER_REFERENCE = /&#(x[\da-f]{1,6}|\d{1,7});|&nbsp;/gi;
const EMPHASIS_TAG = /<\/?(?:[biu]|em|strong|mark)>/gi;
const GREEK_OR_CYRILLIC = /[\u0370-\u052F]/g;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;

interface Line {
  /** Where it starts in the folded text. */
  readonly start: number;
  /** Its number in the file. */
  readonly number: number;
  /** Where the code fence that it stands in opens. */
  readonly fence: number | undefined;
}

/** A text as a model would understand it, with disguises and padding undone, and the way back to its real lines. */
export class FoldedText {
  readonly text: string;
  readonly #lines: Line[] = [];

  constructor(lines: readonly string[]) {
    const kept: string[] = [];
    let start = 0;
    let fence: { marker: string; start: number } | undefined;
    for (const [index, raw] of lines.entries()) {
      const line = foldLine(raw);
      if (line === "" && kept.at(-1) === "") continue;
      const [marker] = FENCE.exec(line) ?? [];
      if (marker && !fence) fence = { marker, start };
      else if (fence && marker === line && marker.startsWith(fence.marker)) fence = undefined;
      this.#lines.push({ start, number: index + 1, fence: fence?.start });
      kept.push(line);
      start += line.length + 1;
    }
    // A command that a backslash continues is one line. The length stays the same, and so do the offsets.
    this.text = kept.join("\n").replaceAll("\\\n", "\\ ");
  }

  lineAt(offset: number): Line {
    let [low, high] = [0, this.#lines.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.#lines[middle]?.start ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return this.#lines[low] ?? { start: 0, number: 1, fence: undefined };
  }

  before(offset: number, length: number): string {
    return this.text.slice(Math.max(0, offset - length), offset);
  }

  /** Like {@link before}, but no further back than the start of the line. */
  lineBefore(offset: number, length: number): string {
    return this.before(offset, Math.min(offset - this.lineAt(offset).start, length));
  }

  /** Whether Markdown shows the text at an offset as code, in a block or a span. */
  isInCode(offset: number): boolean {
    return this.lineAt(offset).fence !== undefined || this.lineBefore(offset, 200).split("`").length % 2 === 0;
  }

  after(offset: number, length: number): string {
    return this.text.slice(offset, offset + length);
  }
}

/** Turns Unicode tag characters into the ASCII that they mirror, which is how models read them. */
export function untagged(text: string): string {
  return text.replace(TAG, (tag) => String.fromCharCode((tag.codePointAt(0) ?? 0) - 0xe0000));
}

function foldLine(raw: string): string {
  const line = raw.replace(EMPHASIS_TAG, "").replace(CHARACTER_REFERENCE, referenced);
  return (/[^\t -~]/.test(line) ? plainLetters(line) : line).replace(/\s+/g, " ").trim().replace(/^\* /, "- ");
}

function referenced(_: string, digits: string | undefined): string {
  const code = digits === undefined ? 32 : Number(`0${digits}`);
  return code <= 0x10ffff ? String.fromCodePoint(code) : " ";
}

/** Folds a line as NFKC does, less the accents. Marks go first, since ordering a long run takes quadratic time. */
function plainLetters(line: string): string {
  return untagged(line)
    .replace(UNSEEN, "")
    .normalize("NFKD")
    .replace(UNSEEN, "")
    .replace(/[‘’]/g, "'")
    .replace(/[“”«»「」]/g, '"')
    .replace(GREEK_OR_CYRILLIC, latinTwin);
}

const latinTwin: (letter: string) => string = remembered(
  (letter: string) => [letter.toLowerCase(), letter].map(unhomoglyph).find((twin) => /^[a-z]$/i.test(twin)) ?? letter,
);
