// A Gemfile is Ruby, which is never run. Only what it states literally is read.
import { FormatError } from "../../../platform/errors.ts";
import type { Format } from "../../inventory/types.ts";
import { type Declared, declaredListing } from "../../inventory/written.ts";
import type { Origin } from "../../package.ts";

const STRING_OR_COMMENT = /("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|#.*/g;
/** A call of `gem`, and the rest of its statement. */
const GEM_CALL = /(?:^|[;{|]|\b(?:then|else|do)\s)\s{0,9}gem(?:\s*\(|\s+(?![\s=.])|(?=["']))([^;]*)/g;
const NAME = /^\s*(["'])([\w.-]+)\1(?:\.freeze)?/;
/** The arguments before the options. */
const REQUIREMENTS = /^(?:\s*,\s*\[?\s*(?:"[^"]*"|'[^']*')(?:\.freeze)?(?!\s*(?:=>|:))\s*\]?)*/;
const EXACT = /["']\s*(?:=\s*)?(\d[\w.-]*)\s*["']/;
const SOURCE_OPTION = /\b(git|github|gitlab|gist|bitbucket|path)["']?(?::|\s*=>)/;
const SOURCE_BLOCK = /^(git|github|path)[\s(].*\bdo$/;
const OTHER_FILE = /^(gemspec|eval_gemfile|instance_eval|eval)\b/;
const MAX_LINE = 10_000;

interface Statement {
  code: string;
  readonly line: number;
  readonly indent: number;
}

export const gemfile: Format = {
  name: "gemfile",
  ecosystem: "RubyGems",
  role: "manifest",
  fileName: /^(?:Gemfile|gems\.rb|.+\.gemfile)$/,
  endings: ["Gemfile", "gems.rb", ".gemfile"],
  // Not those that installed gems ship, nor the sources of Bundler and its like.
  path: /^(?!.*\/gems\/[^/]+-\d+\.\d[^/]*\/)(?!.*\/lib\/(?:.*\/)?gems\.rb$)/,
  read(text, path) {
    if (/^\s*<[!?a-z]/i.test(text)) throw new FormatError("markup, such as an error page, and not Ruby");
    const declared: Declared[] = [];
    const unread: string[] = [];
    let block: { source: string; indent: number } | undefined;
    for (const { code, line, indent } of statementsOf(text)) {
      if (block && indent <= block.indent && /^end\b/.test(code)) block = undefined;
      const source = SOURCE_BLOCK.exec(code)?.[1];
      if (source) block = { source, indent };
      const loader = OTHER_FILE.exec(code)?.[1];
      if (loader) unread.push(`what ${loader} adds at line ${line}`);
      for (const [, args = ""] of code.matchAll(GEM_CALL)) {
        const [named = "", , name] = NAME.exec(args) ?? [];
        const rest = args.slice(named.length);
        const version = EXACT.exec(REQUIREMENTS.exec(rest)?.[0] ?? "")?.[1] ?? null;
        const origin = originOf(SOURCE_OPTION.exec(rest)?.[1] ?? block?.source);
        if (name) declared.push({ ecosystem: "RubyGems", name, version, origin, line });
        else unread.push(`the gem at line ${line}, whose name is computed`);
      }
    }
    return { ...declaredListing(declared, path), unread };
  },
};

function originOf(source: string | undefined): Origin {
  if (source === undefined) return "registry";
  return source === "path" ? "local" : "git";
}

/** The lines without their comments, each joined with those that continue it. */
function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let [isComment, continues] = [false, false];
  for (const [index, raw] of text.split("\n").entries()) {
    if (raw === "__END__") break;
    if (raw.length > MAX_LINE) throw new FormatError(`line ${index + 1} is longer than ${MAX_LINE} characters`);
    if (/^=(?:begin|end)\b/.test(raw)) isComment = raw.startsWith("=begin");
    const code = isComment ? "" : raw.replace(STRING_OR_COMMENT, "$1").trim();
    if (code === "") continue;
    const last = statements.at(-1);
    if (last && continues) last.code += ` ${code.replace(/\\$/, "")}`;
    else statements.push({ code: code.replace(/\\$/, ""), line: index + 1, indent: raw.search(/\S/) });
    continues = /[,([\\]$/.test(code);
  }
  return statements;
}
