import { constants, inflateRawSync } from "node:zlib";
import { MAX_CONTENT_BYTES } from "../../guards/content/scan.ts";
import { MIB } from "../../platform/read.ts";

const MAX_INFLATED = 32 * MIB;
const MAX_STREAMS = 5000;
/** The method in a zlib header. */
const DEFLATE = 8;
/** What makes a PDF more than pages: a script, a program to launch, an attachment, encryption, or a zip archive. */
const MORE_THAN_PAGES = /\/(?:JavaScript|Launch|EmbeddedFiles?|RichMedia|XFA|Encrypt)\b|\/JS\s*[(<]|PK\cC\cD/;
/** In a block of text: a string, a string in hex, a gap as wide as a space, or a move to another place. */
const SHOWN = /(?<!\\)\(((?:[^\\()]|\\.){0,2000})\)|<([\da-fA-F]{2,4000})>|-(?:[2-9]\d\d|1[5-9]\d|\d{4})|T[dDm*]/g;

/**
 * The text of a PDF's pages, as far as its fonts use ASCII's codes.
 * Nothing if the file is more than pages, or too large to tell.
 */
export function pdfText(bytes: Buffer): string | undefined {
  const raw = bytes.toString("latin1");
  const parts = [raw];
  let room = MAX_INFLATED;
  for (const { 0: opening, index } of raw.matchAll(/(?<!end)stream\r?\n/g)) {
    const stream = inflated(bytes.subarray(index + opening.length), room);
    if (stream === undefined || parts.push(stream) > MAX_STREAMS) return undefined;
    room -= stream.length;
  }
  if (!raw.slice(-64).includes("%%EOF") || parts.some((part) => MORE_THAN_PAGES.test(unescaped(part))))
    return undefined;
  const text = parts.flatMap(textBlocks).map(shownIn).join("\n");
  return text.length > MAX_CONTENT_BYTES ? undefined : text;
}

/** A stream's content: empty if it is not deflated, and nothing if it is larger than `room`. */
function inflated(stream: Buffer, room: number): string | undefined {
  if (((stream[0] ?? 0) & 0x0f) !== DEFLATE) return "";
  try {
    // Without its header, so that a wrong checksum hides nothing: viewers ignore it too.
    return inflateRawSync(stream.subarray(2), {
      maxOutputLength: room + 1,
      finishFlush: constants.Z_SYNC_FLUSH,
    }).toString("latin1");
  } catch (error) {
    return error instanceof RangeError ? undefined : "";
  }
}

/** Undoes `#4A`, with which a name can be disguised. */
function unescaped(part: string): string {
  return part.replace(/#([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

function textBlocks(part: string): string[] {
  return part
    .split(/(?<!\S)BT(?=[\s/])/)
    .slice(1)
    .map((block) => block.split(/\sET\s/, 1)[0] ?? "");
}

function shownIn(block: string): string {
  const pieces = [...block.matchAll(SHOWN)].map(([, plain, hex]) =>
    hex ? Buffer.from(hex, "hex").toString("latin1") : (plain?.replace(/\\([0-7]{1,3}|.)/g, escaped) ?? " "),
  );
  return pieces.join("").replaceAll("\0", "");
}

function escaped(_: string, code: string): string {
  return /^[0-7]/.test(code) ? String.fromCharCode(Number.parseInt(code, 8)) : code.replace(/[nrt]/, " ");
}
