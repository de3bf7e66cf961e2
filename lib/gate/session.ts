import { rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";
import type { Home } from "../config/home.ts";
import type { CommandFinding } from "../guards/command/guard.ts";
import type { Env } from "../platform/env.ts";
import { causeOf } from "../platform/errors.ts";
import { namesIn } from "../platform/read.ts";
import { appendRecord, readRecords } from "../platform/records.ts";
import { terminalSessionId } from "../platform/tty.ts";

const Approval = v.object({ v: v.literal(1), approved: v.array(v.string()) });
const LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;

function folderOf(home: Home): string {
  return join(home.profile, "approvals", "sessions");
}

/** The answers that hold until a session ends. */
export class Session {
  readonly #path: string;
  readonly #warn: (message: string) => void;

  private constructor(path: string, warn: (message: string) => void) {
    this.#path = path;
    this.#warn = warn;
  }

  /** The current session: the one that `HERMES_SESSION_ID` names, or else the terminal's. */
  static current(home: Home, env: Env, warn: (message: string) => void): Session | undefined {
    const id = env.HERMES_SESSION_ID ? `named ${env.HERMES_SESSION_ID}` : terminalSessionId();
    return id === undefined ? undefined : new Session(join(folderOf(home), `${digest(id)}.jsonl`), warn);
  }

  /** Forgets every session's answers, and returns how many sessions had any. */
  static endAll(home: Home): number {
    const count = namesIn(folderOf(home)).length;
    rmSync(folderOf(home), { recursive: true, force: true });
    return count;
  }

  unapproved(text: string, findings: readonly CommandFinding[]): readonly CommandFinding[] {
    try {
      const records = isStale(this.#path) ? [] : readRecords(this.#path, Approval).records;
      const approved = new Set(records.flatMap((record) => record.approved));
      return findings.filter((finding) => !approved.has(scopeOf(text, finding)));
    } catch (error) {
      this.#warn(`${this.#path}: ${causeOf(error)}`);
      return findings;
    }
  }

  approve(text: string, findings: readonly CommandFinding[]): void {
    try {
      const folder = dirname(this.#path);
      for (const path of namesIn(folder).map((name) => join(folder, name)))
        if (isStale(path)) rmSync(path, { force: true });
      appendRecord(this.#path, { v: 1, approved: findings.map((finding) => scopeOf(text, finding)) });
    } catch (error) {
      this.#warn(`approved this time only; could not write ${this.#path}: ${causeOf(error)}`);
    }
  }
}

/** What an approval of a finding covers: its rule, one script, or this one command, as a digest since it may hold a secret. */
function scopeOf(text: string, { tier, rule, scope = rule, script }: CommandFinding): string {
  if (script !== undefined) return `${script} ${scope}`;
  return tier === "personal" ? `command ${digest(text)}` : scope;
}

function digest(text: string): string {
  return Bun.SHA256.hash(text, "hex").slice(0, 32);
}

function isStale(path: string): boolean {
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > LIFETIME_MS;
}
