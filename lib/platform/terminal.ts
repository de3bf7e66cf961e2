/** Control, invisible and bidirectional characters: whatever could move the cursor or disguise text. */
const HIDDEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}\u115F\u1160\u3164\uFFA0]|\u034F/gu;

/** Untrusted text as one inert line. GitHub's runner obeys a leading `::` and `##[` anywhere, so those break too. */
export function printable(text: string): string {
  return text
    .replace(HIDDEN, (char) => (char === "\n" ? "\\n" : `\\u{${(char.codePointAt(0) ?? 0).toString(16)}}`))
    .replace(/^(\s*):(?=:)/, "$1\\:")
    .replaceAll("##[", "##\\[");
}

/** JSON that is as inert as {@link printable} text and still parses to the same value. */
export function printableJson(value: unknown, indent = 0): string {
  const escaped = (text: string): string =>
    text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return JSON.stringify(value, null, indent)
    .replace(/[^\0-~]+/g, (run) => run.replace(HIDDEN, escaped))
    .replaceAll("##[", "##\\u005b");
}

type Paint = (text: string) => string;
export type Palette = Readonly<Record<"bold" | "dim" | "red" | "green" | "yellow" | "cyan", Paint>>;

/** Colours, or functions that leave text as it is. */
export function palette(enabled: boolean): Palette {
  const paint = (on: number, off: number): Paint => (enabled ? (text) => `\x1b[${on}m${text}\x1b[${off}m` : String);
  return {
    bold: paint(1, 22),
    dim: paint(2, 22),
    red: paint(31, 39),
    green: paint(32, 39),
    yellow: paint(33, 39),
    cyan: paint(36, 39),
  };
}
