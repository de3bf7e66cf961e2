import {
  Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  type ToStringOptions,
  visit,
  YAMLMap,
} from "yaml";
import { parseYaml } from "../platform/data.ts";
import { Failure, quietly } from "../platform/errors.ts";
import { pairFor, parseStrictly, Verbatim, YAML_OPTIONS } from "./_yaml-document.ts";
import { withValueAt } from "./tree.ts";
import type { YamlFile } from "./yaml-file.ts";

/** The file's text with `keys` set to `value`, or removed if that is undefined. Other entries stay byte for byte. */
export function editYaml(file: YamlFile, keys: readonly string[], value: unknown): string {
  const original = file.text.replaceAll("\r\n", "\n").replace(/(?<=.)$/, "\n");
  const text = edited(parseStrictly(file.path, original), original, keys, value);
  // Anchors, aliases and merges can make an edit reach further than asked, so the result is read back.
  const readBack = quietly(() => parseYaml(text) ?? {});
  if (!Bun.deepEquals(readBack, withValueAt(file.data, keys, value))) {
    throw new Failure(`${file.path}: ${keys.join(".")} is shared through a YAML anchor or merge; edit it by hand`);
  }
  return file.text.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
}

/** Makes the edit and prints only the entry that changes: printing it all would respell values such as 010. */
function edited(document: Document, text: string, keys: readonly string[], value: unknown): string {
  // Only the file itself may be left with no keys; a section that loses its last one has to be printed as {}.
  const { map, key } = innermostBlock(document.contents, keys, value === undefined && keys.length > 1) ?? {};
  const old = map && key !== undefined ? pairFor(map, key) : undefined;
  const neighbour = old ?? map?.items.at(-1);
  const span = neighbour && spanOf(neighbour, text);
  if (old && span) dropOuterComments(old, text.slice(span.start, span.end));
  assign(document, keys, value);
  keepSpellings(document);
  if (!map || key === undefined || !span) return document.toString(styleOf(text));
  const fresh = pairFor(map, key);
  const lines = fresh ? printed(fresh, text).replace(/^(?=.)/gm, span.indent) : "";
  return text.slice(0, old ? span.start : span.end) + lines + text.slice(span.end);
}

/** The deepest mapping on the way to `keys` that is written a key to a line, and the key to change in it. */
function innermostBlock(
  node: unknown,
  keys: readonly string[],
  removing: boolean,
): { map: YAMLMap; key: string } | undefined {
  const [key, ...rest] = keys;
  if (key === undefined || !isMap(node) || node.flow) return undefined;
  if (removing && rest.length === 0 && node.items.length === 1) return undefined;
  return innermostBlock(pairFor(node, key)?.value, rest, removing) ?? { map: node, key };
}

/** The whole lines that an entry takes up. */
function spanOf({ key, value }: Pair, text: string): { start: number; end: number; indent: string } | undefined {
  if (!isNode(key) || !key.range) return undefined;
  const start = text.lastIndexOf("\n", key.range[0]) + 1;
  const valueEnd = Math.max(key.range[1], isNode(value) ? (value.range?.[1] ?? 0) : 0);
  const indent = /^ */.exec(text.slice(start, key.range[0]))?.[0] ?? "";
  return { start, end: text.indexOf("\n", valueEnd - 1) + 1, indent };
}

/** Takes from an entry the comments above and below its own lines, since those stay where they are. */
function dropOuterComments({ key, value }: Pair, ownLines: string): void {
  if (isNode(key)) Object.assign(key, { commentBefore: null, spaceBefore: false });
  if (!isNode(value)) return;
  const [first = ""] = value.comment?.split("\n") ?? [];
  value.comment = ownLines.endsWith(`#${first}\n`) ? first : null;
}

function keepSpellings(document: Document): void {
  visit(document, {
    Scalar: (_, scalar) => {
      const { type, source, tag, value } = scalar;
      if (type === "PLAIN" && source && !tag && !source.includes("\n")) scalar.value = new Verbatim(source);
      // PyYAML cannot load a bare =.
      else if (value === "=") scalar.type = "QUOTE_DOUBLE";
    },
  });
}

function printed(pair: Pair, text: string): string {
  const document = new Document(null, YAML_OPTIONS);
  document.contents = Object.assign(new YAMLMap(), { items: [pair] });
  return document.toString(styleOf(text));
}

function styleOf(text: string): ToStringOptions {
  return {
    lineWidth: 0,
    flowCollectionPadding: false,
    verifyAliasOrder: false,
    indent: /^[^\s#].*:[ \t]*\n( +)[^\s#-]/m.exec(text)?.[1]?.length ?? 2,
    indentSeq: !/^( *)[^\s#-].*:[ \t]*\n\1- /m.test(text),
  };
}

function assign(document: Document, keys: readonly string[], value: unknown): void {
  if (!isMap(document.contents)) document.contents = updated(document, document.contents, {});
  let map: unknown = document.contents;
  for (const [depth, key] of keys.entries()) {
    if (!isMap(map)) return;
    if (map.items.length === 0) map.flow = false;
    const pair = pairFor(map, key);
    const rest = keys.slice(depth + 1);
    if (rest.length > 0 && isMap(pair?.value)) {
      map = pair.value;
      continue;
    }
    const nested = rest.reduceRight((inner, name) => ({ [name]: inner }), value);
    if (value === undefined) {
      if (pair && rest.length === 0) map.delete(pair.key);
    } else if (pair) pair.value = updated(document, pair.value, nested);
    else map.add(document.createPair(key, nested));
    return;
  }
}

/** A node for `value` that keeps the old one's comments, and those of the list items that remain. */
function updated(document: Document, old: unknown, value: unknown): Node {
  if (isSeq(old) && Array.isArray(value)) {
    const spare = old.items.filter(isNode);
    if (spare.length === 0) old.flow = false;
    old.items = value.map((item) => {
      const index = spare.findIndex((node) => Bun.deepEquals(node.toJS(document), item));
      return index >= 0 ? spare.splice(index, 1)[0] : document.createNode(item);
    });
    return old;
  }
  const node = document.createNode(value);
  if (!isNode(old)) return node;
  const trailing = isScalar(node) || isCollection(old);
  node.commentBefore = [old.commentBefore, trailing ? null : old.comment].filter(Boolean).join("\n") || null;
  node.comment = trailing ? old.comment : null;
  return node;
}
