// Conda's own packages are not PyPI's, whatever they are called. Only what it leaves to pip is listed.

import * as v from "valibot";
import { check, isTable, parseYaml } from "../../../../platform/data.ts";
import { matchLines } from "../../../inventory/lines.ts";
import { NOTHING, refuseErrorPage, refuseNewerFormat } from "../../../inventory/soundness.ts";
import type { Format } from "../../../inventory/types.ts";
import { addressOrigin, pythonPackage } from "../requirement.ts";
import { readRequirements } from "./requirements.ts";

const Items = v.nullish(v.array(v.unknown()), []);
const PipSection = v.object({ pip: v.nullish(v.array(v.nullable(v.string())), []) });

export const condaEnvironment: Format = {
  name: "conda-environment",
  ecosystem: "PyPI",
  role: "list",
  fileName: /\.ya?ml$/,
  endings: [".yml", ".yaml"],
  path: /^(?!.*\/\.github\/workflows\/[^/]+$).*(?:[/._-](?:env(?:ironment)?|(?:ana|mini)?conda|(?:micro)?mamba|requirements)(?:[._\d-][^/]*)?|\/\.?(?:envs?|environments?|conda(?:[_-]envs?)?|requirements|ci|binder)\/[^/]+)\.ya?ml$/is,
  mark: /\bpip["']?[ \t]*:|^\s*<(?:!doctype )?html/i,
  hasIncludes: true,
  read(text) {
    refuseErrorPage(text);
    // Much else has these names, and may not even be YAML. Conda's key is at the top level.
    const indent = /^( *)[\w"']/m.exec(text)?.[1] ?? "";
    if (!new RegExp(String.raw`^(?:\{.*|${indent})["']?dependencies["']?[ \t]*:`, "m").test(text)) return NOTHING;
    if (/^[^#\n]*\{[{%]/m.test(text)) return { ...NOTHING, unread: ["a template, whose pip section is not filled in"] };
    const sections = [parseYaml(text)]
      .flat()
      .flatMap((document) => (isTable(document) && Array.isArray(document.dependencies) ? document.dependencies : []))
      .filter(isTable);
    const written = new Set([...new Set(sections)].flatMap((section) => check(PipSection, section).pip));
    // Conda writes the items to a requirements file, so each may be any line of one.
    const items = [...written].flatMap((item) =>
      item ? [{ item, ...readRequirements(item.replace(/^(-r\s*)file:(?!\/)/, "$1")) }] : [],
    );
    const repeats = (text.match(/^dependencies:/gm)?.length ?? 0) > 1 && !/^---/m.test(text);
    return {
      entries: items.flatMap(({ item, entries }) => entries.map((entry) => ({ ...entry, key: item }))),
      includes: items.flatMap(({ includes = [] }) => includes),
      problems: [
        ...(items.some(({ problems }) => problems.length > 0) ? ["an item under pip is not a valid requirement"] : []),
        ...(repeats ? ["dependencies is there twice, as after a bad merge"] : []),
      ],
      lines: () => itemLines(text, [...written]),
    };
  },
};

/** The line of each item, sought from the pip section on, since conda may have a package of the same name. */
function itemLines(text: string, items: readonly (string | null)[]): Map<string, number> {
  const lines = text.split("\n").map((line) => line.replace(/(?:^|\s)#.*/, ""));
  const start = lines.findIndex((line) => /\bpip["']?\s*:/.test(line));
  const found = new Map<string, number>();
  for (const [at, line] of lines.entries()) {
    const item = line.trim().replace(/^-\s+(["']?)(.*)\1$/, "$2");
    if (at >= start && !found.has(item)) found.set(item, at + 1);
  }
  return new Map(items.map((item) => [item ?? "", found.get(item ?? "") ?? start + 1]));
}

const CondaLock = v.object({ version: v.optional(v.number()), package: v.pipe(Items, v.nonEmpty("it is empty")) });
const Locked = v.object({
  name: v.string(),
  version: v.union([v.string(), v.number()]),
  url: v.nullish(v.string(), ""),
  source: v.nullish(v.object({ url: v.string() })),
});

export const condaLock: Format = {
  name: "conda-lock",
  ecosystem: "PyPI",
  role: "lock",
  fileName: /(?:^|[._-])conda-lock(?:[._-].+)?\.ya?ml$/,
  endings: [".yml", ".yaml"],
  path: /^(?!.*\/\.github\/)/s,
  read(text) {
    const file = check(CondaLock, parseYaml(withQuotedVersions(text)));
    refuseNewerFormat(file.version, 1);
    const rows = file.package.filter((row) => check(v.object({ manager: v.string() }), row).manager === "pip");
    const seen = new Set<string>();
    const entries = rows
      .map((row) => check(Locked, row, "package"))
      .map(({ name, version, url, source }) => {
        const origin = source || url.startsWith("git+") ? addressOrigin(source?.url ?? url) : "registry";
        return { ...pythonPackage(name, String(version), origin), key: `${name} ${version}` };
      })
      // A package is repeated for each platform.
      .filter(({ key, origin }) => seen.size < seen.add(`${key} ${origin}`).size);
    return { entries, lines: () => releaseLines(text, /(?=\n {2,4}manager: pip)/) };
  },
};

/** Keeps YAML from reading a package's `version: 1.10` as the number 1.1. */
export function withQuotedVersions(text: string): string {
  return text.replace(/^( +version: )(\d[\d.]*)(?=[ \t]*(?:#.*)?$)/gm, '$1"$2"');
}

/** The line of each `name:` that a `version:` follows, by "name version". */
export function releaseLines(text: string, then = /(?:)/): Map<string, number> {
  const pair = new RegExp(String.raw`^[ -]+name: (\S+)\n +version: ["']?([^\s"']+)["']?${then.source}`, "gm");
  return matchLines(text.replace(pair, "\0$1 $2\n"), /\0(.*)/g);
}
