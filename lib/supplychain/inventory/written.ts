// Values that are put together from properties, which other files may define.
import { FormatError } from "../../platform/errors.ts";
import type { Package } from "../package.ts";
import type { Entry, Listing } from "./types.ts";

/** A value, and where it is written. */
export interface Written {
  readonly text: string;
  readonly path: string;
  readonly line: number;
}

/** These bound what properties that refer to each other can grow to. */
const MAX_VALUES = 64;
const MAX_LENGTH = 1024;
const MAX_MENTIONS = 200;

/**
 * Every value that a text can take, where conditions give a property several. `reference` has one group, the name.
 * An unknown property stays as it is written, and so does a text that would grow past the limits.
 */
export function substituted(
  value: Written,
  reference: RegExp,
  valuesOf: (name: string) => readonly Written[],
): Written[] {
  if (value.text.length > MAX_LENGTH || !value.text.includes("$")) return [value];
  let results = [{ ...value, text: "" }];
  let end = 0;
  for (const { 0: whole, 1: name = "", index } of value.text.matchAll(reference)) {
    const known = valuesOf(name);
    const choices = known.length > 0 ? known : [{ ...value, text: whole }];
    if (results.length * choices.length > MAX_VALUES) return [value];
    const before = value.text.slice(end, index);
    results = results.flatMap(({ text }) =>
      choices.map((choice) => ({ ...choice, text: text + before + choice.text })),
    );
    if (results.some(({ text }) => text.length > MAX_LENGTH)) return [value];
    end = index + whole.length;
  }
  return results.map((result) => ({ ...result, text: result.text + value.text.slice(end) }));
}

/** Groups the mentions of each package. Each may take its version from every other, so their number is limited. */
export function groupedMentions<T>(mentions: readonly T[], keyOf: (mention: T) => string): Map<string, T[]> {
  const groups = Map.groupBy(mentions, keyOf);
  if (groups.values().some(({ length }) => length > MAX_MENTIONS))
    throw new FormatError(`it gives one package a version more than ${MAX_MENTIONS} times`);
  return groups;
}

/** A package that a file asks for at `line`. */
export interface Declared extends Package {
  readonly line: number;
  readonly versionAt?: Written | undefined;
}

/** Lists packages at the line of their version or, if another file than `path` states that, at their own. */
export function declaredListing(declared: readonly Declared[], path: string): Listing {
  const entries = new Map<string, Entry>();
  const lines = new Map<string, number>();
  for (const { line: asked, versionAt, ...found } of declared) {
    const isElsewhere = versionAt !== undefined && versionAt.path !== path;
    const line = isElsewhere ? asked : (versionAt?.line ?? asked);
    const key = `${found.name} ${found.version} ${found.origin} ${line}`;
    entries.set(key, {
      ...found,
      key,
      ...(isElsewhere && { pinnedAt: { path: versionAt.path, line: versionAt.line } }),
    });
    lines.set(key, line);
  }
  return { entries: [...entries.values()], lines: () => lines };
}

/** The listing of a manifest that an installed package merely ships. */
export const SHIPPED: Listing = { entries: [], lines: () => new Map(), isShipped: true };

/** The marks of Jinja, Liquid, Handlebars, ERB and Velocity. */
const TEMPLATE = /\{%|\{\{|<%|^[ \t]*#(?:set|if|foreach) ?\(/m;

/** What `read` finds. A project generator's template need not parse, so it is unread and not broken. */
export function unlessTemplate(text: string, read: () => Listing): Listing {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof FormatError && TEMPLATE.test(text))) throw error;
    return { entries: [], lines: () => new Map(), unread: ["a template, which does not parse until it is filled in"] };
  }
}
