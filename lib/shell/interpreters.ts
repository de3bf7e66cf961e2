import { type OptionParser, optionParser } from "./options.ts";
import type { Code, Language, Stream, Word } from "./types.ts";
import { joined } from "./words.ts";

const SHELL = /^(?:(?:r?bash|zsh)(?:-?\d[\d.]*)?|sh|dash|ash|hush|posh|osh|(?:[mlo]|pd)?ksh|ksh93|yash|t?csh|fish)$/;

interface Interpreter {
  readonly name: RegExp;
  readonly language: Language;
  /** Its options. `code` carries a program; with `module` or `check`, none comes from stdin. */
  readonly options: OptionParser;
}

const INTERPRETERS: readonly Interpreter[] = [
  {
    name: /^(?:python|pypy)[\d.]*$|^py$/,
    language: "python",
    options: optionParser("c|e|code= m|module= W= X= V|h|version|help|check", "stop"),
  },
  {
    name: /^(?:node|nodejs|bun|tsx|ts-node)$/,
    language: "javascript",
    options: optionParser(
      "e|eval|code= p|print r|require= import= loader= input-type= env-file= C|conditions= c|v|h|version|help|check",
      "stop",
    ),
  },
  {
    name: /^perl[\d.]*$/,
    language: "perl",
    options: optionParser("e|E|code= I= M? m? i? F? x? C? d? D? c|v|V|h|check", "stop"),
  },
  {
    name: /^ruby[\d.]*$/,
    language: "ruby",
    options: optionParser("e|code= I= r= C= E= i? F? x? W? c|h|version|check", "stop"),
  },
  {
    name: /^php[\d.]*$/,
    language: "php",
    options: optionParser("r|R|B|code= d= c= f|S|module= l|v|i|m|h|check", "stop"),
  },
  {
    name: /^(?:lua[\d.]*|luajit|rscript|osascript|julia|elixir)$/,
    language: "other",
    options: optionParser("e|eval|code= l= v|version|check", "stop"),
  },
];

/** The code that a command hands to a shell or an interpreter. */
export function codeOf(program: string, words: readonly Word[], stdin: Stream | undefined): Code | undefined {
  if (program === "eval") return inline("shell", joined(words[0]?.text === "--" ? words.slice(1) : words), "eval");
  if (program === "source" || program === ".") return words[0] && fromFile("shell", words[0], stdin);
  if (SHELL.test(program)) return shellCall(words, stdin).code;
  if (program === "cmd" || program === "powershell" || program === "pwsh") return windowsCode(program, words, stdin);
  if (program === "deno" && words[0]?.text === "eval")
    return inline("javascript", joined(words.slice(1).filter(({ text }) => !text.startsWith("-"))));
  if ((program === "deno" || program === "bun") && words[0]?.text === "run")
    return words.at(-1)?.text === "-" ? fromFile("javascript", undefined, stdin) : undefined;
  const interpreter = INTERPRETERS.find(({ name }) => name.test(program));
  if (!interpreter) return undefined;
  const { language } = interpreter;
  const options = interpreter.options(words);
  const pieces = options.has("print") && !options.has("code") ? options.operands.slice(0, 1) : options.values("code");
  if (pieces.length > 0)
    return inline(language, { ...joined(pieces), text: pieces.map(({ text }) => text).join("\n") });
  return options.has("module", "check") ? undefined : fromFile(language, options.operands[0], stdin);
}

/** How a POSIX shell was called: its code, and the words that become `$1` and on. */
export function shellCall(
  words: readonly Word[],
  stdin: Stream | undefined,
): { code?: Code | undefined; parameters: readonly Word[] } {
  let flags = "";
  let index = 0;
  for (let text = words[0]?.text; text !== undefined && /^[-+]/.test(text); text = words[index]?.text) {
    index++;
    if (text === "--" || text === "-") break;
    if (text.startsWith("--command="))
      return {
        code: inline("shell", { ...joined(words.slice(index - 1, index)), text: text.slice(10) }),
        parameters: [],
      };
    if (text === "--command") flags += "c";
    else if (/^--(?:version|help)$/.test(text)) flags += "n";
    else if (/^--(?:rcfile|init-file)$/.test(text)) index++;
    else if (!text.startsWith("--")) {
      if (text.startsWith("-")) flags += text;
      index += text.replace(/[^oO]/g, "").length;
    }
  }
  const [first, ...rest] = words.slice(index);
  if (flags.includes("n") && !flags.includes("i")) return { parameters: [] };
  if (flags.includes("c")) return { code: first && inline("shell", first), parameters: rest.slice(1) };
  return flags.includes("s")
    ? { code: fromFile("shell", undefined, stdin), parameters: words.slice(index) }
    : { code: fromFile("shell", first, stdin), parameters: rest };
}

export function isShell(program: string): boolean {
  return SHELL.test(program);
}

function windowsCode(program: string, words: readonly Word[], stdin: Stream | undefined): Code | undefined {
  // What a Windows shell gets was not meant for bash, so backslashes stay.
  const asTyped = (some: readonly Word[]): Word =>
    joined(some.map((word) => (/["'$]/.test(word.source) ? word : { ...word, text: word.source })));
  for (let index = 0; index < words.length; index++) {
    const text = words[index]?.text.toLowerCase() ?? "";
    const isFlag = (name: string): boolean => /^[-/]./.test(text) && name.startsWith(text.replace(/^[-/]+/, ""));
    const rest = (): Word => asTyped(words.slice(index + 1));
    if (program === "cmd") {
      if (/^\/\/?[ck]$/.test(text)) return inline("windows", rest());
    } else if (isFlag("command"))
      return words[index + 1]?.text === "-" ? fromFile("windows", undefined, stdin) : inline("windows", rest());
    else if (isFlag("file") || text.endsWith(".ps1") || isFlag("encodedcommand") || text === "-ec") return undefined;
    else if (isFlag("executionpolicy") || isFlag("windowstyle") || text === "-ep") index++;
    else if (!/^[-/]/.test(text)) return inline("windows", asTyped(words.slice(index)));
  }
  return fromFile("windows", undefined, stdin);
}

function inline(language: Language, { text, feeds }: Word, from: Code["from"] = "flag"): Code {
  return { language, from, text, feeds };
}

function fromFile(language: Language, file: Word | undefined, stdin: Stream | undefined): Code | undefined {
  if (file && !/^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/.test(file.text)) {
    return { language, from: "file", text: file.pipe?.text, feeds: file.pipe?.feeds ?? [], file };
  }
  return (
    stdin && {
      language,
      from: stdin.isHeredoc ? "heredoc" : "stdin",
      text: stdin.text,
      feeds: stdin.feeds,
      file: stdin.file,
    }
  );
}
