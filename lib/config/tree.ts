import { isTable, type Table, valueAt } from "../platform/data.ts";
import type { Env } from "../platform/env.ts";
import { FormatError } from "../platform/errors.ts";

const MAX_DEPTH = 64;

/** The value at `keys`. A key with no value, such as a bare `security:`, counts as absent. */
export function writtenAt(tree: unknown, keys: readonly string[]): unknown {
  return valueAt(tree, ...keys) ?? undefined;
}

/** A copy of `tree` with `keys` set to `value`, or removed if that is undefined. */
export function withValueAt(tree: unknown, keys: readonly string[], value: unknown): Table {
  const [key = "", ...rest] = keys;
  const { [key]: _replaced, ...others } = isTable(tree) ? tree : {};
  const inner = rest.length > 0 ? withValueAt(writtenAt(tree, [key]), rest, value) : value;
  return inner === undefined ? others : { ...others, [key]: inner };
}

/** `over` laid on `under`, leaf by leaf. A list is one leaf. */
export function merged(under: Table, over: Table): Table {
  const overrides = Object.entries(over).map(([key, value]): [string, unknown] => {
    const below = writtenAt(under, [key]);
    return [key, isTable(below) && isTable(value) ? merged(below, value) : (value ?? below ?? null)];
  });
  return { ...under, ...Object.fromEntries(overrides) };
}

/** Fills each `${VAR}` from the environment, once. An unset variable stays as it is written. */
export function expandedText(text: string, env: Env): string {
  return text.replace(/\$\{(\w+)\}/g, (written, name: string) =>
    Object.hasOwn(env, name) ? (env[name] ?? written) : written,
  );
}

/** {@link expandedText} for every string in a table. */
export function expanded(table: Table, env: Env, depth = 0): Table {
  const expand = (value: unknown, level: number): unknown => {
    if (level > MAX_DEPTH) throw new FormatError(`nested more than ${MAX_DEPTH} levels deep, or refers to itself`);
    if (typeof value === "string") return expandedText(value, env);
    if (Array.isArray(value)) return value.map((item) => expand(item, level + 1));
    return isTable(value) ? expanded(value, env, level) : value;
  };
  return Object.fromEntries(Object.entries(table).map(([key, value]) => [key, expand(value, depth + 1)]));
}
