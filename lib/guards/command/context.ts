import type { UserContext } from "../../config/home.ts";
import { lazy, remembered } from "../../platform/lazy.ts";
import { isWithin } from "../../platform/paths.ts";
import type { Analysis } from "../../shell/analyze.ts";
import type { CommandLine } from "../../shell/text.ts";
import { type Invocation, UNKNOWN, type Word } from "../../shell/types.ts";
import { pathOf, written } from "../../shell/words.ts";
import type { PathGuard } from "../path/guard.ts";
import type { Access } from "../path/protected.ts";
import type { Finding } from "../verdict.ts";
import { type Write, writesOf } from "./_files.ts";
import { Origins } from "./_origins.ts";
import type { Hit } from "./rule.ts";

/** The machine that a command would run on. */
export interface CommandHost extends UserContext {
  readonly paths: PathGuard;
  /** Where Hermes Agent may be installed. */
  readonly checkouts: readonly string[];
  /** Whether the commands come through an agent's hook. */
  readonly isAgent?: boolean;
}

/** The longest path that is judged. The kernel opens none longer, and following one on the disk is slow. */
export const MAX_PATH = 4096;

/** All that a rule may look at besides the one command that it judges. */
export class RuleContext {
  readonly host: CommandHost;
  readonly text: string;
  /** The folder in which the command line starts. */
  readonly cwd: string;
  readonly analysis: Analysis;
  /** Judges a command that is spelled out inside another language's code. */
  readonly judgeNested: (line: CommandLine, caller: Invocation) => Hit[];
  readonly writesOf: (call: Invocation) => readonly Write[] = remembered(writesOf);
  readonly origins: () => Origins = lazy(() => new Origins(this));

  constructor(host: CommandHost, text: string, cwd: string, analysis: Analysis, judge: RuleContext["judgeNested"]) {
    this.host = host;
    this.text = text;
    this.cwd = cwd;
    this.analysis = analysis;
    this.judgeNested = judge;
  }

  /** What the path guard says of a word. An unknown folder does not hide a protected name such as `.env`. */
  protections(access: Access, { text }: Pick<Word, "text">, { cwd }: Invocation): Finding[] {
    if (text === "" || text === "-" || text === "/dev/null" || text.includes("\0")) return [];
    const path = pathOf(text.replace(/(?<=[^/*])\*$/, ""), cwd);
    if (path.length > MAX_PATH) return [];
    return this.host.paths.protections(access, path.startsWith(UNKNOWN) ? `/${path}` : path, "/");
  }

  /** Whether a path lies in Hermes Agent's own checkout, which holds its Python environment too. */
  isInAgent(path: string): boolean {
    return this.host.checkouts.some((folder) => isWithin(path, folder));
  }
}

/** The programs through which a call was started, nearest first. */
export function launchersOf({ launcher }: Invocation): Invocation[] {
  return launcher ? [launcher, ...launchersOf(launcher)] : [];
}

/** A command with its redirection to `target`, if it has one, for a message. */
export function redirectedSubject(call: Invocation, target: Word): string | undefined {
  const mode = call.redirects.find((redirect) => redirect.target === target)?.mode;
  const operator = mode && { read: "<", write: ">", append: ">>" }[mode];
  return operator && `${written({ argv: call.argv.slice(0, 64) })} ${operator} ${target.source}`.trim();
}

export function textsOf(words: readonly Word[]): string[] {
  return words.map(({ text }) => text);
}

/** The files that a call changes, as absolute paths. */
export function pathsWrittenBy(call: Invocation): string[] {
  return writesOf(call).map(({ target }) => pathOf(target.text, call.cwd));
}
