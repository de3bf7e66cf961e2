import { redact, redactData } from "../../redact/redact.ts";
import type { Server } from "./config.ts";
import { withDefaults } from "./variables.ts";

/** Where an entry holds a secret in plain text. Each result completes "<the server> …", and none quotes a value. */
export function inlineSecrets({ name, key, argv, env, headers, settings, url = "" }: Server): string[] {
  const named = (table: Readonly<Record<string, string>>, kind: string): string[] =>
    Object.entries(table).flatMap(([name, value]) =>
      holdsSecret(value, name) ? [`has a secret in the ${kind} ${name}`] : [],
    );
  const isInArgs = argv.some(
    (word, at) => !isFlag(word) && holdsSecret(word, isFlag(argv[at - 1]) ? argv[at - 1] : ""),
  );
  return [
    ...(name === key ? [] : ["has a secret in its name"]),
    ...named(env, "variable"),
    ...named(headers, "header"),
    ...named(settings, "setting"),
    ...(isInArgs ? ["has a secret in its arguments"] : []),
    ...(holdsSecret(url) ? ["has a secret in its URL"] : []),
  ];
}

/** Whether a word is a flag that may name the word after it. */
function isFlag(word = ""): boolean {
  return /^--(?!no-)[\w-]+$/.test(word);
}

/** A part of a text that stands for a secret which is kept elsewhere, or which the reader is to fill in. */
const STAND_IN = new RegExp(
  [
    /\$\{[^{}]*\}|\$\([^()]*\)|(?<!\w)\$[A-Za-z_]\w*|%[A-Za-z_]\w+%/,
    /\{(?:env|file):[^{}]*\}|\{\{[^{}]*\}\}|\b(?:op|vault|keychain):\/\/.*/,
    /(?<!\w)<[^<>]*>|(?<![a-z])your[_ -][\w -]*/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gi",
);
/** A placeholder that the redactor leaves alone. */
const VARIABLE = "$VARIABLE";

const BLANK = /^(?:\d{1,5}|todo|tbd|(?:change|replace)[_ -]?me|placeholder)$|[_ -]here$|(?:xxx|\*\*\*|\.\.\.)$/i;
const CHOICE = /^(?:true|false|yes|no|on|off|none|null|auto|oauth2?|oidc|basic|bearer|token|api[_-]?key)$/i;
/** A file's path. Base64 can start with a slash too, but then has a long run of mixed-case letters and digits. */
const PATH = /^(?:[~.]{0,2}[\\/]|[a-z]:[\\/])|\.(?:json|pem|key|p12|txt)$/i;
const RANDOM_RUN = /(?<![A-Za-z\d])(?=[a-z\d]*[A-Z])(?=[A-Za-z]*\d)[A-Za-z\d]{16}/;

function holdsSecret(value: string, name = ""): boolean {
  const given = withDefaults(value);
  if (BLANK.test(given) || CHOICE.test(given)) return false;
  const text = given.replace(STAND_IN, () => VARIABLE);
  // The name says that a literal value is a secret. Around a stand-in, or in a path, one has to look like a secret.
  const isLiteral = text === given && (!PATH.test(text) || RANDOM_RUN.test(text));
  return (isLiteral ? redactData(text, name) : redact(text)) !== text;
}
