import { FormatError } from "../../../../platform/errors.ts";
import { MISPLACED, missingTail, refuseNewerFormat } from "../../../inventory/soundness.ts";
import type { Entry, Graph, Listing } from "../../../inventory/types.ts";
import { type Origin, splitAtVersion } from "../../../package.ts";
import { lockedPackages } from "../locked.ts";
import { npmPackage, requestedPackage } from "../spec.ts";

/** One unindented line and what is indented below it. */
interface Block {
  readonly line: number;
  readonly patterns: string[];
  readonly fields: Map<string, string>;
  /** The patterns that it depends on. */
  readonly requires: string[];
}

const PAIR = /^( +)("[^"]*"|[^\s":][^\s"]*?)(?::?[ \t]+("(?:[^"\\]|\\.)*"|[^"\s][^"]*)|:)$/;

/** Reads Yarn 1's lockfile, whose syntax is not YAML. */
export function readYarnClassic(text: string): Listing {
  if (text.trim() === "") throw new FormatError("empty");
  refuseNewerFormat(/^# yarn lockfile v(\d+)/m.exec(text)?.[1], 1);
  const { blocks, isMixed } = parseBlocks(text);
  const nameOf = (pattern: string): string => splitAtVersion(pattern)[0];
  const lacks = missingTail(
    blocks.flatMap((block) => block.patterns.map(nameOf)),
    blocks.flatMap((block) => block.requires.map(nameOf)),
  );
  return {
    entries: blocks.flatMap(entriesOf),
    problems: isMixed ? [MISPLACED] : [],
    lacks,
    cut: endsInsideBlock(blocks, text) ? "its last entry is incomplete" : undefined,
    lines: () => new Map(blocks.map(({ line }) => [String(line), line])),
    graph: () => graphOf(blocks),
  };
}

function unquoted(token: string): string {
  return token.startsWith('"') ? token.slice(1, -1) : token;
}

/** Splits the file into entries. With `isMixed`, one has lost its first line or indent, and run into the one before. */
function parseBlocks(text: string): { blocks: Block[]; isMixed: boolean } {
  const blocks: Block[] = [];
  let isMixed = false;
  let section = "";
  let fieldIndent = 0;
  for (const [index, raw] of text.split("\n").entries()) {
    const line = raw.trimEnd();
    if (line === "" || line.trimStart().startsWith("#")) continue;
    if (!/^\s/.test(line) && line.endsWith(":")) {
      const patterns = line.slice(0, -1).match(/"[^"]*"|[^\s,"][^,"]*/g) ?? [];
      blocks.push({ line: index + 1, patterns: patterns.map(unquoted), fields: new Map(), requires: [] });
      fieldIndent = 0;
      continue;
    }
    const block = blocks.at(-1);
    const [, indent, key, value] = PAIR.exec(line) ?? [];
    if (!block || indent === undefined || key === undefined) {
      throw new FormatError(`line ${index + 1} is not yarn.lock syntax, or is cut short`);
    }
    fieldIndent ||= indent.length;
    if (indent.length <= fieldIndent) {
      section = unquoted(key);
      const given = unquoted(value ?? "");
      const isChanged = /^(?:version|resolved)$/.test(section) && (block.fields.get(section) ?? given) !== given;
      isMixed ||= isChanged || section.includes("@");
      if (value !== undefined) block.fields.set(section, given);
    } else if (value === undefined && /^.+@/.test(key.replace(/^"/, ""))) isMixed = true;
    else if (/dependencies$/i.test(section)) block.requires.push(`${unquoted(key)}@${unquoted(value ?? "")}`);
  }
  return { blocks, isMixed };
}

function endsInsideBlock(blocks: readonly Block[], text: string): boolean {
  const last = blocks.at(-1);
  if (!last) return false;
  // Base64 of SHA-1 or SHA-512 ends in padding.
  if (/:\s*$| integrity [\w+/-]*$/.test(text.slice(-200))) return true;
  const aloneUnresolved =
    blocks.length > 1 && blocks.every((block) => block.fields.has("resolved") !== (block === last));
  return aloneUnresolved && entriesOf(last).some((entry) => entry.origin === "registry");
}

function entriesOf({ line, patterns, fields }: Block): Entry[] {
  const requested = patterns.map((pattern) => {
    const [name, spec] = splitAtVersion(pattern);
    return requestedPackage(name, spec ?? "");
  });
  const [first] = requested;
  const version = fields.get("version");
  const address = fields.get("resolved");
  if (!first || (!version && !address)) throw new FormatError(`the entry at line ${line} has no version`);
  const name = fields.get("name") ?? first.name;
  const otherwise = (origin: Origin): Origin => (origin === "url" ? first.origin : origin);
  const packages = address
    ? lockedPackages(name, version, address, otherwise)
    : [npmPackage(name, version, first.origin)];
  return packages.map((each) => ({ ...each, key: String(line) }));
}

function graphOf(blocks: readonly Block[]): Graph {
  const keyOf = new Map(blocks.flatMap(({ line, patterns }) => patterns.map((pattern) => [pattern, String(line)])));
  const dependencies = new Map(
    blocks.map(({ line, requires }) => [String(line), requires.flatMap((pattern) => keyOf.get(pattern) ?? [])]),
  );
  // A pattern that no entry asks for was asked for by the project.
  const required = new Set(blocks.flatMap(({ requires }) => requires));
  return { dependencies, direct: [...keyOf].flatMap(([pattern, key]) => (required.has(pattern) ? [] : [key])) };
}
