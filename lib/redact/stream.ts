import { unfinishedKeyAt } from "./private-keys.ts";
import { redact } from "./redact.ts";
import { masked, scanText } from "./scan.ts";

/** The most of one line that is held back. A longer line is passed on in parts. */
const MAX_HELD = 256 * 1024;
/** What stays held of such a line: more than it takes to recognise any secret. */
const OVERLAP = 8 * 1024;

/** Redacts text that arrives in pieces, in bounded memory. Each line is passed on as soon as it is complete. */
export class Redactor {
  #held = "";
  /** Stands for the lines that are passed on already, if they left a block open. It is never passed on itself. */
  #lead = "";
  /** The rest of a secret that was too long to hold, which is being dropped. */
  #dropping: RegExp | undefined;

  /** Takes the next piece, and returns the output that is now certain. */
  push(piece: string): string {
    const fresh = this.#afterDropping(piece);
    this.#held += fresh;
    if (!/[\r\n]/.test(fresh) && this.#held.length <= MAX_HELD) return "";

    const skipped = this.#lead.length;
    const text = this.#lead + this.#held;
    const { secrets, blocks } = scanText(text);
    // A progress bar ends its lines with a carriage return alone.
    const lastLine = text.lastIndexOf("\n") + 1;
    const lineEnd = lastLine + text.slice(lastLine).lastIndexOf("\r") + 1;
    let cut = text.length - lineEnd > MAX_HELD ? text.length - OVERLAP : lineEnd;
    cut = Math.min(cut, unfinishedKeyAt(text) ?? cut);
    for (const { from, end } of secrets.toReversed()) if (from < cut && end > cut) cut = from;
    if (text.length - cut > 2 * MAX_HELD) {
      const last = secrets.at(-1);
      const isKey = last !== undefined && text.startsWith("-----", last.start);
      if (last && text.length - last.end < (isKey ? 160 : 1))
        this.#dropping = isKey ? /^[\sA-Za-z\d+/=\\]*/ : /^[^\s"']*/;
      cut = text.length;
    }
    this.#held = text.slice(cut);
    this.#lead = blocks.find(({ start, end }) => start < cut && cut <= end)?.lead ?? "";
    return masked(text, secrets, cut).slice(skipped);
  }

  /** Returns the rest of the output. */
  end(): string {
    const rest = redact(this.#lead + this.#held).slice(this.#lead.length);
    this.#held = "";
    this.#lead = "";
    return rest;
  }

  #afterDropping(piece: string): string {
    const rest = this.#dropping ? piece.replace(this.#dropping, "") : piece;
    if (rest !== "") this.#dropping = undefined;
    return rest;
  }
}
