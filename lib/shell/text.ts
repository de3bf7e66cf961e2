// A command as text, for those who need no analysis of it.
import { quoted } from "./words.ts";

/** Shell text, or the arguments of a program that is started without a shell. */
export type CommandLine = string | readonly string[];

/** A command line as text. Arguments are quoted, so that the text would run the same. */
export function commandText(line: CommandLine): string {
  return typeof line === "string" ? line : line.map(quoted).join(" ");
}

/** The text without colour codes and invisible characters, and with full-width and styled letters as plain ones. */
export function undisguised(text: string): string {
  if (!/[^\t\n -~]/.test(text)) return text;
  return Bun.stripANSI(text).replace(/[^\t\n -~]/gu, (char) => {
    if (/[\p{Cf}\0\r]/u.test(char)) return "";
    const plain = char.normalize("NFKC");
    return /^[\w ./~*=+-]+$/.test(plain) ? plain : char;
  });
}
