import { type Document, isCollection, isMap, isNode, isScalar, isSeq, type Node, type ToStringOptions } from "yaml";
import { Failure, parseYaml } from "../platform/mod.ts";
import { withValueAt } from "./_tree.ts";
import { pairFor, parseStrictly } from "./_yaml-document.ts";
import type { YamlFile } from "./_yaml-file.ts";

/** The file's text with `keys` set to `value`, or removed if that is undefined. Other lines stay as they are. */
export function editYaml(file: YamlFile, keys: readonly string[], value: unknown): string {
  const original = file.text.replaceAll("\r\n", "\n");
  const document = parseStrictly(file.path, original);
  const style = styleOf(original);
  const before = document.toString(style);
  assign(document, keys, value);
  const after = document.toString(style);

  // Anchors, aliases and merges can make an edit reach further than asked, so the result is read back.
  const wanted = withValueAt(file.data, keys, value);
  const text = [replayEdit(original, before, after), after].find((candidate) => readsAs(candidate, wanted));
  if (text === undefined) {
    throw new Failure(`${file.path}: ${keys.join(".")} is shared through a YAML anchor or merge; edit it by hand`);
  }
  return file.text.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
}

function readsAs(text: string, wanted: unknown): boolean {
  try {
    return Bun.deepEquals(parseYaml(text) ?? {}, wanted);
  } catch {
    return false;
  }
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

/**
 * Printing a document also tidies spacing that the edit never touched. So the lines that differ between the
 * printed `before` and `after` are carried over to the original text, and the rest of the original is kept.
 */
function replayEdit(original: string, before: string, after: string): string {
  const [own = [], old = [], fresh = []] = [original, before, after].map((text) => text.trimEnd().split("\n"));
  const shorter = Math.min(old.length, fresh.length);
  let head = 0;
  while (head < shorter && old[head] === fresh[head]) head++;
  let tail = 0;
  while (head + tail < shorter && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;

  const start = linesHolding(own, old.slice(0, head));
  const end = linesHolding(own.toReversed(), old.slice(old.length - tail).reverse());
  if (start === undefined || end === undefined || start + end > own.length) return after;
  const changed = fresh.slice(head, fresh.length - tail);
  return `${[...own.slice(0, start), ...changed, ...own.slice(own.length - end)].join("\n")}\n`;
}

/** How many leading `lines` say the same as `printed`, white space aside. */
function linesHolding(lines: readonly string[], printed: readonly string[]): number | undefined {
  const squeezed = (line: string): string => line.replace(/\s+/g, "");
  const wanted = printed.map(squeezed).join("");
  let count = 0;
  let held = "";
  while (held.length < wanted.length && count < lines.length) held += squeezed(lines[count++] ?? "");
  if (held !== wanted) return undefined;
  if (printed.at(-1) === "") while (lines[count]?.trim() === "") count++;
  return count;
}
