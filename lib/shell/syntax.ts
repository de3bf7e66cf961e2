import type { Command, ParsedScript, Statement } from "unbash";
import { lazy } from "../platform/lazy.ts";
import { ShellError } from "./types.ts";

// A program with its arguments needs no parser.
const unbash = lazy((): typeof import("unbash") => require("unbash"));

/** Returns the script, or throws at its first mistake. The parser would carry on, but a guard must not guess. */
export function checked(script: ParsedScript | undefined): ParsedScript {
  const message = script ? script.errors?.[0]?.message : "a substitution is nested too deeply";
  if (script && message === undefined) return script;
  throw new ShellError(/nest|depth/i.test(message ?? "") ? "limit" : "malformed", message ?? "");
}

export function parseScript(text: string): ParsedScript {
  return checked(unbash().parse(text));
}

/** The statements before the first mistake, which a shell would run. */
export function soundStatements(text: string): readonly Statement[] {
  const { commands, errors } = unbash().parse(text);
  return commands.filter(({ end }) => end <= (errors?.[0]?.pos ?? text.length));
}

/** Throws at a `(` among a command's words, which bash rejects and unbash passes over. */
export function refuseStrayParenthesis({ name, suffix }: Command, source: string): void {
  for (const { end } of name ? [name, ...suffix] : []) {
    let at = end;
    while (source[at] === " " || source[at] === "\t") at++;
    if (source[at] === "(") throw new ShellError("malformed", "unexpected token '('");
  }
}

export function withoutComments(text: string): string {
  const { print }: typeof import("unbash/printer") = require("unbash/printer");
  return print({ ...parseScript(text), shebang: undefined });
}
