import { resolve } from "node:path";
import { expandTilde } from "../../config/home.ts";
import type { Request } from "../../gate/stopped-call.ts";
import { isTable } from "../../platform/data.ts";
import { landingPath } from "../../platform/paths.ts";
import { commandText } from "../../shell/text.ts";
import type { Protocol, ToolCall } from "./agent.ts";
import type { Action } from "./tools.ts";

/** Fields in which a model explains itself to a file or web tool. They do nothing, and a retry words them anew. */
const COMMENTARY = /^(?:description|explanation)$/;
/** Fields that say what is acted on. They come first. */
const TARGET = /path|file$|url/i;

/** A call as a person would approve it: a shell's command by its text and folder, and any other by all of its input. */
export function requestOf(
  { title: agent, tools }: Protocol,
  { tool, input, actions }: ToolCall & { readonly actions: readonly Action[] },
  cwd: string,
  userHome: string,
): Request {
  const isKnown = Object.hasOwn(tools, tool);
  const [first] = actions;
  if (isKnown && actions.length === 1 && first?.kind === "command") {
    const folder = landingPath(resolve(cwd, expandTilde(first.folder ?? "", userHome)));
    return { agent, folder, act: "run a command", write: (mask) => mask(commandText(first.line)) };
  }
  const fields =
    isKnown && isTable(input)
      ? Object.fromEntries(Object.entries(input).filter(([name]) => !COMMENTARY.test(name)))
      : input;
  return {
    agent,
    folder: landingPath(cwd),
    act: `use its ${tool} tool`,
    write: (mask) => linesOf(fields, "", mask).join("\n"),
  };
}

/** A line for each field, and an indented block for a text of several lines. No two inputs are written alike. */
function linesOf(value: unknown, name: string, mask: (value: string) => string): string[] {
  if (typeof value === "string" && value.includes("\n"))
    return [
      `${name || "input"}:`,
      ...mask(value)
        .split("\n")
        .map((line) => `  ${line}`),
    ];
  const members = Array.isArray(value)
    ? value.map((item, index): [string, unknown] => [`${name}[${index}]`, item])
    : Object.entries(isTable(value) ? value : {})
        .sort(([a], [b]) => Number(TARGET.test(b)) - Number(TARGET.test(a)) || (a < b ? -1 : 1))
        .map(([key, item]): [string, unknown] => [fieldName(name, key), item]);
  if (members.length > 0) return members.flatMap(([member, item]) => linesOf(item, member, mask));
  return [`${name || "input"}: ${JSON.stringify(typeof value === "string" ? mask(value) : value)}`];
}

function fieldName(parent: string, key: string): string {
  const own = /^[\w-]+$/.test(key) ? key : JSON.stringify(key);
  return parent ? `${parent}.${own}` : own;
}
