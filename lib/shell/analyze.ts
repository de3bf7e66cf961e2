import type { Env } from "../platform/env.ts";
import { type Frame, LIMITS } from "./_frame.ts";
import { forEachChoice, Scope, type ShellValue } from "./_scope.ts";
import { Walker } from "./_walk.ts";
import { fromZsh } from "./_zsh.ts";
import { type CommandLine, commandText, undisguised } from "./text.ts";
import { type Invocation, type ScriptStart, ShellError, UNKNOWN } from "./types.ts";
import { looksLikeWindows } from "./windows.ts";
import { literal, quoted } from "./words.ts";

interface AnalysisOptions {
  readonly cwd: string;
  readonly env: Env;
  /** The home of `~user`; the caller's own for an empty name. */
  readonly homeOf: (user: string) => string;
}

export interface Analysis {
  /** The programs, in the order in which they would start. After an error, those that were found before it. */
  readonly invocations: readonly Invocation[];
  readonly error?: ShellError | undefined;
  /** Whether the text, which bash rejects, reads as PowerShell or cmd. */
  readonly isWindows?: boolean;
}

/** The programs that a command line would run. Nothing is run to find out. */
export function analyze(line: CommandLine, setting: AnalysisOptions): Analysis {
  const length = typeof line === "string" ? line.length : line.reduce((sum, word) => sum + word.length, 0);
  if (length > LIMITS.length)
    return { invocations: [], error: new ShellError("limit", `it is longer than ${LIMITS.length} characters`) };
  const analysis = analyzeOnce(line, setting);
  // The shell takes disguised text literally, but a person or a lenient tool might not. Both readings are judged.
  const plain = typeof line === "string" ? undisguised(line) : line.map(undisguised);
  if (commandText(plain) === commandText(line)) return analysis;
  return { ...analysis, invocations: [...analysis.invocations, ...analyzeOnce(plain, setting).invocations] };
}

/** The programs that a script from a file would run, as far as it can be followed. */
export function analyzeScript(text: string, start: ScriptStart, setting: AnalysisOptions): Analysis {
  const walker = new Walker(
    setting.homeOf,
    /\.zsh$|\.zshrc$/.test(start.name) || /^#!.*zsh/.test(text) ? fromZsh : undefined,
  );
  walker.script(text, start, firstFrame(setting));
  return { invocations: walker.runner.invocations };
}

/** Reads a line as bash would, and if bash would reject it, as zsh would. */
function analyzeOnce(line: CommandLine, setting: AnalysisOptions): Analysis {
  const asBash = walk(line, setting, new Walker(setting.homeOf));
  // To bash, zsh's `repeat` loop is a program with arguments.
  const mayBeZsh = asBash.error
    ? asBash.error.kind === "malformed"
    : asBash.invocations.some(({ program }) => program === "repeat");
  if (!mayBeZsh || asBash.isWindows) return asBash;
  const asZsh = walk(line, setting, new Walker(setting.homeOf, fromZsh));
  return asZsh.error ? asBash : asZsh;
}

function walk(line: CommandLine, setting: AnalysisOptions, walker: Walker): Analysis {
  const { runner } = walker;
  const frame = firstFrame(setting);
  try {
    if (typeof line === "string") walker.text(line, frame);
    else
      forEachChoice((choose) =>
        runner.run(
          line.map((text) => literal(text, quoted(text))),
          [],
          frame,
          choose,
        ),
      );
    walker.finish();
    return { invocations: runner.invocations };
  } catch (thrown) {
    const error = thrown instanceof RangeError ? new ShellError("limit", "it is nested too deeply") : thrown;
    if (!(error instanceof ShellError)) throw error;
    // bash runs the lines before a mistake, so only a single line can be taken for another shell's.
    const isWindows =
      error.kind === "malformed" &&
      typeof line === "string" &&
      !line.includes("\n") &&
      line.length < 8192 &&
      looksLikeWindows(line);
    if (isWindows) forEachChoice((choose) => runner.runWindows(line, frame, choose));
    return { invocations: runner.invocations, error, isWindows };
  }
}

function firstFrame({ cwd, env, homeOf }: AnalysisOptions): Frame {
  const inherited = (name: string): ShellValue[] => {
    if (name === ".") return [[literal(cwd)]];
    if (name === "HOME") return [[literal(homeOf(""))]];
    if (name === "IFS") return [[literal(" \t\n")]];
    if (name === "SHELL") return [[literal("/bin/sh")]];
    if (name === "TMPDIR") return [[literal(env.TMPDIR || "/tmp")]];
    const unknown = [{ ...literal(UNKNOWN, `$${name}`), variables: [name] }];
    // The command may run in another environment than this one, so a value here is only one possibility.
    const value = Object.hasOwn(env, name) ? env[name] : undefined;
    return value === undefined ? [unknown] : [unknown, [{ ...literal(value, `$${name}`), variables: [name] }]];
  };
  return {
    scope: new Scope(inherited),
    source: "",
    env: new Map(),
    stdin: undefined,
    launcher: undefined,
    isRemote: false,
    isBackground: false,
    output: "shown",
    calling: [],
    depth: 0,
  };
}
