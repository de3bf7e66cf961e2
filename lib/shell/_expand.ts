import {
  forEachChild,
  type ParameterExpansionPart,
  type ParsedScript,
  type SyntaxNode,
  type Word as WordNode,
  type WordPart,
} from "unbash";
import { braceAlternatives } from "./_braces.ts";
import { applyOperation } from "./_parameters.ts";
import { qualifiersIn } from "./_qualifiers.ts";
import type { Choose, Scope, ShellValue } from "./_scope.ts";
import { parseScript } from "./syntax.ts";
import { ShellError, type Stream, UNKNOWN, type Word } from "./types.ts";
import { computed, joined, literal } from "./words.ts";

/** What expanding a word needs from the walk around it. */
interface ExpansionContext {
  readonly scope: Scope;
  readonly choose: Choose;
  readonly homeOf: (user: string) => string;
  /** Walks a substitution, and returns its output. `source` is the text that its positions count in, if that differs. */
  readonly substitute: (script: ParsedScript | undefined, source: string | undefined, readsOutput: boolean) => Stream;
  /** Counts work against the limit. */
  readonly spend: (amount: number) => void;
}

/** A stretch of a word. Null separates two words. */
type Piece = (Partial<Word> & { readonly text: string; readonly isQuoted?: boolean }) | null;

const MAX_BRACE_DEPTH = 32;

/** Turns the words of one command into the arguments that they stand for. */
export class Expander {
  readonly #around: ExpansionContext;
  #source: string | undefined;

  constructor(around: ExpansionContext) {
    this.#around = around;
  }

