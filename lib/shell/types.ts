import { ExpectedError } from "../platform/errors.ts";

/** Stands for a part of a word that only running the command would reveal. It is a Unicode noncharacter. */
export const UNKNOWN = "\uFFFF";

/** One argument, as the program would receive it. */
export interface Word {
  /** Its text, with quotes, escapes and expansions undone. It may hold {@link UNKNOWN}. */
  readonly text: string;
  /** Its text as it was written. */
  readonly source: string;
  /** Whether the shell would match it against file names. */
  readonly isGlob: boolean;
  /** The commands whose output is part of it, or comes through the pipe that it names. */
  readonly feeds: readonly Invocation[];
  /** The variables of unknown value that are part of it. */
  readonly variables: readonly string[];
  /** What can be read from it, if it is a `<(…)`. */
  readonly pipe?: Stream | undefined;
}

/** What flows into or out of a command. */
export interface Stream {
  /** The content, if it is known. */
  readonly text?: string | undefined;
  readonly feeds: readonly Invocation[];
  /** The file that it is redirected from. */
  readonly file?: Word;
  /** The paths that it lists, if `find` or `ls` wrote it. */
  readonly paths?: readonly Word[];
  readonly isHeredoc?: boolean;
}

export interface Redirect {
  readonly mode: "read" | "write" | "append";
  readonly fd: number;
  readonly target: Word;
}

/** Code that an interpreter is given, and how it gets it. */
export interface Code {
  readonly language: Language;
  readonly from: "flag" | "eval" | "stdin" | "heredoc" | "file";
  readonly text: string | undefined;
  readonly feeds: readonly Invocation[];
  readonly file?: Word | undefined;
}

export type Language = "shell" | "windows" | "python" | "javascript" | "ruby" | "perl" | "php" | "other";

/** A branch, a loop's body, or what follows `&&` or `||`: something that may not be reached. */
export interface Condition {
  /** The condition that must hold as well. */
  readonly outer: Condition | undefined;
  /** After `||`, the first command of the list. It, or one after it, has failed. */
  readonly failedSince?: Invocation | undefined;
}

/** One program that would run. A launcher such as `sudo` is one invocation, and what it starts is another. */
export interface Invocation {
  /** The name, in lower case, without its folder or `.exe`. Empty if there are only redirections or assignments. */
  readonly program: string;
  readonly argv: readonly Word[];
  /** The texts of the words after the program. */
  readonly args: readonly string[];
  /** Variables that are set for it, or that it exports. */
  readonly env: ReadonlyMap<string, Word>;
  readonly redirects: readonly Redirect[];
  readonly stdin: Stream | undefined;
  /** Its working directory, which may hold {@link UNKNOWN}. */
  readonly cwd: string;
  readonly launcher: Invocation | undefined;
  /** Whether it runs on another machine or in a container, where this machine's files say nothing about it. */
  readonly isRemote: boolean;
  readonly isBackground: boolean;
  /** What its running depends on, if anything. Commands under the same condition share the object. */
  readonly condition: Condition | undefined;
  /** Where its output goes: to the user, into a pipe, or into a substitution. */
  readonly output: "shown" | "piped" | "captured";
  /** Whether it calls the shell function that it is part of. */
  readonly isRecursion: boolean;
  /** Whether it only carries the redirections of a group or a loop. */
  readonly isGroup: boolean;
  readonly code: Code | undefined;
  /** What earlier commands wrote to the files that it names or is redirected from. */
  readonly writtenInputs: readonly string[];
  /** Where it stands in the outermost text, or where the command that started it does. */
  readonly position?: Position | undefined;
}

export interface Position {
  readonly source: string;
  readonly offset: number;
}

/** How a script from a file is started. Such text is followed as far as it can be, and past its mistakes. */
export interface ScriptStart {
  /** What `$0` holds. */
  readonly name: string;
  readonly parameters: readonly Word[];
  readonly env: ReadonlyMap<string, Word>;
  /** The programs that the text around it runs, which may be functions that the script defines. */
  readonly calledLater: ReadonlySet<string>;
}

/** Text that the shell would reject, or that is too large or too deep to judge. */
export class ShellError extends ExpectedError {
  readonly kind: "malformed" | "limit";

  constructor(kind: "malformed" | "limit", message: string) {
    super(message);
    this.kind = kind;
  }
}
