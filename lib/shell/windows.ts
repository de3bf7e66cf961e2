import type { Word } from "./types.ts";
import { literal } from "./words.ts";

/**
 * The commands in cmd or PowerShell text, each as its words, and whether a pipe leads into it.
 * This is no parser for either: it only splits at their separators and brackets, and keeps backslashes.
 */
export function windowsCommands(text: string): { argv: Word[]; isPiped: boolean }[] {
  const commands = [{ argv: [] as Word[], isPiped: false }];
  for (const [token] of text.matchAll(/(?:"[^"]*"?|'[^']*'?|[^\s"';|&(){}])+|\|\||[;|&(){}\n]/g)) {
    if (/^[;|&(){}\n]/.test(token)) commands.push({ argv: [], isPiped: token === "|" });
    else commands.at(-1)?.argv.push(literal(token.replace(/["'^`]/g, ""), token));
  }
  return commands.filter(({ argv }) => argv.length > 0);
}

/** Whether text that bash cannot parse was written for PowerShell or cmd instead. */
export function looksLikeWindows(text: string): boolean {
  return /^[\s&(]*(?:[A-Z][a-z]+-[A-Z]\w+|iex|irm|iwr|powershell|pwsh|cmd|rd|del|icacls|reg)\b/i.test(text);
}
