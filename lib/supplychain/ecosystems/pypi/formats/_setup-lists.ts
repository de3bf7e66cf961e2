import type { Entry, Listing } from "../../../inventory/types.ts";
import { parseRequirement } from "../requirement.ts";
import { bindingsOf, flattened, is, split, statementsOf, type Token } from "./_python-syntax.ts";

const KEY = /^(?:install_requires|setup_requires|tests_require|extras_require)$/;
const LIST_FILE = /^[\w./-]+\.(?:txt|in|pip)$|^[\w./-]*requirements[\w-]*\.lock$/i;
/** How many tokens are looked through behind computed lists. */
const MAX_REACH = 100_000;

/** Reads the lists of requirements that a setup.py hands to setuptools, without running it. */
export function readSetupLists(text: string): Listing {
  const { statements, isWhole } = statementsOf(text);
  const bindings = bindingsOf(statements);
  const entries = new Map<string, Entry>();
  const followed = new Set<string>();
  const computed: Token[][] = [];
  const queue = statements.flatMap(({ tokens }) => valuesIn(tokens));

  /** Lists each line of a string. Returns false if one is no requirement. */
  const add = ({ line }: Token, content: string): boolean => {
    const items = content.split("\n").map((item) => item.replace(/(?:^|\s)#.*/, "").trim());
    const found = items.map((item) => (item === "" ? null : parseRequirement(item)));
    for (const [at, each] of found.entries())
      if (each) entries.set(`${line + at} ${items[at]}`, { ...each, key: String(line + at) });
    return !found.includes(undefined);
  };
  for (const term of termsOf(queue)) {
    const [first, second] = term;
    if (!first || /^(?:None|\d+)$/.test(first.text)) continue;
    const isBareCall = term.length === 2 && is(second, "(") && second?.inner.length === 0;
    const name = first.text + (isBareCall ? "()" : "");
    const isName = first.kind === "word" && (isBareCall || term.slice(1).every((token) => is(token, "[")));
    const bound = isName && bindings.get(name);
    if (term.every(({ kind }) => kind === "string")) {
      if (!add(first, term.map((token) => token.text).join(""))) computed.push(term);
    } else if (first.kind === "group" && !second && !first.inner.some((token) => is(token, "for")))
      queue.push(first.inner);
    else if (is(first, "dict", "list", "tuple", "set", "sorted") && second && term.length === 2) queue.push([second]);
    else if (!bound) computed.push(term);
    else if (followed.size < followed.add(name).size) for (const value of bound) queue.push(value);
  }

  const includes = new Set<string>();
  const unread: (number | undefined)[] = [];
  let room = MAX_REACH;
  for (const term of computed) {
    const reach = room > 0 ? reachOf(term, bindings) : [];
    room -= reach.length;
    const strings = reach.filter(({ kind }) => kind === "string");
    const files = listFilesAmong(strings.map((token) => token.text));
    for (const file of files) includes.add(file);
    // A pin on the way into a computed list is checked all the same.
    for (const token of strings) if (/^\s*[\w.[\],-]+ ?==\d/m.test(token.text)) add(token, token.text);
    // Such as an extra that sums up the others.
    const isDerived = strings.length > 0 && flattened(term).some((token) => followed.has(token.text));
    if (files.length === 0 && !isDerived) unread.push(term[0]?.line);
  }
  return {
    entries: [...entries.values()].sort((a, b) => Number(a.key) - Number(b.key)),
    includes: [...includes],
    includesAre: "guessed",
    unread: unread.slice(0, 1).map((line) => `the requirements that line ${line} computes`),
    cut: isWhole ? undefined : "a bracket is never closed",
    lines: () => new Map([...entries.values()].map(({ key }) => [key, Number(key)])),
  };
}

/** What is given as one of the keys: as an argument, a variable, or an item of a dictionary. */
function valuesIn(tokens: readonly Token[], isNested = false): Token[][] {
  return split(tokens, ",").flatMap((item) => {
    const at = item.findIndex((token, index) => {
      const key = token.kind === "group" ? token.inner[0] : token;
      return KEY.test(key?.text ?? "") && is(item[index + 1], "=", "+=", ...(key?.kind === "string" ? [":"] : []));
    });
    // A variable of that name is followed as any other is, to what is added to it later.
    const isVariable = !isNested && at === 0;
    const own = at < 0 ? [] : [isVariable ? item.slice(0, 1) : item.slice(at + 2)];
    return [...own, ...item.flatMap(({ inner }) => (inner.length > 0 ? valuesIn(inner, true) : []))];
  });
}

/** The terms of each expression in a growing queue: its items, a dictionary's values, both arms of an `if`, a sum's parts. */
function* termsOf(queue: readonly Token[][]): Generator<Token[]> {
  for (const expression of queue)
    for (const item of split(expression, ","))
      for (const arm of split(split(item, ":", "=").at(-1) ?? [], "else"))
        yield* split(split(arm, "if")[0] ?? [], "+", "|", "*", "or");
}

/** The tokens of a term, and of all that its names are bound to. */
function reachOf(term: readonly Token[], bindings: ReadonlyMap<string, Token[][]>): Token[] {
  const reached = new Set(flattened(term));
  const names = new Set<string>();
  for (const { kind, text } of reached) {
    if (kind !== "word" || names.size === names.add(text).size) continue;
    for (const token of flattened(bindings.get(text)?.flat() ?? [])) reached.add(token);
  }
  return [...reached];
}

/** The requirements files that some strings name. Their folder is often a string of its own. */
function listFilesAmong(strings: readonly string[]): string[] {
  const folder = strings.find((text) => /^(?:requirements|reqs|deps)\/?$/.test(text));
  return strings
    .filter((text) => LIST_FILE.test(text) && !/readme|version|licen[cs]e|change|\.py$/i.test(text))
    .map((file) => (folder && !file.includes("/") ? `${folder}/${file}` : file.replace(/^\//, "")));
}
