import {
  type Document,
  type DocumentOptions,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type ParseOptions,
  parseDocument,
  type ScalarTag,
  type SchemaOptions,
  visit,
  type YAMLMap,
} from "yaml";
import { causeOf, UsageError } from "../platform/errors.ts";

/** A plain scalar as its author spelled it. Printing its value instead would turn 010 into 10, and no into "no". */
export class Verbatim {
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  toString(): string {
    return this.#text;
  }
}

const VERBATIM_TAG: ScalarTag = {
  tag: "!verbatim",
  default: true,
  identify: (value) => value instanceof Verbatim,
  resolve: (text) => text,
  stringify: ({ value }) => String(value),
};

/** Options that put new strings such as `off` in quotes, since Hermes Agent reads the same file as YAML 1.1. */
export const YAML_OPTIONS: DocumentOptions & ParseOptions & SchemaOptions = {
  compat: "yaml-1.1",
  customTags: [VERBATIM_TAG],
  merge: true,
  uniqueKeys: false,
  prettyErrors: false,
};

/** What pasting leaves in a line. The parser's own message would not point to it. */
const PASTED: readonly (readonly [RegExp, string])[] = [
  [/[\u00A0\u2000-\u200F\u202F\u2060\u3000\uFEFF]/, "a no-break or invisible space; type it again"],
  [/^\s*[\u2010-\u2015\u2212•]/, "a dash or a bullet in place of a hyphen"],
  [/[“”‘’]/, "curly quotes; use straight ones"],
  [/^\s*```/, "a Markdown fence"],
];

/** Parses with comments and positions, or throws a UsageError that names the line. */
export function parseStrictly(path: string, text: string): Document {
  const lineCounter = new LineCounter();
  const fail = (offset: number, cause: string): never => {
    throw new UsageError(`${path}:${lineCounter.linePos(offset).line}: ${cause}`);
  };
  const document = parseDocument(text, { ...YAML_OPTIONS, lineCounter });
  const [error] = document.errors;
  if (error?.code === "MULTIPLE_DOCS") fail(error.pos[0], "a second YAML document starts here; keep one");
  if (error) {
    const offset = Math.min(error.pos[0], text.trimEnd().length);
    const line = text.split("\n")[lineCounter.linePos(offset).line - 1] ?? "";
    const pasted = PASTED.find(([mark]) => mark.test(line))?.[1];
    fail(offset, `not valid YAML: ${causeOf(error)}${pasted ? `. This line has ${pasted}` : ""}`);
  }
  visit(document, {
    Alias: (_, alias) => {
      if (alias.resolve(document)) return;
      fail(alias.range?.[0] ?? 0, "a value that starts with * is a YAML alias; put it in quotes");
    },
    // The package's own uniqueKeys check takes quadratic time.
    Map: (_, map) => {
      const seen = new Set<string>();
      for (const { key } of map.items) {
        const named = isNode(key) && "resolve" in key ? key.resolve(document) : key;
        if (!isScalar(named) || !isNode(key) || typeof named.value === "symbol") continue;
        const name = String(named.value);
        if (seen.has(name)) fail(key.range?.[0] ?? 0, `duplicate key "${name}", which would erase the earlier one`);
        seen.add(name);
      }
    },
  });
  return document;
}

export function pairFor(map: YAMLMap, key: string): YAMLMap["items"][number] | undefined {
  return map.items.find((pair) => String(isScalar(pair.key) ? pair.key.value : pair.key) === key);
}

/** The line of the deepest of `keys` that is written out. */
export function lineOf(text: string, keys: readonly string[]): number {
  const lineCounter = new LineCounter();
  let node: unknown = parseDocument(text, { ...YAML_OPTIONS, lineCounter }).contents;
  let offset = 0;
  for (const key of keys) {
    const pair = isMap(node) ? pairFor(node, key) : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const marker = pair?.key ?? node;
    if (isNode(marker)) offset = marker.range?.[0] ?? offset;
  }
  return lineCounter.linePos(offset).line;
}
