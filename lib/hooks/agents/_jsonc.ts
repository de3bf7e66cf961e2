// Edits JSON with comments by cutting and inserting text. jsonc-parser finds the places; its own `modify` would
// also reformat the lines around them.
import {
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser/lib/esm/main.js";
import { check, parseJsonc, type Table, TableSchema } from "../../platform/data.ts";
import { FormatError } from "../../platform/errors.ts";
import { type Edit, edited } from "./_entries.ts";

/** The text with a byte-order mark turned into a space, so that every offset holds. */
function withoutBom(text: string): string {
  return text.replace(/^\uFEFF/, " ");
}

/** The text's syntax tree; undefined if there is nothing but space and comments. */
function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    tree = parseTree(withoutBom(text), errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch (error) {
    throw error instanceof RangeError ? new FormatError("JSON nested too deeply") : error;
  }
  const [first] = errors;
  if (!first) return tree;
  const cause = printParseErrorCode(first.error).replace(/(?<=.)[A-Z]/g, " $&");
  throw new FormatError(`not valid JSON at line ${lineAt(text, first.offset)} (${cause.toLowerCase()})`);
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** Parses a settings file. Throws a FormatError if it is broken, or if a repeated key makes its hooks ambiguous. */
export function settingsInJsonc(text: string): Table {
  const tree = treeOf(text);
  if (!tree) return {};
  for (const node of [tree, findNodeAtLocation(tree, ["hooks"])]) {
    const seen = new Set<unknown>();
    for (const { children, offset } of node?.type === "object" ? (node.children ?? []) : []) {
      const key: unknown = children?.[0]?.value;
      if (seen.has(key) && (node !== tree || key === "hooks"))
        throw new FormatError(`"${key}" is repeated at line ${lineAt(text, offset)}, which hides the earlier one`);
      seen.add(key);
    }
  }
  return check(TableSchema, parseJsonc(withoutBom(text)));
}

/** The text with one edit made, and every other byte as it was. */
export function editJsonc(original: string, edit: Edit): string {
  const text = treeOf(original) ? original : withEmptyObject(original);
  const result = spliced(text, edit);
  if (Bun.deepEquals(settingsInJsonc(result), edited(settingsInJsonc(text), edit))) return result;
  throw new FormatError("it cannot be edited without harming the rest");
}

function withEmptyObject(text: string): string {
  const end = lineEndOf(text);
  return `${text}${/[^\s]$/.test(text) ? end : ""}{}${end}`;
}

function spliced(text: string, { path, value }: Edit): string {
  const tree = treeOf(text);
  const node = tree && findNodeAtLocation(tree, [...path]);
  const holder = tree && findNodeAtLocation(tree, path.slice(0, -1));
  if (!holder) return text;
  if (node && value === undefined) return without(text, holder, node.parent?.type === "property" ? node.parent : node);
  if (node) return text.slice(0, node.offset) + JSON.stringify(value) + text.slice(endOf(node));
  const key = path.at(-1);
  return appended(text, holder, typeof key === "string" ? `${JSON.stringify(key)}: ` : "", value);
}

function appended(text: string, holder: Node, label: string, value: unknown): string {
  const last = holder.children?.at(-1);
  const close = endOf(holder) - 1;
  // After any comments, so that each stays with what it describes.
  const at = text.slice(0, close).trimEnd().length;
  const isOnOneLine = !/[\r\n]/.test(text.slice(holder.offset, close));
  const [lineEnd, unit] = [lineEndOf(text), /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  "];
  const outer = indentAt(text, holder.offset);
  const lineStart =
    lineEnd + (last && indentAt(text, last.offset) !== outer ? indentAt(text, last.offset) : outer + unit);
  const member =
    last && isOnOneLine
      ? ` ${label}${JSON.stringify(value)}`
      : lineStart + label + JSON.stringify(value, null, unit).replaceAll("\n", lineStart);
  if (!last) return text.slice(0, at) + member + (isOnOneLine ? lineEnd + outer : "") + text.slice(at);
  if (commaAfter(text, last) !== undefined) return `${text.slice(0, at)}${member},${text.slice(at)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${member}${text.slice(at)}`;
}

function without(text: string, holder: Node, member: Node): string {
  const siblings = holder.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
  const cut = (start: number, end: number, from: string): string => from.slice(0, start) + from.slice(end);
  const spaceStart = text.slice(0, member.offset).trimEnd().length;
  // The line break before the member may be what ends a comment, so it stays unless another follows.
  const keepsBreak =
    /[\r\n]/.test(text.slice(spaceStart, member.offset)) && !/^,?[ \t]*[\r\n]/.test(text.slice(endOf(member)));
  const start = keepsBreak ? member.offset : spaceStart;
  if (comma === undefined) {
    const inside = cut(start, endOf(member), text.slice(0, endOf(holder) - 1)).slice(holder.offset + 1);
    return text.slice(0, holder.offset + 1) + (inside.trim() === "" ? "" : inside) + text.slice(endOf(holder) - 1);
  }
  return comma > start
    ? cut(start, endOf(member), cut(comma, comma + 1, text))
    : cut(comma, comma + 1, cut(start, endOf(member), text));
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function lineEndOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}
