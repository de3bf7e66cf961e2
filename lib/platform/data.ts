import * as v from "valibot";
import { causeOf, FormatError, quietly } from "./errors.ts";

export type Table = Record<string, unknown>;

/** Whether a parsed value is a mapping, as opposed to a list or a scalar. */
export function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** What nested tables hold at `keys`, if anything. Inherited properties do not count. */
export function valueAt(data: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce((inner, key) => (isTable(inner) && Object.hasOwn(inner, key) ? inner[key] : undefined), data);
}

/** Any mapping. Read it with {@link checkRows}: `v.record` silently drops keys such as `constructor`. */
export const TableSchema: v.GenericSchema<Table> = v.custom<Table>(isTable, "expected a mapping");

export const OptionalText = v.optional(v.string());

/** Text that only describes, so that a value of any other shape counts as absent. */
export const LenientText = v.fallback(OptionalText, undefined);

/** A schema whose output is passed through `convert`. */
export function mapped<In, Out, To>(
  schema: v.GenericSchema<In, Out>,
  convert: (value: Out) => To,
): v.GenericSchema<In, To> {
  return v.pipe(schema, v.transform(convert));
}

/** What a JSON text holds. Undefined if there is no text, or if it is not JSON of the schema's shape. */
export function jsonAs<S extends v.GenericSchema>(schema: S, text: unknown): v.InferOutput<S> | undefined {
  return typeof text === "string" ? quietly(() => v.parse(schema, JSON.parse(text))) : undefined;
}

/** Returns `value` as the schema's type, or throws a FormatError that says where it differs. */
export function check<S extends v.GenericSchema>(schema: S, value: unknown, where = ""): v.InferOutput<S> {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const place = [where, v.getDotPath(issue)].filter(Boolean).join(".");
  throw new FormatError(place ? `${place}: ${describeIssue(issue)}` : describeIssue(issue));
}

/** The entries of a mapping, each value checked against the schema. */
export function checkRows<S extends v.GenericSchema>(
  schema: S,
  table: Table | null | undefined,
): [string, v.InferOutput<S>][] {
  return Object.entries(table ?? {}).map(([key, value]) => [key, check(schema, value, key)]);
}

/** Words a schema error without quoting the value, which may be a secret. Valibot's own messages quote it. */
function describeIssue(issue: v.BaseIssue<unknown>): string {
  if (!issue.message.startsWith("Invalid ")) return issue.message;
  if (issue.expected === "never") return "not a known key";
  if (issue.input === undefined) return "missing";
  return `expected ${issue.expected?.replace("Object", "a mapping").replace("Array", "a list") ?? issue.type}`;
}

function parseAs(language: string, parse: (text: string) => unknown, text: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof RangeError) throw new FormatError(`${language} nested too deeply`);
    const cause = causeOf(error).replace(/^\w+ Parse error: /, "");
    const cutShort = /EOF|end of (input|file)|Unterminated/i.test(cause);
    throw new FormatError(`not valid ${language}${cutShort ? ", and it looks truncated" : ""} (${cause.slice(0, 80)})`);
  }
}

export function parseJson(text: string): unknown {
  return parseAs("JSON", JSON.parse, text);
}

/** JSON with comments and trailing commas. */
export function parseJsonc(text: string): unknown {
  // Bun.JSONC ignores whatever follows the first value; inside brackets it cannot.
  const values = parseAs("JSON", Bun.JSONC.parse, `[${text}\n]`);
  if (!Array.isArray(values) || values.length !== 1) throw new FormatError("not valid JSON (expected one value)");
  return values[0];
}

export function parseToml(text: string): unknown {
  return parseAs("TOML", Bun.TOML.parse, text);
}

/** Parses YAML. Several documents come back as a list. A repeated key is not noticed: the last one wins. */
export function parseYaml(text: string): unknown {
  return parseAs("YAML", Bun.YAML.parse, text);
}

/** A scalar as text, and anything else as "". `String` throws on `{"toString": 1}` and writes out YAML aliases. */
export function scalarText(value: unknown): string {
  return typeof value === "object" && value !== null ? "" : String(value);
}
