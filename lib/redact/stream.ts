import { unfinishedKeyAt } from "./private-keys.ts";
import { findSecrets, masked, redact } from "./redact.ts";

/** The most of one line that is held back. A longer line is passed on in parts. */
const MAX_HELD = 256 * 1024;
/** What stays held of such a line: more than it takes to recognise any secret. */
const OVERLAP = 8 * 1024;

/** Redacts text that arrives in pieces, in bounded memory. Each line is passed on as soon as it is complete. */
export class Redactor {
  #held = "";
  /** The rest of a secret that was too long to hold, which is being dropped. */
  #dropping: RegExp | undefined;

  /** Takes the next piece, and returns the output that is now certain. */
  push(piece: string): string {
    const fresh = this.#afterDropping(piece);
    const text = this.#held + fresh;
    this.#held = text;
    if (!/[\r\n]/.test(fresh) && text.length <= MAX_HELD) return "";

    const secrets = findSecrets(text);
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
    return masked(text, secrets, cut);
  }

  /** Returns the rest of the output. */
  end(): string {
    const rest = redact(this.#held);
    this.#held = "";
    return rest;
  }

  #afterDropping(piece: string): string {
    const rest = this.#dropping ? piece.replace(this.#dropping, "") : piece;
    if (rest !== "") this.#dropping = undefined;
    return rest;
  }
}
