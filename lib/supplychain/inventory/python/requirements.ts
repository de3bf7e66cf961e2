import { basename } from "node:path";
import type { Entry, Format, Listing } from "../types.ts";
import { packageAt, parseRequirement } from "./requirement.ts";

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
  path: /(?:requirements?|constraints)[^/]*$|\/(?:requirements|constraints)(?:\.d)?\/[^/]+$|(?:[/_-])reqs(?:[_-][^/]*)?\.txt$/i,
  read(text, path) {
    const listing = readRequirements(text);
    // A file such as docs/system-requirements.txt is prose, and none of our business.
    const namedLoosely = !/^(?:requirements|constraints)\b/i.test(basename(path));
    const isProse = namedLoosely && listing.problems.length > 0 && !/^\s*(?:[\w.[\],-]+ *[=<>~]=|-[rce] )/m.test(text);
    return isProse ? { entries: [], lines: () => new Map() } : listing;
  },
};

/** Reads text that is known to be a requirements file. */
export function readRequirements(text: string): Listing & { problems: string[] } {
  const entries: Entry[] = [];
  const includes: string[] = [];
  const unreadable: number[] = [];
  for (const [line, content] of logicalLines(text)) {
    if (content === "" || SETTING.test(content)) continue;
    const include = INCLUDE.exec(content)?.[1];
    if (include !== undefined) {
      includes.push(unquoted(include));
      continue;
    }
    const found = content.length > MAX_LINE ? undefined : packageOn(content);
    if (found) entries.push({ ...found, key: String(line) });
    else unreadable.push(line);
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

/** Lines with their continuations joined and comments removed, by the number of the first. */
function* logicalLines(text: string): Generator<[line: number, content: string]> {
  let pending = "";
  let start = 0;
  // Python's splitlines breaks at these too, so pip sees a new requirement after them.
  for (const [index, physical] of `${text}\n`.split("\n").entries()) {
    for (const part of physical.split(OTHER_LINE_BREAKS)) {
      start ||= index + 1;
      const isComment = part.trimStart().startsWith("#");
      if (!isComment && part.trimEnd().endsWith("\\") && !/\s#/.test(part)) {
        pending += part.trimEnd().slice(0, -1);
        continue;
      }
      yield [start, (isComment ? pending : pending + part).replace(/(?:^|\s)#.*/s, "").trim()];
      [pending, start] = ["", 0];
    }
  }
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const OTHER_LINE_BREAKS = /[\v\f\x1c-\x1e\x85\u2028\u2029]/;
