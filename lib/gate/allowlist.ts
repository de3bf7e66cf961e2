import type { Home } from "../config/home.ts";
import { expandedText } from "../config/tree.ts";
import { readingsOf } from "../config/typography.ts";
import { itemsOf, updateConfig } from "../config/write.ts";
import type { CommandFinding, Inspection } from "../guards/command/guard.ts";
import { allowlistKeysOf } from "../guards/command/scopes.ts";
import type { Env } from "../platform/env.ts";
import { redact } from "../redact/redact.ts";
import { commandGlob, hasWildcard } from "./globs.ts";

/** `command_allowlist`: rule keys, exact commands and globs. */
export class Allowlist {
  readonly #entries: ReadonlySet<string>;
  readonly #globs: readonly ((inspection: Inspection) => boolean)[];

  constructor(entries: readonly string[]) {
    const trimmed = entries
      .flatMap(readingsOf)
      .map((entry) => entry.trim())
      .filter(Boolean);
    this.#entries = new Set(trimmed);
    this.#globs = trimmed.filter(hasWildcard).map(commandGlob);
  }

  coversCommand(inspection: Inspection): boolean {
    if (this.#entries.size === 0) return false;
    const text = inspection.text.trim();
    if (this.#entries.has(text) || this.#entries.has(exactEntry(text))) return true;
    return !isCompound(inspection) && this.#globs.some((matches) => matches(inspection));
  }

  coversFinding({ coveredBy }: CommandFinding): boolean {
    return coveredBy.some((key) => this.#entries.has(key));
  }
}

function ruleKeys(): Set<string> {
  const { FAMILIES }: typeof import("../guards/command/families.ts") = require("../guards/command/families.ts");
  return new Set(FAMILIES.flatMap(({ rules }) => Object.values(rules)).flatMap(allowlistKeysOf));
}

/** The key under which an approval of a finding is stored. */
export function approvalKey({ scope, key }: CommandFinding): string {
  return scope ?? key;
}

/** An entry that matches this text and no other. `${` is broken up, because the settings would expand it. */
function exactEntry(text: string): string {
  return text.trim().replace(/[*?[]|\$(?=\{)/g, "[$&]");
}

/** Whether a command is more than one program and its launchers: a list, a pipe, a substitution or a redirection. */
export function isCompound({ invocations }: Inspection): boolean {
  const touchesFile = invocations.some(({ redirects }) => redirects.some(({ target }) => target.text !== "/dev/null"));
  return touchesFile || new Set(invocations.map(({ launcher }) => launcher)).size < invocations.length;
}

/** What "always" stores: the rules' keys, unless one of them is too wide to approve for good. Nothing if that would store a secret. */
export function lastingEntries(text: string, findings: readonly CommandFinding[]): string[] {
  if (findings.some(({ isSessionOnly }) => isSessionOnly)) return [];
  if (findings.every(({ tier }) => tier === "ordinary")) return [...new Set(findings.map(approvalKey))];
  // `find -delete` is a rule's key too, and stored as it is would approve the whole rule.
  if (ruleKeys().has(text.trim())) return [text.trim().replace(/^./, "[$&]")];
  return redact(text) === text && text.length <= 2000 && !/(?![\t\n])\p{C}/u.test(text) ? [exactEntry(text)] : [];
}

interface DescribedEntry {
  readonly entry: string;
  readonly kind: "rule" | "glob" | "command";
}

export function describeAllowlist(entries: readonly string[]): DescribedEntry[] {
  const keys = ruleKeys();
  return entries.map((entry) => ({ entry, kind: keys.has(entry) ? "rule" : hasWildcard(entry) ? "glob" : "command" }));
}

const KEY = "command_allowlist";

export function addToAllowlist(home: Home, env: Env, entries: readonly string[]): Promise<boolean> {
  return updateConfig(home, env, {
    [KEY]: (written) => {
      const items = itemsOf(written, KEY);
      return [...items, ...entries.filter((entry) => !items.includes(entry))];
    },
  });
}

/** Takes entries off the allowlist. They are given as the settings have them, so with each `${VAR}` filled in. */
export function removeFromAllowlist(home: Home, env: Env, entries: readonly string[]): Promise<boolean> {
  return updateConfig(home, env, {
    [KEY]: (written) => itemsOf(written, KEY).filter((item) => !entries.includes(expandedText(String(item), env))),
  });
}
