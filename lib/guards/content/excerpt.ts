import { printable } from "../../platform/terminal.ts";
import { redact } from "../../redact/redact.ts";

const MAX_READ = 1000;
const MAX_SHOWN = 80;

/** Untrusted text as a short, redacted and inert quotation. */
export function excerptOf(text: string): string {
  const line = redact(cutBetweenWords(text, MAX_READ)).replace(/\s+/g, " ").trim();
  return printable(cutBetweenWords(line, MAX_SHOWN));
}

/** Shortens text between words, since half of a secret would no longer be recognised as one. */
function cutBetweenWords(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, text.lastIndexOf(" ", maxLength) + 1)}…` : text;
}
