// What a key that hermes does not read may be: Hermes Agent's, a variable, or a mistake.
import { AGENT_KEYS, SETTINGS } from "../../lib/config/schema.ts";
import { isTable } from "../../lib/platform/data.ts";
import { didYouMean } from "../../lib/platform/prose.ts";
import { secretKindOf } from "../../lib/redact/names.ts";

const GATEWAY_SWITCH = /^\w+_(?:ALLOW_(?:ALL_USERS|BOTS)|ALLOWED_(?:USERS|CHATS|ROLES))$/i;

/** Warnings on storing this key. None holds the value. */
export function warningsOn(key: string, value: unknown, envFile: string): string[] {
  const isVariable = /^[A-Z][A-Z\d_]+$/.test(key);
  const move = `Put ${key.toUpperCase()} in ${envFile}, and run: hermes config unset ${key}`;
  if (GATEWAY_SWITCH.test(key) && isVariable)
    return [`${key} belongs in .env. The gateway obeys it in config.yaml too, so it changes who is admitted. ${move}`];
  if (/^\w+$/.test(key) && namesSecret(key))
    return [`${key} is a secret, and belongs in .env: agents may read config.yaml. ${move}`];
  if (isVariable || GATEWAY_SWITCH.test(key))
    return [`${key} names an environment variable, and belongs in .env. ${move}`];
  return leavesOf(key, value).flatMap(([name, each]) => secretIn(name, each, envFile) ?? mistakeIn(name) ?? []);
}

/** A key and its value, or those below it if the value is a mapping. */
function leavesOf(key: string, value: unknown): [string, unknown][] {
  const inner = isTable(value) ? Object.entries(value) : [];
  return inner.length > 0 ? inner.flatMap(([name, each]) => leavesOf(`${key}.${name}`, each)) : [[key, value]];
}

function namesSecret(name: string): boolean {
  return /^(?:token|password)$/.test(secretKindOf(name) ?? "");
}

/** Warns of a secret below a section, such as `model.api_key`. That key has to stay, so it should refer to a variable. */
function secretIn(key: string, value: unknown, envFile: string): string | undefined {
  const isSpelledOut = typeof value === "string" && !/^$|\$\{\w+\}/.test(value);
  if (!isSpelledOut || !namesSecret(key.slice(key.lastIndexOf(".") + 1))) return undefined;
  return `${key} is a secret, and belongs in .env: agents may read config.yaml. Put it in ${envFile} under some NAME, and run: hermes config set ${key} '\${NAME}'`;
}

function mistakeIn(key: string): string | undefined {
  const known = [...Object.keys(SETTINGS), ...AGENT_KEYS];
  const isInOpenSection = /^security\.(?:tools|approval)\./.test(key);
  if (isInOpenSection || known.some((each) => each === key || each.startsWith(`${key}.`))) return undefined;
  const slip = didYouMean(key, known, 2);
  // Elsewhere, Hermes Agent has many more keys than are listed here.
  if (!/^(?:security|approvals)\./.test(key)) return slip ? `hermes does not read ${key}.${slip}` : undefined;
  const name = key.slice(key.indexOf(".") + 1);
  const moved = known.find((each) => `.${each}`.endsWith(`.${name}`));
  const section = key.slice(0, key.indexOf("."));
  const suggestion =
    slip ||
    (moved && ` Did you mean ${moved}?`) ||
    didYouMean(key, known, Math.max(2, name.length / 2)) ||
    ` hermes config get ${section} shows the settings.`;
  return `hermes does not read ${key}, and knows no such key of Hermes Agent's.${suggestion}`;
}
