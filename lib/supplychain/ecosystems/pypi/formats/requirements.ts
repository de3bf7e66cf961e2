import { basename } from "node:path";
import { lineCounter } from "../../../inventory/lines.ts";
import type { Entry, Format, Listing } from "../../../inventory/types.ts";
import { packageAt, parseRequirement } from "../requirement.ts";

/** Options of pip and uv that name no package. */
const SETTING =
  /^(?:-[ifZ]|--(?:(?:extra-)?index-url|pypi-url|no-index|find-links|(?:no|only|prefer)-binary|(?:no-)?require-hashes|pre|trusted-host|use-feature|all-releases|only-final|allow-[\w-]+|always-unzip|no-use-wheel)(?:[\s=]|$))/;
const INCLUDE = /^(?:-[rc]|--(?:requirement|constraint)s?(?=[\s=]))[\s=]*(.+)$/;
const EDITABLE = /^(?:-e|--editable(?=[\s=]))[\s=]*(.+)$/;

const MAX_LINE = 65_536;
const MAX_PROBLEMS = 5;

/** Requirements and constraints files, as pip and uv read them. */
export const requirements: Format = {
  name: "requirements",
  ecosystem: "PyPI",
  role: "list",
  fileName: /\.(?:txt|in|pip|lock)$/i,
  endings: [".txt", ".in", ".pip", ".lock"],
  path: /(?:requirements?|constraints)[^/]*$|\/(?:requirements|constraints)(?:\.d)?\/(?:[^/]+\/){0,2}[^/]+$|[/_-]reqs(?:[_-][^/]*)?\.txt$/i,
  hasIncludes: true,
  read(text, path) {
    const listing = readRequirements(text);
    // A file such as docs/system-requirements.txt is prose, and none of our business.
    const namedLoosely = !/^(?:requirements|constraints)(?:[_-][\w.-]+)?\.\w+$/.test(basename(path));
    const hasPinOrInclude = /^[ \t]*(?:[\w.[\],-]+ *[=<>~]=|-[rce] \S+$)/m.test(text);
    return namedLoosely && listing.problems.length > 0 && !hasPinOrInclude
      ? { entries: [], lines: () => new Map() }
      : listing;
  },
};

/** Reads text that is known to be a requirements file. */
export function readRequirements(text: string): Listing & { problems: string[] } {
  const entries: Entry[] = [];
  const includes: string[] = [];
  const unreadable: number[] = [];
  for (const [line, content] of logicalLines(text)) {
    const swallows = swallowsPin(content);
    if (swallows) unreadable.push(line);
    if (content === "" || SETTING.test(content)) continue;
    const include = INCLUDE.exec(content)?.[1];
    if (include !== undefined) {
      includes.push(unquoted(include));
      continue;
    }
    const found = content.length > MAX_LINE ? undefined : packageOn(content);
    if (found) entries.push({ ...found, key: String(line) });
    else if (!swallows) unreadable.push(line);
  }
  // The line itself is not quoted: `-r` can point at any file, a secret one too.
  const shown = unreadable.slice(0, MAX_PROBLEMS).join(", ") + (unreadable.length > MAX_PROBLEMS ? " and more" : "");
  const problem =
    unreadable.length === 1 ? `line ${shown} is not a valid requirement` : `lines ${shown} are not valid requirements`;
  return {
    entries,
    includes,
    problems: unreadable.length > 0 ? [problem] : [],
    lines: () => new Map(entries.map(({ key }) => [key, Number(key)])),
  };
}

/** The packages in requirements that are not in a file. */
export function listedIn(text: string): readonly Entry[] {
  return readRequirements(text).entries;
}

/** A stray backslash joins the next requirement to this one's marker or options, where no pin belongs. */
function swallowsPin(content: string): boolean {
  const tail = content.search(/;|(?:^|\s)-/);
  return tail >= 0 && /\s[A-Za-z\d][\w.[\],-]*==\d/.test(content.slice(tail));
}

function packageOn(content: string): ReturnType<typeof parseRequirement> {
  const requirement = content.replace(/\s(?:--[a-z]|-C).*/s, "");
  const editable = EDITABLE.exec(requirement)?.[1];
  if (editable === undefined) return parseRequirement(requirement);
  const named = parseRequirement(unquoted(editable));
  // `-e name` is a folder.
  return named && named.origin !== "registry" ? named : packageAt(unquoted(editable));
}

function unquoted(text: string): string {
  return text.trim().replace(/^(["'])(.*)\1$/, "$2");
}

// Python's splitlines breaks at more than \n, and pip sees a new requirement after each.
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const PHYSICAL_LINE = /[^\n\v\f\x1c-\x1e\x85\u2028\u2029]+/g;

/** Lines with their continuations joined and comments removed, by the number of the first. */
export function* logicalLines(text: string): Generator<[line: number, content: string]> {
  const lineAt = lineCounter(text);
  let pending = "";
  let start = 0;
  for (const { 0: part, index } of text.matchAll(PHYSICAL_LINE)) {
    start ||= lineAt(index);
    const content = part.replace(/(?:^|\s)#.*/s, "").trimEnd();
    const isContinued = content.endsWith("\\");
    pending += isContinued ? content.slice(0, -1) : content;
    if (isContinued && (text[index + part.length + 1] ?? "\n") !== "\n") continue;
    yield [start, pending.trim()];
    [pending, start] = ["", 0];
  }
}
