// Reads a list that has a header: CSV with any usual separator, a Markdown table, or columns lined up with spaces.
import { FormatError, quietly } from "../../platform/errors.ts";

import { ECOSYSTEMS, type Ecosystem } from "../package.ts";
import { type Mention, mentionsIn, unmarked } from "./_line.ts";
import { startsWithVersions } from "./_versions.ts";
import { ecosystemCalled, isEcosystemWord } from "./spelling.ts";

const ALIGNED = "  ";
const SEPARATORS: readonly string[] = ["\t", "|", ";", ",", ALIGNED];

/** The titles of each kind of column. A title has the first role that fits it. */
const ROLES = [
  ["other", /\b(?:fix\w*|patched|safe|clean|good|latest|current|previous|unaffected|non|not|date|count|number of)\b/],
  ["version", /\b(?:versions?|ver|ranges?)\b|^(?:\w+ )?releases?$|^(?:affected|compromised|malicious|bad)$/],
  ["ecosystem", /^(?:package )?(?:eco ?system|registry|manager)$/],
  // These often hold an ecosystem, and as often something else.
  ["hint", /^(?:package )?(?:type|platform|source|language|repository)$/],
  ["scope", /^(?:namespace|scope|group(?: id)?)$/],
  [
    "name",
    /^(?:\w+ ){0,2}(?:package|pkg|module|librar(?:y|ie)|component|dependenc(?:y|ie)|crate|gem|artifact|extension|action)s?(?: ?(?:names?|id))?$/,
  ],
  ["label", /^(?:names?|purls?|package url)$/],
] as const;

type Role = (typeof ROLES)[number][0];

export interface Header {
  readonly separator: string;
  readonly roles: readonly (Role | undefined)[];
  readonly nameAt: number;
  /** The ecosystem in a title such as "npm package". */
  readonly ecosystem: Ecosystem | undefined;
}

/** The header that a line is, if it is one. */
export function headerIn(line: string): Header | undefined {
  if (/@|\d\.\d|\bpkg:|\*$|\b(?:all|any|every)\b/i.test(unmarked(line))) return undefined;
  for (const separator of SEPARATORS.filter((each) => line.trim().includes(each))) {
    const titles = (quietly(() => cellsOf(line, separator)) ?? []).map((cell) =>
      cell
        .replace(/\(.*\)/, "")
        .replace(/(?<=[a-z])(?=Name|Version|Id|Type)/g, " ")
        .replace(/[\W_]+/g, " ")
        .trim()
        .toLowerCase(),
    );
    const roles = titles.map((title) => ROLES.find(([, pattern]) => pattern.test(title))?.[0]);
    // Names under a title that is not known stand just before their versions.
    const unnamed = titles.findLastIndex((title, at) => title && !roles[at] && at < roles.indexOf("version"));
    const nameAt = [roles.indexOf("name"), roles.indexOf("label"), unnamed].find((at) => at >= 0);
    if (nameAt === undefined || titles.filter(Boolean).length < 2) continue;
    const words = titles[nameAt]?.split(" ").slice(0, -1) ?? [];
    const ecosystem = titles.includes("group id") ? "Maven" : words.map(ecosystemCalled).find(Boolean);
    return { separator, roles, nameAt, ecosystem };
  }
  return undefined;
}

/** The cells of a row. Throws a FormatError if a quote is left open, as in a cell that goes on in the next line. */
export function cellsOf(row: string, separator: string): string[] {
  if (separator === ALIGNED)
    return row
      .trim()
      .split(/\s{2,}/)
      .map(unmarked);
  const { parse }: typeof import("csv-parse/sync") = require("csv-parse/sync");
  const text = separator === "|" ? row.replaceAll("\\|", ",").replace(/^\s*\||\|\s*$/g, "") : row;
  const options = { delimiter: separator, record_delimiter: "\0", relax_quotes: true, trim: separator !== "\t" };
  // A cell such as `"1.0.0" and "1.0.1"` is not quoted, but only begins with a quote.
  const rows = quietly(() => parse(text, options)) ?? quietly(() => parse(text, { ...options, trim: false }));
  if (!rows) throw new FormatError("a quote is never closed");
  return (rows[0] ?? []).map(unmarked);
}

/** The packages in a row. Throws a FormatError if its cells do not fit the header. */
export function mentionsInRow(written: readonly string[], header: Header): Mention[] {
  const cells = fitted(written, header);
  const under = (wanted: Role): string[] => cells.filter((cell, at) => cell && header.roles[at] === wanted);
  const [stated = under("hint").find(isEcosystemWord)] = under("ecosystem");
  const ecosystem = stated === undefined ? header.ecosystem : ecosystemCalled(stated);
  if (stated !== undefined && !ecosystem)
    throw new FormatError(`"${stated.slice(0, 40)}" is not among ${ECOSYSTEMS.join(", ")}`);
  const name = cells[header.nameAt];
  if (!name) throw new FormatError("the package's name is missing");
  const [scope] = under("scope");
  // Under its title a word is a name, even one such as "-x" or "1.0" that a line could not be trusted with.
  const mentions: Mention[] =
    header.roles[header.nameAt] && /^@?[\w.~/-]+$/.test(name) ? [{ name, joint: "", versions: "" }] : mentionsIn(name);
  return mentions.map((mention) => ({
    name: mention.name,
    scope: /[/:]/.test(mention.name) ? undefined : scope,
    joint: mention.joint,
    versions: [...new Set([mention.versions, ...under("version")])].filter(Boolean).join(", "),
    ecosystem: mention.ecosystem ?? ecosystem,
  }));
}

/** Puts versions back into one cell, where separators between them that were not quoted have made several. */
function fitted(cells: readonly string[], { roles }: Header): readonly string[] {
  if (cells.length <= roles.length) return cells;
  const [at, count] = [roles.indexOf("version"), cells.length - roles.length + 1];
  const versions = cells.slice(at, at + count).filter(Boolean);
  const isPadded = cells.slice(roles.length).every((cell) => cell === "");
  if (isPadded && !versions.slice(1).some((cell) => /^[= v]*\d+\.\d/.test(cell))) return cells;
  // The next cell may be another column's, such as the fixed version, or one more of this one's.
  if (isPadded && at < roles.length - 1) throw new FormatError("more cells than the header has");
  if (at < 0 || !versions.every(startsWithVersions)) throw new FormatError("more cells than the header has");
  return cells.toSpliced(at, count, versions.join(", "));
}
