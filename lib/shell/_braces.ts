/** The longest sequence that is spelled out. A longer one differs only in a counter, so its ends stand for it. */
const SEQUENCE_SAMPLE = 4;

/** The alternatives of `{a,b}` or `{1..9}`, still as shell text. */
export function braceAlternatives(braces: string): string[] {
  const inner = braces.slice(1, -1);
  const [, from, to] = /^(-?\d+|[A-Za-z])\.\.(-?\d+|[A-Za-z])(?:\.\.-?\d+)?$/.exec(inner) ?? [];
  if (from !== undefined && to !== undefined) return sequence(from, to);
  const alternatives: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: token, index } of inner.matchAll(/\\.|'[^']*'|"(?:[^"\\]|\\.)*"|[{}(),]/gs)) {
    if (token === "{" || token === "(") depth++;
    else if (token === "}" || token === ")") depth--;
    else if (token === "," && depth === 0) {
      alternatives.push(inner.slice(start, index));
      start = index + 1;
    }
  }
  // Without a comma of its own the pair is literal, though braces inside it may not be.
  return start === 0 ? [`\\{${inner}\\}`] : [...alternatives, inner.slice(start)];
}

function sequence(from: string, to: string): string[] {
  const isLetters = /[A-Za-z]/.test(from);
  const [first = 0, last = 0] = [from, to].map((end) => (isLetters ? end.charCodeAt(0) : Number(end)));
  const length = Math.min(Math.abs(last - first) || 0, SEQUENCE_SAMPLE - 1);
  const members = [...Array.from({ length }, (_, step) => first + step * Math.sign(last - first)), last];
  return members.map((member) => (isLetters ? `\\${String.fromCharCode(member || 63)}` : String(member)));
}
