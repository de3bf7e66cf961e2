import { FormatError } from "../../../platform/errors.ts";
import type { Entry, Format } from "../../inventory/types.ts";

interface Directive {
  readonly verb: string;
  readonly words: readonly string[];
  readonly line: number;
}

const VERBS: ReadonlySet<string> = new Set(
  "module go toolchain godebug require exclude replace retract tool ignore".split(" "),
);

export const goMod: Format = {
  name: "go-mod",
  ecosystem: "Go",
  role: "list",
  endings: ["go.mod"],
  read(text) {
    const directives = parseDirectives(text);
    const replacements = new Map(directives.filter(({ verb }) => verb === "replace").map(replacementOf));
    const entries = directives
      .filter(({ verb }) => verb === "require")
      .map(({ words, line }) => {
        const [name, version] = words;
        if (words.length !== 2 || !name || !version) throw malformed(line);
        return replacements.get(`${name} ${version}`) ?? replacements.get(name) ?? moduleAt(name, version, line);
      });
    return { entries, lines: () => new Map(directives.map(({ line }) => [String(line), line])) };
  },
};

function malformed(line: number): FormatError {
  return new FormatError(`line ${line} is not go.mod syntax`);
}

function moduleAt(name: string, version: string, line: number): Entry {
  // go also takes a branch or a short version here, and resolves it on the next build.
  const pinned = /^v\d+\.\d+\.\d/.test(version) ? version : null;
  return { ecosystem: "Go", name, version: pinned, origin: "registry", key: String(line) };
}

/** Reads a replacement: `old [version] => new version`, or `=> ./folder`. */
function replacementOf({ words, line }: Directive): [string, Entry] {
  const arrow = words.indexOf("=>");
  const [target, version] = words.slice(arrow + 1);
  if (arrow < 1 || !target) throw malformed(line);
  const local: Entry = { ecosystem: "Go", name: words[0] ?? "", version: null, origin: "local", key: String(line) };
  return [words.slice(0, arrow).join(" "), version ? moduleAt(target, version, line) : local];
}

function parseDirectives(text: string): Directive[] {
  const directives: Directive[] = [];
  let block: string | undefined;
  for (const [index, content] of text.split("\n").entries()) {
    const tokens = content.match(/\/\/.*|"[^"]*"|`[^`]*`|[()]|(?:(?!\/\/)[^\s()])+/g) ?? [];
    const words = tokens.filter((token) => !token.startsWith("//")).map((token) => token.replace(/^["`]|["`]$/g, ""));
    const [first, ...rest] = words;
    if (first === undefined) continue;
    if (block !== undefined) {
      if (first !== ")") directives.push({ verb: block, words, line: index + 1 });
      else if (rest.length > 0) throw malformed(index + 1);
      else block = undefined;
    } else if (!VERBS.has(first)) throw malformed(index + 1);
    else if (/^(?:module|go|toolchain)$/.test(first) && rest.length > 1 && rest[0] !== "(") throw malformed(index + 1);
    else if (rest[0] !== "(") directives.push({ verb: first, words: rest, line: index + 1 });
    else if (rest.length === 1) block = first;
    else if (rest[1] !== ")" || rest.length > 2) throw malformed(index + 1);
  }
  if (block !== undefined) throw new FormatError(`looks truncated: its last ${block} block is not closed`);
  return directives;
}
