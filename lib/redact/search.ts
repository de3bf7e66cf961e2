// A regular expression tries each of its alternatives at every offset. Instead, one pass with a table finds where any
// detector's word may start, and the expressions run only there.

const TRIGRAMS = 1 << 15;
/** Marks the first three characters of every word that is searched for. */
const STARTS = new Uint8Array(TRIGRAMS);

/** Goes through one text, given its {@link wordStarts}: each call finds the next match at or after an offset. */
export type Search = (text: string, starts: readonly number[]) => (from: number) => RegExpExecArray | null;

export function patternSearch(pattern: RegExp): Search {
  return (text) => (from) => {
    pattern.lastIndex = from;
    return pattern.exec(text);
  };
}

/** Searches for any of many words, each of three characters or more. */
export function wordSearch(words: readonly string[], flags: "" | "i"): Search {
  const pattern = new RegExp(words.join("|").replaceAll(".", "\\."), `${flags}y`);
  const own = new Set(words.map((word) => trigramAt(word, 0)));
  for (const trigram of own) STARTS[trigram] = 1;
  return (text, starts) => {
    let next = 0;
    return (from) => {
      while (next < starts.length) {
        const at = starts[next++] ?? 0;
        if (at < from || !own.has(trigramAt(text, at))) continue;
        pattern.lastIndex = at;
        const match = pattern.exec(text);
        if (match) return match;
      }
      return null;
    };
  };
}

/** The offsets at which a word of any {@link wordSearch} may start. */
export function wordStarts(text: string): number[] {
  const starts: number[] = [];
  let trigram = rolled(rolled(0, text, 0), text, 1);
  for (let at = 2; at < text.length; at++) {
    trigram = rolled(trigram, text, at);
    if (STARTS[trigram] === 1) starts.push(at - 2);
  }
  return starts;
}

function trigramAt(text: string, at: number): number {
  return rolled(rolled(rolled(0, text, at), text, at + 1), text, at + 2);
}

/** Moves a trigram on by one character. Five bits of each are kept, which also folds case. */
function rolled(trigram: number, text: string, at: number): number {
  return ((trigram << 5) | (text.charCodeAt(at) & 31)) & (TRIGRAMS - 1);
}
