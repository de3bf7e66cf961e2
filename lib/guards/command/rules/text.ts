import type { RuleContext } from "../context.ts";
import type { CheckResult, Family } from "../family.ts";
import { defineRules } from "../family.ts";
import type { Hit } from "../rule.ts";

const RULES = defineRules({
  malformed: {
    id: "text.malformed",
    keys: ["command parser limit or malformed executable payload"],
    tier: "floor",
    why: "cannot be parsed, so nobody can tell what it would run",
    safer: "Correct its quotes and brackets",
    example: "grep 'unclosed",
  },
  limit: {
    id: "text.limit",
    keys: ["command parser limit exceeded"],
    tier: "floor",
    why: "is too large or too deeply nested to judge",
    safer: "Split it into smaller commands",
    example: `echo ${"{a,b}".repeat(15)}`,
  },
  invisible: {
    id: "text.invisible",
    keys: ["invisible or bidirectional Unicode control character (possible obfuscation)"],
    tier: "personal",
    why: "holds an invisible or bidirectional character, so what you read may not be what runs",
    safer: "Type the command again without it",
    example: "git\u200B status",
  },
  control: {
    id: "text.terminal-escape",
    keys: ["terminal escape or control character (possible obfuscation)"],
    tier: "personal",
    why: "holds a raw control character, which can hide or rewrite text on a terminal",
    safer: "Write it as an escape, as in printf '\\033[1m'",
    example: "echo \x1B[8mhidden",
  },
});

/** Invisible characters that are ordinary spelling: in joined emoji, regional flags, and scripts that use joiners. */
const HONEST =
  /(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\uFE0F?)\u200D(?=\p{Extended_Pictographic})|\u{1F3F4}[\u{E0061}-\u{E007A}]{5}\u{E007F}|(?<=[\u0600-\u06FF\u0900-\u0DFF])\p{Join_Control}/gu;
const INVISIBLE =
  /(?![\u0600-\u0605])[\p{Cf}\p{Zl}\p{Zp}\u115F\u1160\u3164\uFFA0]|\p{Variation_Selector}{2}|[ -"$-)+-/:-~]\p{Variation_Selector}/u;
const CONTROL = /(?![\t\n]|\r\n|\r$)\p{Cc}/u;

export function pastLimit(reason: string): Hit {
  return { ...RULES.limit, why: `cannot be judged: ${reason}` };
}

function wholeText({ text, analysis: { error, isWindows } }: RuleContext): CheckResult {
  const broken = error && !isWindows && RULES[error.kind];
  return [
    broken && { ...broken, why: `${broken.why} (${error.message.slice(0, 80)})` },
    /[^\t\n -~]/.test(text) && [
      INVISIBLE.test(text.replace(HONEST, "")) && RULES.invisible,
      CONTROL.test(text) && RULES.control,
    ],
  ];
}

export const text: Family = { title: "The text itself", rules: RULES, wholeText };
