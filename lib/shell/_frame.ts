import type { Scope } from "./_scope.ts";
import { type Condition, type Invocation, type Position, ShellError, type Stream, type Word } from "./types.ts";

/** Where in a script the walk is: everything that a command inherits from what surrounds it. */
export interface Frame {
  readonly scope: Scope;
  /** The text that the current nodes were parsed from. */
  readonly source: string;
  readonly env: ReadonlyMap<string, Word>;
  readonly stdin: Stream | undefined;
  readonly launcher: Invocation | undefined;
  readonly isRemote: boolean;
  readonly isBackground: boolean;
  readonly output: Invocation["output"];
  /** The functions and aliases being run, so that recursion ends. */
  readonly calling: readonly string[];
  readonly depth: number;
  readonly condition?: Condition | undefined;
  readonly isGroup?: boolean;
  readonly isLooping?: boolean;
  readonly position?: Position | undefined;
}

/** What a command or a list prints. Empty if that is unknown. */
export type Output = Omit<Stream, "feeds">;

/** The documented limits. Past any of them a command is refused, not judged in part. */
export const LIMITS = { length: 1024 * 1024, depth: 48, commands: 25_000, redirections: 256 } as const;

export function deeper(frame: Frame): Frame {
  if (frame.depth >= LIMITS.depth) throw new ShellError("limit", `it is nested more than ${LIMITS.depth} deep`);
  return { ...frame, depth: frame.depth + 1 };
}
