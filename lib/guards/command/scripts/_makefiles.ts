// The recipes of a plain Makefile. Functions, pattern rules and included files are not followed.

import { optionParser } from "../../../shell/options.ts";
import { UNKNOWN } from "../../../shell/types.ts";
import { pathOf } from "../../../shell/words.ts";
import { isFile, type SourceFinder, type Step } from "./_source.ts";
import { STARTERS } from "./starters.ts";

interface Target {
  readonly prerequisites: string[];
  readonly recipe: { readonly text: string; readonly line: number }[];
}

type Variables = Map<string, string>;

const makeOptions = optionParser(
  "C|directory= f|makefile|file= I|include-dir= o|old-file= W|what-if= j|jobs? l? O? n|just-print|dry-run|recon|q|question|t|touch|v|version|h|help|idle",
);
const ASSIGNMENT = /^(?:(?:export|override)\s+)*([\w.-]+)\s*(:{0,3}|[?+!])=\s*(.*)$/s;
const RULE = /^((?:[^:=$]|\$[({][^)}]*[)}])+)::?(?!=)([^;]*)(?:;(.*))?$/s;
const REFERENCE = /\$(?:\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)|\{([^{}]*)\}|(.))/gs;
const MAX_EXPANSIONS = 20_000;
const MAX_VALUE = 65_536;

export const makefiles: SourceFinder = ({ program, argv, cwd, isRemote }) => {
  if (isRemote || !STARTERS.make.test(program)) return [];
  const options = makeOptions(argv.slice(1));
  if (options.has("idle")) return [];
  const folder = options.values("directory").reduce((outer, { text }) => pathOf(text, outer), cwd);
  const names = options.has("file") ? [options.value("file") ?? ""] : ["GNUmakefile", "makefile", "Makefile"];
  const path = names.map((name) => pathOf(name, folder)).find(isFile);
  const words = options.operands.map(({ text }) => text).filter((text) => !/^\d+$/.test(text));
  return path ? [{ path, folder, stepsIn: (text) => stepsIn(text, words, folder) }] : [];
};

/** The recipe lines that make would run for these goals and settings, prerequisites first. */
function stepsIn(text: string, words: readonly string[], folder: string): Step[] {
  const given: Variables = new Map(
    words.map((word) => ASSIGNMENT.exec(word)).flatMap((match) => (match ? [[match[1] ?? "", match[3] ?? ""]] : [])),
  );
  const variables: Variables = new Map([["MAKE", "make"], ["RM", "rm -f"], ["CURDIR", folder], ...given]);
  const expand = expander(variables);
  const targets = targetsIn(text, variables, given, expand);
  const steps: Step[] = [];
  const seen = new Set<string>();
  const visit = (name: string): void => {
    const target = targets.get(name);
    if (!target || seen.has(name) || seen.size > 1000) return;
    seen.add(name);
    for (const each of target.prerequisites) visit(each);
    variables
      .set("@", name)
      .set("<", target.prerequisites[0] ?? "")
      .set("^", target.prerequisites.join(" "));
    const lines = target.recipe.map(({ text: written, line }) => ({
      text: expand(written).replace(/^[\s@+-]+/, ""),
      line,
    }));
    const [first] = lines;
    const joined = first &&
      targets.has(".ONESHELL") && { ...first, text: lines.map((each) => each.text).join("\n"), spansLines: true };
    for (const step of joined ? [joined] : lines) steps.push({ ...step, content: step.text });
  };
  const goals = words.filter((word) => !word.includes("="));
  const fallback = variables.get(".DEFAULT_GOAL") ?? targets.keys().find((name) => !/^\.|%/.test(name)) ?? "";
  for (const goal of goals.length > 0 ? goals : [expand(fallback)]) visit(goal);
  return steps;
}

/** Reads the rules, and puts the assignments into `variables`, but for those that the command line has `given`. */
function targetsIn(
  text: string,
  variables: Variables,
  given: Variables,
  expand: (text: string) => string,
): Map<string, Target> {
  const targets = new Map<string, Target>();
  const namesIn = (list: string): string[] =>
    expand(list)
      .split(/[\s|]+/)
      .filter(Boolean);
  let current: Target[] = [];
  let conditions = 0;
  let isDefining = false;
  let next = 1;
  for (const written of text.split(/(?<!\\)\n/)) {
    const line = next;
    next += written.split("\n").length;
    const plain = written
      .replace(/\s*\\\n\s*/g, " ")
      .replace(/(?<!\\)#.*/, "")
      .trim();
    if (isDefining || /^define\s/.test(written)) isDefining = plain !== "endef";
    else if (written.startsWith("\t") && current.length > 0)
      for (const { recipe } of current) recipe.push({ text: written, line });
    else if (/^(?:ifn?(?:eq|def)|else|endif)\b/.test(plain))
      conditions += plain.startsWith("if") ? 1 : plain.startsWith("endif") ? -1 : 0;
    else if (ASSIGNMENT.test(plain)) {
      const [, name = "", operator = "", value = ""] = ASSIGNMENT.exec(plain) ?? [];
      current = [];
      if (given.has(name) || (operator === "?" && variables.has(name))) continue;
      const before = operator === "+" ? `${variables.get(name) ?? ""} ` : "";
      const now = operator.startsWith(":") ? expand(value).replaceAll("$", "$$$$") : value;
      variables.set(name, conditions > 0 || operator === "!" ? UNKNOWN : before + now);
    } else if (RULE.test(plain)) {
      const [, names = "", needs = "", inline] = RULE.exec(plain) ?? [];
      if (needs.includes("=")) continue;
      current = namesIn(names).map((name) => {
        const target = targets.get(name) ?? { prerequisites: [], recipe: [] };
        targets.set(name, target);
        target.prerequisites.push(...namesIn(needs));
        if (inline) target.recipe.push({ text: inline, line });
        return target;
      });
    }
  }
  return targets;
}

/** Fills in variables. One that the file does not set is left to the environment, and a function's result is unknown. */
function expander(variables: Variables): (text: string) => string {
  let left = MAX_EXPANSIONS;
  const expand = (text: string, depth: number): string => {
    const expanded = text.replace(REFERENCE, (_, round?: string, curly?: string, single?: string) => {
      const name = round ?? curly ?? single ?? "";
      if (name === "$") return "$";
      if (left-- < 0 || depth > 16) return UNKNOWN;
      const value = variables.get(name);
      if (value !== undefined) return expand(value, depth + 1);
      return /^[A-Za-z_]\w*$/.test(name) ? `\${${name}}` : UNKNOWN;
    });
    return expanded.length > MAX_VALUE ? UNKNOWN : expanded;
  };
  return (text) => expand(text, 0);
}