  /** The arguments that a word becomes: none, one or many. */
  fields(node: WordNode, source: string = node.text, depth = 0): Word[] {
    const { parts } = node;
    if (!parts && !node.text.includes("~")) return [literal(node.value, source)];
    const [only] = parts ?? [];
    if (parts?.length === 1 && only?.type === "SingleQuoted") return [literal(only.value, source)];
    const at = parts?.findIndex(({ type }) => type === "BraceExpansion") ?? -1;
    if (!parts || at < 0) return wordsOf(this.#pieces(node, true), source);
    if (depth > MAX_BRACE_DEPTH)
      throw new ShellError("limit", `more than ${MAX_BRACE_DEPTH} brace expansions in a word`);
    const textOf = (some: readonly WordPart[]): string => some.map(({ text }) => text).join("");
    return braceAlternatives(parts[at]?.text ?? "").flatMap((alternative) => {
      const text = `: ${(textOf(parts.slice(0, at)) + alternative + textOf(parts.slice(at + 1))).replace(/^#/, "\\#")}`;
      this.#around.spend(1 + text.length / 100);
      const command = parseScript(text).commands[0]?.command;
      return (command?.type === "Command" ? command.args : []).flatMap((word) => {
        this.#source = text;
        const fields = word.type === "Word" ? this.fields(word, source, depth + 1) : [];
        this.#source = undefined;
        return fields;
      });
    });
  }

  /** A word that is not split, as in an assignment or a here-string. */
  single(node: WordNode): Word {
    return { ...joined(wordsOf(this.#pieces(node, false), node.text)), source: node.text };
  }

  /** The body of a heredoc whose delimiter is not quoted. */
  body(parts: readonly WordPart[]): Word {
    return joined(
      wordsOf(
        parts.flatMap((part) => this.#part(part, false)),
        "",
      ),
    );
  }

  /** Runs the substitutions anywhere below a node whose own value does not matter, such as `[[ … ]]`. */
  search(root: SyntaxNode): void {
    // A long arithmetic chain is a deep tree, so this does not recurse.
    const pending = [root];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if ("script" in node) this.#around.substitute(node.script, this.#source, true);
      else forEachChild(node, (child) => void pending.push(child));
    }
  }

  #pieces(node: WordNode, splits: boolean): Piece[] {
    const [first, ...rest] = node.parts ?? [
      { type: "Literal", text: node.text, value: node.value, pos: node.pos, end: node.end },
    ];
    if (!first) return [];
    const [head, assigned = "", user = ""] =
      (first.type === "Literal" && /^(\w+=)?~([\w.+-]*)(?=[/:]|$)/.exec(first.text)) || [];
    const others = rest.flatMap((part) => this.#part(part, splits));
    if (first.type !== "Literal" || head === undefined || (head === first.text && rest.length > 0)) {
      return [...this.#part(first, splits), ...others];
    }
    const special = { "": "HOME", "+": ".", "-": "OLDPWD" }[user];
    const home = typeof special === "string" ? this.#variable(special) : [literal(this.#around.homeOf(user))];
    return [{ text: assigned }, ...home, { text: first.value.slice(head.length) }, ...others];
  }

  #part(part: WordPart, splits: boolean): Piece[] {
    switch (part.type) {
      case "Literal":
        return [{ text: part.value }];
      case "SingleQuoted":
      case "AnsiCQuoted":
        // The shell ends a $'…' string at a NUL.
        return [{ text: part.value.replace(/\0.*/s, ""), isQuoted: true }];
      case "DoubleQuoted":
      case "LocaleString": {
        const pieces = part.parts.flatMap((child) => this.#part(child, false));
        return part.parts.length > 0 && pieces.length === 0 ? [] : [{ text: "", isQuoted: true }, ...pieces];
      }
      case "SimpleExpansion":
        return this.#spread(this.#variable(part.text.slice(1)), splits);
      case "ParameterExpansion":
        return this.#spread(this.#zshParameter(part.text) ?? this.#parameter(part), splits);
      case "CommandExpansion": {
        if (part.text.startsWith("${") && !part.text.endsWith("}"))
          throw new ShellError("malformed", "unterminated ${");
        const { text, feeds, paths } = this.#around.substitute(part.script, this.#source, true);
        if (paths) return this.#spread(paths, splits);
        return this.#spread([{ ...computed(feeds), text: text?.replace(/\n{1,99}$/, "") ?? UNKNOWN }], splits);
      }
      case "ProcessSubstitution": {
        const pipe = this.#around.substitute(part.script, this.#source, part.operator === "<");
        return [{ text: "/dev/fd/63", feeds: pipe.feeds, pipe }];
      }
      default:
        this.search(part);
        if (part.type === "ExtendedGlob")
          for (const code of qualifiersIn(part.text.slice(2, -1))?.code ?? []) this.#run(code);
        if (part.type === "ArithmeticExpansion") return [{ text: UNKNOWN }];
        // An extended pattern such as !(keep) can match nearly anything.
        return [{ text: part.type === "ExtendedGlob" ? "*" : part.text, isGlob: part.type !== "BraceExpansion" }];
    }
  }

  #variable(name: string): ShellValue {
    const { scope, choose } = this.#around;
    const key = /^(?:[1-9]\d*|\*)$/.test(name) ? "@" : name === "PWD" ? "." : name;
    const value = choose(key, scope.get(key));
    if (key !== "@" || !/^\d/.test(name)) return value;
    return [value[Number(name) - 1] ?? (value.at(-1)?.text === UNKNOWN ? value.at(-1) : undefined) ?? literal("")];
  }

  #run(text: string): Stream {
    this.#around.spend(text.length / 100);
    return this.#around.substitute(parseScript(text), text, true);
  }

  /** The value of an expansion that only zsh has, such as `${(f)"$(…)"}` or `${=name}`. The parser does not look inside those. */
  #zshParameter(text: string): ShellValue | undefined {
    const [, flags = "", rest] = /^\$\{(\([^)]*\)[=~^]*|[=~^]+|(?=\$[({]|"))(.*)\}$/s.exec(text) ?? [];
    if (rest === undefined) return undefined;
    if (!/^\w+$/.test(rest)) return [computed(this.#run(`: \${_#${rest}}`).feeds)];
    const value = this.#variable(rest);
    // The flag `e` expands the value once more.
    if (/^\([\w@%]*e/.test(flags)) for (const word of value) this.#run(`: "${word.text}"`);
    return /^[(@fz)=~^]*$/.test(flags) ? value : [computed(value.flatMap(({ feeds }) => feeds))];
  }

  #parameter({ parameter, prefix, index, operation }: ParameterExpansionPart): ShellValue {
    const whole = this.#variable(parameter);
    const position = index && this.single(index).text;
    const isAll = position === "@" || position === "*" || (position === undefined && /^[@*]$/.test(parameter));
    const value = isAll ? whole : [whole[Number(position ?? 0)] ?? computed(whole.flatMap(({ feeds }) => feeds))];
    // Removing an affix tries the pattern at every length.
    if (operation?.type === "Remove")
      this.#around.spend(value.reduce((sum, { text }) => sum + Math.min(text.length, 1024) / 20, 0));
    const result = operation
      ? applyOperation(value, operation, (operand) => this.single(operand), this.#around.choose)
      : value;
    if (operation?.type === "Default" && operation.operator.endsWith("=") && !index && !prefix)
      this.#around.scope.set(parameter, [result]);
    const named = prefix === "!" && !index && !operation ? /^\w+$/.exec(value[0]?.text ?? "")?.[0] : undefined;
    if (named) return this.#variable(named);
    return prefix ? [computed([])] : result;
  }

  /** A value's words as pieces, split at white space unless it is quoted. */
  #spread(value: ShellValue, splits: boolean): Piece[] {
    const separators = splits ? this.#variable("IFS")[0]?.text.replace(UNKNOWN, "") : "";
    const gaps = separators ? new RegExp(`[${separators.replace(/[\\\]^-]/g, "\\$&")}]+`) : undefined;
    return value.flatMap((word, position): Piece[] => {
      const texts = gaps ? word.text.split(gaps) : [word.text];
      this.#around.spend((texts.length + word.text.length / 100) / 10);
      const pieces = texts.flatMap((text) => [
        null,
        { ...word, text, isGlob: word.isGlob || (splits && /[*?]/.test(text)) },
      ]);
      return position === 0 ? pieces.slice(1) : pieces;
    });
  }
}

function wordsOf(pieces: readonly Piece[], source: string): Word[] {
  const words: Word[] = [];
  let current: Word | undefined;
  for (const piece of pieces) {
    if (piece === null) {
      if (current) words.push(current);
      current = undefined;
    } else if (current || piece.text !== "" || piece.isQuoted) {
      const { text, isGlob, feeds, variables } = current ?? literal("");
      current = {
        text: text + piece.text,
        source,
        isGlob: isGlob || (piece.isGlob ?? false),
        feeds: piece.feeds?.length ? [...feeds.slice(-64), ...piece.feeds] : feeds,
        variables: piece.variables?.length ? [...variables.slice(-64), ...piece.variables] : variables,
        pipe: piece.pipe,
      };
    }
  }
  if (current) words.push(current);
  return words;
}
