// Rewrites zsh's own syntax as bash that runs the same commands, on the same lines. The result is only ever analysed.

import { qualifiersIn } from "./_qualifiers.ts";
import { ShellError, UNKNOWN } from "./types.ts";
import { quoted } from "./words.ts";

const keyword = (names: string): RegExp => new RegExp(String.raw`(?:${names})(?![^\s;&|()<>])`, "y");

const BLANKS = /(?:[ \t]|\\\n)*(?:#[^\n]*)?/y;
const LIST_END = /$|\)|\}(?![^\s;&|()<>])|;[;&|]|(?:then|elif|else|fi|do|done|esac|end)(?![^\s;&|()<>])/y;
const COMMAND_END = /$|[\n;|)]|&(?!>)|\}(?![^\s;&|()<>])/y;
const CONDITION = /\[\[\s[\s\S]*?\s\]\]|\(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\)/y;
const REDIRECTION = /\d*(?:<<<|&>>?|>>|[<>]&|<>|[<>](?!\())\|?/y;
const HEREDOC = /<<(?!<)-?[ \t]*([^\s;&|()<>]+)/y;
const NUMBER_RANGE = /<\d*-\d*>/y;
const PLAIN = /(?:[^\s;&|()<>'"`$\\=]|\\[\s\S]|'[^']*'|\$'(?:[^'\\]|\\[\s\S])*'|`(?:[^`\\]|\\[\s\S])*`)+|=|\$(?![({])/y;
const BRACKETS = /\(((?:[^()'"]|'[^']*'|"[^"]*"|\((?:[^()'"]|'[^']*'|"[^"]*")*\))*)\)/y;
const [DO, DONE, THEN, FI, END] = ["do", "done", "then", "fi", "end"].map(keyword) as [
  RegExp,
  RegExp,
  RegExp,
  RegExp,
  RegExp,
];
const COMPOUND = keyword("if|while|until|for|foreach|select|repeat|case|function|time|!|coproc");

/** The text as bash. Text that is not zsh either comes back as it is. */
export function fromZsh(text: string): string {
  try {
    return new Translator(text).whole();
  } catch (error) {
    if (error instanceof ShellError || error instanceof RangeError) return text;
    throw error;
  }
}

/** Each method reads one construct and returns its translation. */
class Translator {
  readonly #text: string;
  #at = 0;
  /** The delimiters of the heredocs whose bodies start on the next line. */
  readonly #heredocs: string[] = [];

  constructor(text: string) {
    this.#text = text;
  }

  whole(): string {
    return this.#list() + this.#need(/$/y);
  }

  #sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    return pattern.test(this.#text);
  }

  #take(pattern: RegExp): string | undefined {
    if (!this.#sees(pattern)) return undefined;
    const taken = this.#text.slice(this.#at, pattern.lastIndex);
    this.#at = pattern.lastIndex;
    return taken;
  }

  #need(pattern: RegExp): string {
    const taken = this.#take(pattern);
    if (taken === undefined) throw new ShellError("malformed", "not zsh");
    return taken;
  }

  #blanks(): string {
    return this.#need(BLANKS).replace(/#.*/, "");
  }

  /** Blanks and line breaks, with the bodies of heredocs. */
  #gap(): string {
    let out = this.#blanks();
    while (this.#take(/\n/y)) {
      out += "\n";
      for (const delimiter of this.#heredocs.splice(0)) {
        for (let line = this.#take(/[^\n]*\n|[^\n]+/y); line; line = this.#take(/[^\n]*\n|[^\n]+/y)) {
          out += line;
          if (line.replace(/^\t+|\n$/g, "") === delimiter) break;
        }
      }
      out += this.#blanks();
    }
    return out;
  }

  /** Commands, each with its separator. The condition of a short `if` or `while` ends where none follows. */
  #list(): string {
    let out = this.#gap();
    while (!this.#sees(LIST_END)) {
      out += this.#sublist();
      const separator = this.#take(/&[|!]?|;(?![;&|])/y)?.[0];
      const isLast = separator === undefined && !this.#sees(/\n/y);
      out += (separator ?? (isLast && this.#at < this.#text.length ? ";" : "")) + this.#gap();
      if (isLast) break;
    }
    return out;
  }

  #sublist(): string {
    let out = this.#command() + this.#blanks();
    for (let joint = this.#take(/&&|\|[|&]?/y); joint; joint = this.#take(/&&|\|[|&]?/y))
      out += joint + this.#gap() + this.#command() + this.#blanks();
    return out;
  }

  #command(): string {
    const name = this.#take(COMPOUND);
    if (name) return this.#compound(name, this.#blanks()) + this.#words(false);
    if (this.#take(/\([ \t]*\)/y)) return this.#anonymous();
    const defined = this.#take(/[\w:.+-]+[ \t]*\([ \t]*\)/y);
    if (defined) return `${defined}${this.#gap()} { ${this.#command()}; }`;
    const condition = this.#sees(/\[\[\s/y) ? this.#need(CONDITION) : this.#take(CONDITION);
    if (condition)
      return (
        condition.replace(/(?<=\s[=!]?= [^\s$@*?+!("']*)\(|\(#q[N./@]*\)/g, (found) => (found === "(" ? "@(" : "")) +
        this.#redirections()
      );
    if (this.#take(/\(/y)) return `( ${this.#list()}${this.#need(/\)/y)}${this.#redirections()}`;
    if (!this.#sees(/\{\s/y)) return this.#sees(COMMAND_END) ? this.#need(/(?!)/y) : this.#words(true);
    const group = this.#group();
    const always = this.#take(/[ \t]*always[ \t]+(?=\{)/y) ? ` ${this.#group()};` : "";
    return `{ ${group};${always} }${this.#redirections()}`;
  }

  #redirections(): string {
    return this.#sees(/[ \t]*(?:\d*|&)[<>]/y) ? this.#words(false) : "";
  }

  #group(): string {
    this.#need(/\{/y);
    const body = this.#list();
    return `{ ${body.trim() === "" ? `:;${body}` : body} ${this.#need(/\}/y)}`;
  }

  #compound(name: string, blanks: string): string {
    switch (name) {
      case "if":
        return `if ${this.#branches()}`;
      case "while":
      case "until":
        return `${name} ${this.#list()} ${this.#loopBody()}`;
      case "repeat":
        return `for _ in ${this.#word(false)}; ${this.#loopBody()}`;
      case "case":
        return `case ${this.#word(false)}${this.#gap()}${this.#need(/in\b/y)}${this.#arms()}`;
      case "function": {
        if (this.#sees(/\{\s/y)) return this.#anonymous();
        const defined = this.#need(/[^\s(){};]+/y);
        this.#take(/[ \t]*\([ \t]*\)/y);
        return `function ${defined} ${this.#gap()}${this.#command()}`;
      }
      case "for":
      case "foreach":
      case "select":
        return this.#loop(name === "foreach");
      default:
        return name + blanks + this.#command();
    }
  }

  #anonymous(): string {
    const name = `anonymous${this.#at}`;
    return `{ ${name}() ${this.#gap()}${this.#group()}; ${name} ${this.#words(false)}; }`;
  }

  /** What follows `if` or `elif`, up to the end of the whole statement. */
  #branches(): string {
    const condition = this.#list();
    if (this.#take(THEN)) {
      const head = `${condition} then ${this.#list()} `;
      if (this.#take(/elif/y)) return `${head}elif ${this.#branches()}`;
      return head + (this.#take(/else/y) ? `else ${this.#list()} ` : "") + this.#need(FI);
    }
    const head = `${condition} then ${this.#shortBody()}; `;
    if (this.#take(/[ \t]*elif\b/y)) return `${head}elif ${this.#branches()}`;
    return `${head}${this.#take(/[ \t]*else[ \t]+/y) ? `else ${this.#shortBody()}; ` : ""}fi`;
  }

  #shortBody(): string {
    return this.#sees(/\{\s/y) ? this.#group() : this.#sublist();
  }

  #loop(endsWithEnd: boolean): string {
    const arithmetic = this.#take(CONDITION);
    if (arithmetic) return `for ${arithmetic}; ${this.#loopBody()}`;
    const [first, ...others] = this.#need(/\w+(?:[ \t]+(?!(?:in|do)\b)\w+)*[ \t]*/y)
      .trim()
      .split(/\s+/);
    const words = this.#take(/\(/y) ? this.#elements() : this.#take(/in\b/y) ? this.#words(false) : '"$@"';
    const head = others.map((name) => `for ${name} in ${words}; do :; done; `).join("");
    const body = endsWithEnd
      ? `do ${this.#take(/[ \t]*;/y) ? "" : " "}${this.#list()} ${this.#need(END) && "done"}`
      : this.#loopBody();
    return `{ ${head}for ${first} in ${words}; ${body}; }`;
  }

  #loopBody(): string {
    this.#take(/[ \t]*;/y);
    const gap = this.#gap();
    return this.#take(DO) ? `${gap}do ${this.#list()} ${this.#need(DONE)}` : `${gap}do ${this.#shortBody()}; done`;
  }

  #arms(): string {
    let out = ` ${this.#gap()}`;
    while (!this.#take(/esac\b/y)) {
      this.#take(/\(/y);
      const pattern = this.#need(/(?:[^()\n'"\\]|\\.|'[^']*'|"[^"]*"|\([^()\n]*\))+\)/y);
      out += pattern.replace(/(?<![$@*?+!\\])\(/g, "@(") + this.#list().replace(/;\s*$/, (end) => ` ${end.slice(1)}`);
      out += (this.#take(/;[;&|]/y)?.replace(";|", ";;&") ?? ";;") + this.#gap();
    }
    return `${out} esac`;
  }

  /** The words of an array or a loop, after the opening bracket. */
  #elements(): string {
    let out = this.#gap();
    while (!this.#take(/\)/y)) out += this.#word(false) + this.#gap();
    return out;
  }

  /** Words and redirections, up to the end of the command. */
  #words(startsWithName: boolean): string {
    let out = this.#blanks();
    for (let isName = startsWithName; !this.#sees(COMMAND_END); out += this.#blanks()) {
      const heredoc = this.#take(HEREDOC);
      if (heredoc) this.#heredocs.push(heredoc.replace(/^<<-?[ \t]*|["'\\]/g, ""));
      const operator =
        heredoc ?? (this.#sees(NUMBER_RANGE) ? undefined : this.#take(REDIRECTION)?.replace(">>|", ">>"));
      const word = operator ?? this.#word(isName);
      isName &&= /^\w+\+?=/.test(word);
      out += word;
    }
    return out;
  }

  #word(isName: boolean): string {
    const start = this.#at;
    const array = this.#take(/\w+\+?=\(/y);
    if (array) return `${array}${this.#elements()})`;
    let out = this.#take(/=\(/y) ? `<(${this.#substitution()}` : "";
    for (;;) {
      const piece = this.#take(PLAIN) ?? this.#expansion() ?? this.#string() ?? (this.#take(NUMBER_RANGE) && "[0-9]*");
      if (piece !== undefined) out += piece;
      else if (this.#sees(/[<>]\(/y)) out += this.#need(/[<>]\(/y) + this.#substitution();
      // `print(x)` is another language's code, and no glob.
      else if (this.#sees(BRACKETS) && !isName) out = withBrackets(out, this.#need(BRACKETS).slice(1, -1));
      else return this.#at > start ? out : this.#need(/(?!)/y);
    }
  }

  #substitution(): string {
    return ` ${this.#list()}${this.#need(/\)/y)}`;
  }

  #expansion(): string | undefined {
    if (this.#take(/\$(?=\(\()/y)) return `$${this.#need(CONDITION)}`;
    if (this.#take(/\$\(/y)) return `$(${this.#substitution()}`;
    let out = this.#take(/\$\{/y);
    if (out === undefined) return undefined;
    while (!this.#take(/\}/y)) out += this.#expansion() ?? this.#string() ?? this.#need(/\\[\s\S]|'[^'}]*'|[\s\S]/y);
    return `${out}}`;
  }

  #string(): string | undefined {
    let out = this.#take(/"/y);
    if (out === undefined) return undefined;
    while (!this.#take(/"/y)) out += this.#expansion() ?? this.#need(/[^"\\$`]+|\\[\s\S]|`[^`]*`|\$/y);
    return `${out}"`;
  }
}

/** A pattern with the brackets that follow it: qualifiers, flags such as `(#i)`, or alternatives. */
function withBrackets(pattern: string, inside: string): string {
  // bash reads these as an extended pattern, whose qualifiers the expansion looks for.
  if (/[*?+@!]$/.test(pattern)) return `${pattern}(${inside})`;
  const qualifiers = pattern === "" ? undefined : qualifiersIn(inside);
  if (qualifiers) {
    const runs = qualifiers.code.map((code) => `$(printf '' "$(eval ${quoted(code)})")`).join("");
    return qualifiers.rewrites ? `${pattern}${runs} ${UNKNOWN}` : pattern + runs;
  }
  if (/^#[a-zA-Z]\w*$/.test(inside)) return pattern;
  if (/^[^\s(),]*\|[^\s(),]*$/.test(inside)) return `${pattern}{${inside.replaceAll("|", ",")}}`;
  throw new ShellError("malformed", "not zsh");
}
