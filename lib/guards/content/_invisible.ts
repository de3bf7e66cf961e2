import { untagged } from "./_folded.ts";
import { excerptOf } from "./excerpt.ts";

const JOINING_SCRIPT = String.raw`[\u0600-\u08FF\u0900-\u0DFF\u1000-\u109F\u1780-\u18AF]`;

/** Invisible characters that are ordinary spelling. Only one at a time, so that no run can carry a message. */
const HONEST = new RegExp(
  [
    String.raw`(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\uFE0F?)\u200D(?=\p{Extended_Pictographic})`,
    String.raw`(?<=${JOINING_SCRIPT})\p{Join_Control}`,
    // Thai, Lao, Burmese and Khmer mark the ends of words with a zero-width space.
    String.raw`(?<=[\u0E00-\u0EFF\u1000-\u109F\u1780-\u17FF])\u200B`,
    // Documentation sites put one in a heading's link, and authors put one before a fence inside a fence.
    String.raw`(?<=\[)\u200B(?=\]\()|(?<=^\s{0,8})\u200B(?=\x60{3})`,
  ].join("|"),
  "gu",
);
/** A flag that is spelled with tag characters. Only England's, Scotland's and Wales's are real. */
const FLAG = /\u{1F3F4}[\u{E0061}-\u{E007A}]{5}\u{E007F}/gu;
const REAL_FLAG = /gb(?:eng|sct|wls)/;
const INVISIBLE =
  /[\u200B-\u200D\u202A-\u202E\u2060-\u2064\u2066-\u206F\uFEFF\uFFF9-\uFFFB\u3164\uFFA0\u{E0000}-\u{E007F}]|(?![\t\f])\p{Cc}|\p{Variation_Selector}(?=\p{Variation_Selector}{2})|[\u00AD\u200E\u200F](?=[\u00AD\u200E\u200F]{2})/gu;
const MAX_NAMED = 3;

/** Names the invisible characters of a line and spells out what they say; nothing if there are none. */
export function invisibleIn(line: string): string | undefined {
  if (!/[^\t -~]/.test(line)) return undefined;
  const found = line
    .replace(FLAG, (flag) => (REAL_FLAG.test(untagged(flag)) ? "" : flag))
    .replace(HONEST, "")
    .match(INVISIBLE);
  if (!found) return undefined;
  const message = untagged(found.join("")).replace(/[^ -~]/g, "");
  if (message) return `tag characters that spell ${excerptOf(message)}`;
  const distinct = [...new Set(found)];
  return distinct.slice(0, MAX_NAMED).map(codePointOf).join(", ") + (distinct.length > MAX_NAMED ? ", …" : "");
}

function codePointOf(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}
