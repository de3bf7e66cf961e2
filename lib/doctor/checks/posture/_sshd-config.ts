import { dirname, join, resolve } from "node:path";
import { causeOf, FormatError } from "../../../platform/errors.ts";
import { fnmatch } from "../../../platform/fnmatch.ts";
import { MIB, namesIn, readTextIfPresent } from "../../../platform/read.ts";

export interface Directive {
  /** In lower case, under its present name. */
  readonly keyword: string;
  readonly words: readonly string[];
  /** The criteria of the `Match` lines that it stands under. */
  readonly matches: readonly string[];
  readonly path: string;
  readonly line: number;
}

/** sshd's own limit on nested files. */
const MAX_DEPTH = 16;
const MAX_FILES = 1000;
const OLD_NAMES = /^(?:challengeresponse|skey)authentication$/;

/** sshd's directives in the order in which it reads them. Throws a FormatError that names a file it cannot read. */
export function readSshdConfig(main: string): Directive[] {
  let files = 0;
  const read = (path: string, outer: readonly string[], depth: number): Directive[] => {
    if (depth > MAX_DEPTH || ++files > MAX_FILES) throw new FormatError(`${path}: too many Include lines lead here`);
    // A `Match` lasts until the next one, or the end of its own file.
    let matches = outer;
    const lines = naming(path, () => readTextIfPresent(path, MIB))?.split("\n") ?? [];
    return lines.flatMap((text, index) => {
      const [keyword, ...words] = wordsOf(text);
      if (keyword === "match") matches = [...outer, words.join(" ").replace(/^all$/i, "all")];
      if (keyword === undefined || keyword === "match") return [];
      if (keyword !== "include") return [{ keyword, words, matches, path, line: index + 1 }];
      const included = words.flatMap((pattern) => filesMatching(resolve(dirname(main), pattern)));
      return included.flatMap((each) => read(each, matches, depth + 1));
    });
  };
  return read(main, [], 0);
}

/** The directive in force for a connection that meets these criteria: the first under a `Match`, else the first of all. */
export function inForce(
  directives: readonly Directive[],
  keyword: string,
  met: readonly string[],
): Directive | undefined {
  const applying = directives.filter(
    (each) => each.keyword === keyword && each.matches.every((match) => match === "all" || met.includes(match)),
  );
  return applying.find(({ matches }) => matches.length > 0) ?? applying[0];
}

function wordsOf(line: string): string[] {
  const [, keyword, rest = ""] = /^\s*(\w+)[\s=]*(.*)/.exec(line) ?? [];
  if (keyword === undefined) return [];
  const words = rest.match(/#.*|(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return [
    keyword.toLowerCase().replace(OLD_NAMES, "kbdinteractiveauthentication"),
    ...words.filter((word) => !word.startsWith("#")).map((word) => word.replace(/["']/g, "")),
  ];
}

/** Expands a pattern as glob(3) does, but throws for a folder that cannot be listed, since root could list it. */
function filesMatching(pattern: string): string[] {
  const expand = (folder: string, part: string): string[] => {
    if (!/[*?[]/.test(part)) return [join(folder, part)];
    const names = naming(folder, () => namesIn(folder)).filter(fnmatch(part));
    return names.filter((name) => part.startsWith(".") || !name.startsWith(".")).map((name) => join(folder, name));
  };
  return pattern.split("/").reduce((folders, part) => folders.flatMap((folder) => expand(folder, part)), ["/"]);
}

function naming<T>(path: string, look: () => T): T {
  try {
    return look();
  } catch (error) {
    throw new FormatError(`${path}: ${causeOf(error)}`);
  }
}
