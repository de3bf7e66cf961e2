/** One position of a pattern: a character, any character (null), or a set. */
type Step = string | null | ((char: string) => boolean);

/**
 * Compiles a pattern with the rules of Python's fnmatch: `*`, `?`, `[set]` and `[!set]`, where `/` is nothing special.
 * The pieces between stars are found left to right without backtracking, so time grows linearly with the text.
 */
export function fnmatch(pattern: string): (text: string) => boolean {
  const [first = [], ...rest] = piecesOf(pattern);
  const last = rest.pop();
  const literal = /^[^*?[]*/.exec(pattern)?.[0] ?? "";
  return (text) => {
    if (!text.startsWith(literal)) return false;
    const chars: ArrayLike<string> = /[\uD800-\uDBFF]/.test(text) ? [...text] : text;
    if (!fitsAt(first, chars, 0)) return false;
    if (!last) return chars.length === first.length;
    const end = chars.length - last.length;
    let at = first.length;
    for (const piece of rest) {
      while (at + piece.length <= end && !fitsAt(piece, chars, at)) at++;
      at += piece.length;
    }
    return at <= end && fitsAt(last, chars, end);
  };
}

function fitsAt(piece: readonly Step[], chars: ArrayLike<string>, at: number): boolean {
  return piece.every((step, index) => {
    const char = chars[at + index];
    return char !== undefined && (typeof step === "function" ? step(char) : step === null || step === char);
  });
}

function piecesOf(pattern: string): Step[][] {
  const pieces: Step[][] = [[]];
  // A `]` straight after `[` or `[!` is a member, and a `[` that never closes is an ordinary character.
  for (const [token] of pattern.matchAll(/\[(?:![\s\S]|[^!])[^\]]*\]|[\s\S]/gu)) {
    if (token === "*") pieces.push([]);
    else if (token === "?") pieces.at(-1)?.push(null);
    else pieces.at(-1)?.push(token.startsWith("[") && token.length > 1 ? setOf(token.slice(1, -1)) : token);
  }
  return pieces;
}

function setOf(body: string): Step {
  const negated = body.startsWith("!");
  const code = (char = ""): number => char.codePointAt(0) ?? 0;
  const ranges = [...body.slice(negated ? 1 : 0).matchAll(/([\s\S])(?:-([\s\S]))?/gu)].map(([, from, to]) => ({
    from: code(from),
    to: code(to ?? from),
  }));
  return (char) => ranges.some(({ from, to }) => from <= code(char) && code(char) <= to) !== negated;
}
