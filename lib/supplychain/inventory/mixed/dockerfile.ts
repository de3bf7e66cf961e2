import * as v from "valibot";
import { jsonAs } from "../../../platform/data.ts";
import { lazy } from "../../../platform/lazy.ts";
import { MENTIONS_MANAGER } from "../../installs/programs.ts";
import { NOTHING } from "../soundness.ts";
import type { Format, Script } from "../types.ts";

interface Instruction {
  readonly keyword: string;
  /** Its arguments, with continued lines joined. */
  readonly rest: string;
  /** The lines of its heredocs, each with the one that ends it. */
  readonly body: readonly string[];
  readonly span: readonly [first: number, last: number];
}

type Variables = Map<string, string>;

const HEREDOC = /^\d?<<-?(["']?)([\w.-]+)\1$/;
const WORD = /(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|\S)+/g;
const MAX_VALUE = 65_536;

const NAME = /^(?:docker|container)file(?:[._-].+)?$|[._-](?:docker|container)file$/i;
/** Pages, code, pictures and archives that are about Dockerfiles, such as a manual's Containerfile.5.gz. */
const OTHER_KIND =
  /\.(?:dockerignore|mdx?|rst|adoc|html|css|json|ya?ml|[cm]?[jt]sx?|map|py[cio]?|go|rs|rb|java|kt|cs|c|h|lua|vim|elc?|scm|snap|class|jar|so|dll|wasm|png|jpe?g|gif|webp|svg|ico|pdf|gz|bz2|xz|zst|zip|tar|tgz)$/i;

export const dockerfile: Format = {
  name: "dockerfile",
  role: "list",
  fileName: { test: (name) => NAME.test(name) && !OTHER_KIND.test(name) },
  endings: ["Dockerfile", "Dockerfile*", "Containerfile", "Containerfile*"],
  mark: MENTIONS_MANAGER,
  read: (text) => ({ ...NOTHING, scripts: scriptsOf(instructionsIn(text)) }),
};

function* instructionsIn(text: string): Generator<Instruction> {
  const continued = /^(?:#.*\n)*?#\s*escape\s*=\s*`/i.test(text) ? /`[ \t]*$/ : /\\[ \t]*$/;
  const lines = text.split("\n");
  const lastLines = lazy(() => new Map(lines.map((line, at) => [line.trim(), at])));
  for (let at = 0, first = 0, joined = ""; at < lines.length; at++) {
    const line = lines[at] ?? "";
    // Comments and empty lines are dropped, even between continued ones.
    if (/^\s*(?:#|$)/.test(line) && at < lines.length - 1) continue;
    if (joined === "") first = at + 1;
    joined += line.replace(continued, "");
    if (continued.test(line) && at < lines.length - 1) continue;
    const [, keyword = "", rest = ""] = /^\s*(?:onbuild\s+)?(\w+)\s+(?:--\S+\s+)*(.*)/is.exec(joined) ?? [];
    const start = at + 1;
    for (const word of /^(?:run|copy|add)$/i.test(keyword) ? (rest.match(WORD) ?? []) : []) {
      const name = HEREDOC.exec(word)?.[2];
      // What is never closed is no heredoc, and must not hide the rest of the file.
      if (name === undefined || (lastLines().get(name) ?? 0) <= at) continue;
      do at++;
      while (lines[at]?.trim() !== name);
    }
    yield { keyword: keyword.toUpperCase(), rest, body: lines.slice(start, at + 1), span: [first, at + 1] };
    joined = "";
  }
}

/** The commands of every stage, each with the defaults of ARG and the values of ENV that it sees. */
function scriptsOf(instructions: Iterable<Instruction>): Script[] {
  const global: Variables = new Map();
  const stages = new Map<string, Variables>();
  let variables = global;
  const scripts: Script[] = [];
  for (const instruction of instructions) {
    const { keyword, rest, span } = instruction;
    if (keyword === "FROM") {
      const [base = "", , name] = expanded(rest, global).toLowerCase().split(/\s+/);
      variables = new Map(stages.get(base));
      if (name) stages.set(name, variables);
    } else if (keyword === "ARG" || keyword === "ENV") {
      for (const [name, value] of assignmentsIn(instruction)) {
        const known = value === undefined ? global.get(name) : expanded(value, variables);
        if (known !== undefined) variables.set(name, known);
      }
    } else if (/^(?:RUN|CMD|ENTRYPOINT)$/.test(keyword)) {
      const command = commandOf(instruction);
      const used = [...String(command).matchAll(/\$\{?(\w+)/g)].flatMap(([, name = ""]) => {
        const value = variables.get(name);
        return value === undefined ? [] : [[name, value] as const];
      });
      scripts.push({ command, variables: new Map(used), span: () => span });
    }
  }
  return scripts;
}

function commandOf({ rest, body }: Instruction): Script["command"] {
  // A heredoc with no program before it is the script itself.
  if (body.length > 0 && HEREDOC.test(rest.trim())) return body.slice(0, -1).join("\n");
  return jsonAs(v.array(v.string()), rest) ?? [rest, ...body].join("\n");
}

function assignmentsIn({ keyword, rest }: Instruction): [name: string, value: string | undefined][] {
  const words = (rest.match(WORD) ?? []).map((word) => word.replace(/"((?:[^"\\]|\\.)*)"|'([^']*)'|\\(.)/g, "$1$2$3"));
  const [first = "", ...others] = words;
  if (keyword === "ENV" && !first.includes("=")) return [[first, others.join(" ")]];
  return words.map((word) => [word.replace(/=.*/s, ""), /=(.*)/s.exec(word)?.[1]]);
}

/** A value with its variables filled in. One that is not known stays as it is written. */
function expanded(value: string, variables: Variables): string {
  let room = MAX_VALUE;
  return value.replace(/\$(\w+)|\$\{(\w+)(?::?-([^}]*))?\}/g, (whole, bare?: string, name?: string, or?: string) => {
    const filled = variables.get(bare ?? name ?? "") || (or ?? whole);
    room -= filled.length;
    return room < 0 ? whole : filled;
  });
}
