const TRIGRAMS = 1 << 15;

/** Finds the next match at or after an offset. */
export type Search = (text: string, from: number) => RegExpExecArray | null;

/** Searches with a global pattern. */
export function patternSearch(pattern: RegExp): Search {
  return (text, from) => {
    pattern.lastIndex = from;
    return pattern.exec(text);
  };
}

/**
 * Searches for any of many words, each of three characters or more. A regular expression would try every word at every
 * offset; here it runs only where a table says that the next three characters may start one.
 */
export function wordSearch(words: readonly string[], flags: "" | "i"): Search {
  const pattern = new RegExp(words.join("|").replaceAll(".", "\\."), `${flags}y`);
  const starts = new Uint8Array(TRIGRAMS);
  for (const word of words) starts[rolled(rolled(rolled(0, word, 0), word, 1), word, 2)] = 1;
  return (text, from) => {
    for (let at = nextStart(starts, text, from); at >= 0; at = nextStart(starts, text, at + 1)) {
      pattern.lastIndex = at;
      const match = pattern.exec(text);
      if (match) return match;
    }
    return null;
  };
}

/** Moves a trigram on by one character. Five bits of each are kept, which also folds case. */
function rolled(trigram: number, text: string, at: number): number {
  return ((trigram << 5) | (text.charCodeAt(at) & 31)) & (TRIGRAMS - 1);
}

function nextStart(starts: Uint8Array, text: string, from: number): number {
  let trigram = 0;
  for (let at = from; at < text.length; at++) {
    trigram = rolled(trigram, text, at);
    if (starts[trigram] === 1 && at - 2 >= from) return at - 2;
  }
  return -1;
}
