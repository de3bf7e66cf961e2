import * as v from "valibot";
import { lazy } from "../platform/lazy.ts";
import { asTyped } from "./typography.ts";

const TRUE_WORDS: ReadonlySet<string> = new Set(["true", "yes", "on", "1"]);
const FALSE_WORDS: ReadonlySet<string> = new Set(["false", "no", "off", "0"]);

/** Reads a switch as YAML 1.1, a quoted string or an environment variable spells it. */
export function parseSwitch(value: unknown): boolean | undefined {
  const word = typeof value === "object" ? "" : String(value).trim().toLowerCase();
  if (TRUE_WORDS.has(word)) return true;
  return FALSE_WORDS.has(word) ? false : undefined;
}

/** A schema that first rewrites the spellings that people use into the one that `schema` knows. */
function spelled<T>(rewrite: (value: unknown) => unknown, schema: v.GenericSchema<unknown, T>): Schema<T> {
  // Built on first use, since a file sets few of the keys.
  return v.lazy(lazy(() => v.pipe(v.unknown(), v.transform(rewrite), schema)));
}

export type Schema<T> = v.GenericSchema<unknown, T>;

export const Switch: Schema<boolean> = spelled(
  (value) => parseSwitch(value) ?? value,
  v.boolean("expected true or false"),
);

const NOT_SECONDS = "expected a number of seconds above zero";
export const Seconds: Schema<number> = spelled(
  (value) => (typeof value === "string" ? Number(value) : value),
  v.pipe(v.number(NOT_SECONDS), v.gtValue(0, NOT_SECONDS), v.finite(NOT_SECONDS)),
);

const NOT_AN_AMOUNT = "expected a number; 0 means no limit";
export const Amount: Schema<number> = spelled(
  (value) => (typeof value === "string" && value.trim() !== "" ? Number(value) : value),
  v.pipe(v.number(NOT_AN_AMOUNT), v.minValue(0, NOT_AN_AMOUNT), v.finite(NOT_AN_AMOUNT)),
);

const NOT_TEXT = "expected text; put it in quotes";
export const StringList: Schema<string[]> = v.array(v.string(NOT_TEXT), "expected a list");

/** An id, a host or the like, in which a curly quote or a long dash can only have come from pasting. */
const Name: Schema<string> = v.pipe(v.string(NOT_TEXT), v.transform(asTyped));
export const NameList: Schema<string[]> = v.array(Name, "expected a list");

const NOT_A_URL = "expected an http or https URL";
export const WebAddress: Schema<string> = v.pipe(v.string(NOT_A_URL), v.regex(/^https?:\/\/\S+$/i, NOT_A_URL));

/** One of `words`, in any case. YAML 1.1 reads a bare `off` or `no` as false, so those all mean `off`. */
export function oneOf<const T extends string>(...words: T[]): Schema<T> {
  return spelled(
    (value) => {
      const word = typeof value === "string" ? value.trim().toLowerCase() : value;
      return word === false || word === "no" ? "off" : word;
    },
    v.picklist(words, `expected one of ${words.join(", ")}`),
  );
}

/** Whether `text` is a real calendar day, written YYYY-MM-DD. */
export function isDay(text: string): boolean {
  const time = Date.parse(`${text}T00:00:00Z`);
  return !Number.isNaN(time) && new Date(time).toISOString().slice(0, 10) === text;
}

/** A person's decision to stop failing on an advisory. */
export interface Ack {
  readonly id: string;
  /** `NAME@VERSION`, or a name alone for all its versions. */
  readonly package?: string | undefined;
  /** The last day (UTC) on which it holds. */
  readonly until?: string | undefined;
  readonly reason?: string | undefined;
}

const NOT_A_DAY = "expected a date such as 2027-01-31";

// Strict, because a misspelt `until` or `package` would silently widen the acknowledgement.
export const AckSchema: Schema<Ack> = spelled(
  (value) => (typeof value === "string" ? { id: value } : value),
  v.strictObject({
    id: Name,
    package: v.optional(Name),
    until: v.optional(v.pipe(v.string(NOT_A_DAY), v.transform(asTyped), v.check(isDay, NOT_A_DAY))),
    reason: v.optional(v.string()),
  }),
);

export const FormatVersion: Schema<1> = spelled(
  Number,
  v.literal(1, "this hermes reads only format version 1; upgrade hermes"),
);

const SPAN = /^(\d+(?:\.\d+)?) *(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)$/;
const UNIT_SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

/** The milliseconds in a span such as `30m`, `48h`, `7d` or `0`. Any other bare number is NaN: its unit would be a guess. */
export function spanMs(span: string | number): number {
  const text = String(span).trim().toLowerCase();
  const [, count, unit = ""] = SPAN.exec(text) ?? [];
  return text === "0" ? 0 : Number(count) * (UNIT_SECONDS[unit.charAt(0)] ?? Number.NaN) * 1000;
}

const NOT_A_SPAN = "expected a number and a unit, such as 30m, 48h or 7d, or 0";
export const Span: Schema<string | number> = v.pipe(
  v.union([v.string(), v.number()], NOT_A_SPAN),
  v.check((span) => Number.isFinite(spanMs(span)), NOT_A_SPAN),
);

/** A URL, or a host that stands for its https one. */
export const RegistryAddress: Schema<string> = spelled(
  (value) => (typeof value === "string" && !value.includes("://") ? `https://${value.trim()}` : value),
  v.pipe(
    WebAddress,
    v.check((url) => URL.canParse(url), NOT_A_URL),
  ),
);
