import { type Detector, matchAt, type Secret } from "./secret.ts";

const BEGIN = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const END = /-----END [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
/** Lines of base64 and PEM headers, with real or escaped line breaks. */
const BODY_LINE =
  /(?:[ \t\r\n]|\\[nr]){1,80}(?:[A-Za-z\d+/=]{16,}|[A-Za-z\d+/=]+(?=\r?\n|\\[nr]|$)|(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*)/y;

/** How far after a BEGIN an END closes it, whatever lies between: logs put a prefix on every line. */
const MAX_KEY_LENGTH = 16_384;
const MASK = "[REDACTED PRIVATE KEY]";

/** PEM, OpenSSH and PGP private keys, whole or cut short. */
export const privateKeys: Detector = (text) => {
  const secrets: Secret[] = [];
  if (!text.includes("PRIVATE KEY")) return secrets;
  const ends = [...text.matchAll(END)];
  let next = 0;
  for (const { 0: header, index } of text.matchAll(BEGIN)) {
    if (index < (secrets.at(-1)?.end ?? 0)) continue;
    while ((ends[next]?.index ?? Infinity) < index) next++;
    const closing = ends[next];
    const bodyEnd = endOfBody(text, index + header.length);
    const isClosed = closing && closing.index <= Math.max(index + MAX_KEY_LENGTH, bodyEnd + 80);
    const end = isClosed ? closing.index + closing[0].length : bodyEnd;
    if (end > index + header.length) secrets.push({ from: index, start: index, end, mask: MASK });
  }
  return secrets;
};

function endOfBody(text: string, start: number): number {
  let end = start;
  for (let line = matchAt(BODY_LINE, text, end); line; line = matchAt(BODY_LINE, text, end)) end += line.length;
  return end;
}

/** Where the first key starts whose END may yet arrive. */
export function unfinishedKeyAt(text: string): number | undefined {
  if (!text.includes("PRIVATE KEY")) return undefined;
  const closedUpTo = [...text.matchAll(END)].at(-1)?.index ?? 0;
  const isOpen = ({ 0: header, index }: RegExpExecArray): boolean =>
    index >= closedUpTo &&
    (text.length - index < MAX_KEY_LENGTH + 80 || text.length - endOfBody(text, index + header.length) < 160);
  return [...text.matchAll(BEGIN)].find(isOpen)?.index;
}
