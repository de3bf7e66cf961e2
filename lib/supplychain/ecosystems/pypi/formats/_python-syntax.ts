// Just enough of Python's syntax to find literals and the names that they are bound to. Nothing is evaluated.

import { FormatError } from "../../../../platform/errors.ts";
import { lineCounter } from "../../../inventory/lines.ts";

export interface Token {
  readonly kind: "string" | "word" | "sign" | "group";
  /** A string's content, or a group's opening bracket. */
  readonly text: string;
  readonly line: number;
  readonly inner: Token[];
}

interface Statement {
  readonly indent: number;
  readonly tokens: Token[];
}

const MAX_DEPTH = 100;
const TOKEN =
  /#.*|\\\n|\n[ \t]*|[rRbBuUfF]{0,2}(?:"""((?:[^\\]|\\[\s\S]|\\$)*?)(?:"""|$)|'''((?:[^\\]|\\[\s\S]|\\$)*?)(?:'''|$)|"((?:[^"\\\n]|\\[\s\S])*)"?|'((?:[^'\\\n]|\\[\s\S])*)'?)|(\w+)|[=!<>+|]=|\S/g;

/** The logical lines of a Python file, with what is in brackets nested. `isWhole` is false if a bracket stays open. */
export function statementsOf(text: string): { statements: Statement[]; isWhole: boolean } {
  const lineAt = lineCounter(text);
  let current: Token[] = [];
  const statements: Statement[] = [{ indent: 0, tokens: current }];
  const outer: Token[][] = [];
  for (const match of text.matchAll(TOKEN)) {
    const [whole] = match;
    const string = match[1] ?? match[2] ?? match[3] ?? match[4];
    const add = (kind: Token["kind"], content: string, inner: Token[] = []): number =>
      current.push({ kind, text: content, line: lineAt(match.index), inner });
    if (string !== undefined) add("string", string.replace(/\\\n/g, "").replace(/\\(["'])/g, "$1"));
    else if (match[5] !== undefined) add("word", whole);
    else if (whole.startsWith("\n") || whole === ";") {
      if (outer.length > 0) continue;
      current = [];
      statements.push({ indent: whole === ";" ? (statements.at(-1)?.indent ?? 0) : whole.length - 1, tokens: current });
    } else if ("([{".includes(whole)) {
      const inner: Token[] = [];
      add("group", whole, inner);
      if (outer.push(current) > MAX_DEPTH) throw new FormatError(`nested more than ${MAX_DEPTH} deep`);
      current = inner;
    } else if (")]}".includes(whole)) current = outer.pop() ?? current;
    else if (!/^[#\\]/.test(whole)) add("sign", whole);
  }
  return { statements: statements.filter(({ tokens }) => tokens.length > 0), isWhole: outer.length === 0 };
}

/** Whether a token is one of these words or signs. */
export function is(token: Token | undefined, ...texts: readonly string[]): boolean {
  return token !== undefined && token.kind !== "string" && texts.includes(token.text);
}

/** The runs of tokens between these words or signs. */
export function split(tokens: readonly Token[], ...separators: readonly string[]): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (is(token, ...separators)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

export function flattened(tokens: readonly Token[]): Token[] {
  return tokens.flatMap((token) => [token, ...flattened(token.inner)]);
}

/** All that each name may hold: what is assigned or added to it, in any branch, or its function's body. `name()` is what that returns. */
export function bindingsOf(statements: readonly Statement[]): Map<string, Token[][]> {
  const bindings = new Map<string, Token[][]>();
  const bind = (name: Token | undefined, value: Token[]): void => {
    if (name?.kind === "word") bindings.get(name.text)?.push(value) ?? bindings.set(name.text, [value]);
  };
  let within: Statement | undefined;
  for (const statement of statements) {
    if (within && statement.indent <= within.indent) within = undefined;
    if (within) bind(within.tokens[1], statement.tokens);
    else if (is(statement.tokens[0], "def")) within = statement;
    const isCompound = is(statement.tokens[0], "if", "elif", "else", "try", "except", "with", "for");
    const [head = [], ...rest] = isCompound ? split(statement.tokens, ":") : [[], statement.tokens];
    if (is(head[0], "with")) bind(head.at(-1), head.slice(1, -2));
    if (is(head[0], "for")) bind(head[1], split(head, "in")[1] ?? []);
    const tokens = rest.at(-1) ?? [];
    if (within?.tokens[1] && is(tokens[0], "return"))
      bind({ ...within.tokens[1], text: `${within.tokens[1].text}()` }, tokens.slice(1));
    const sides = split(tokens, "=", "+=", "|=");
    for (const [target] of sides.slice(0, -1)) bind(target, sides.at(-1) ?? []);
    if (sides.length === 1 && is(tokens.at(-2), "append", "extend", "insert", "add", "update"))
      bind(tokens[0], tokens.slice(-1));
  }
  return bindings;
}
