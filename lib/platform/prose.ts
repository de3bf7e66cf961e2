const WIDTH = 100;

/** "1 file", "1,316 packages". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  // Not toLocaleString: loading ICU would cost more than a whole scan.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? singular : plural}`;
}

/** "512 B", "3.4 MiB". */
export function byteSize(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

/** Breaks text into lines. The first begins with `lead`, and the rest are indented to match. */
export function wrapped(text: string, lead = ""): string[] {
  const lines: string[] = [];
  const indent = Bun.stringWidth(lead);
  let line = "";
  for (const word of text.split(" ")) {
    // A line that began with `::` would be a command to GitHub's runner.
    if (line && indent + Bun.stringWidth(`${line} ${word}`) > WIDTH && !word.startsWith("::")) {
      lines.push(line);
      line = "";
    }
    line += line ? ` ${word}` : word;
  }
  return [...lines, line].map((each, index) => (index === 0 ? lead : " ".repeat(indent)) + each);
}

/** Rows as lines, their cells padded into columns by the width that a terminal gives them. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries())
      widths[index] = Math.max(widths[index] ?? 0, Math.min(Bun.stringWidth(cell), 60));
  }
  return rows.map((row) =>
    row
      .map((cell, index) => cell + " ".repeat(Math.max(0, (widths[index] ?? 0) - Bun.stringWidth(cell))))
      .join("  ")
      .trimEnd(),
  );
}

/** A sentence that offers the candidate closest to a mistyped word, with a space before it; or nothing. */
export function didYouMean(
  word: string,
  candidates: Iterable<string>,
  maxSlips: number = Math.max(2, word.length / 3),
): string {
  const { distance }: typeof import("fastest-levenshtein") = require("fastest-levenshtein");
  const typed = word.toLowerCase();
  let best: string | undefined;
  let bestScore = maxSlips + 0.5;
  for (const candidate of candidates) {
    const known = candidate.toLowerCase();
    const score = Math.min(distance(typed, known), typed.length >= 3 && known.includes(typed) ? 2 : Infinity);
    if (score < bestScore) [best, bestScore] = [candidate, score];
  }
  return best === undefined ? "" : ` Did you mean ${best}?`;
}

/** The first few items, and a count of the rest: "a, b and 3 more". */
export function firstFew(items: readonly string[], most: number): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

/** "5 minutes", "3 hours", "2 days": the time since then. */
export function timeSince(then: Date, now: Date): string {
  const minutes = Math.max(0, Math.round((now.getTime() - then.getTime()) / 60_000));
  if (minutes < 60) return counted(minutes, "minute");
  return minutes < 48 * 60
    ? counted(Math.floor(minutes / 60), "hour")
    : counted(Math.floor(minutes / (24 * 60)), "day");
}
