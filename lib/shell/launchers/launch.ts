import { optionParser } from "../options.ts";
import type { Invocation, Stream, Word } from "../types.ts";

/** Something that a command starts: a program, or shell text. */
export interface Launch {
  readonly argv?: readonly Word[] | undefined;
  readonly script?: Word | undefined;
  readonly env?: ReadonlyMap<string, Word>;
  /** Its working directory, relative to the launcher's. */
  readonly cwd?: string | undefined;
  readonly isRemote?: boolean;
  readonly isBackground?: boolean;
  /** Whether it goes without the launcher's standard input. */
  readonly dropsStdin?: boolean;
}

export type Launcher = (words: readonly Word[], invocation: Invocation) => Launch[];

/**
 * A program that runs the rest of its arguments, after `skipped` operands of its own. In its options, `chdir` names a
 * working directory, `script` carries shell text, and `idle` means that it runs nothing.
 */
export function wrapper(spec: string, skipped = 0, more: Launch = {}): Launcher {
  const parse = optionParser(spec, "stop");
  return (words) => {
    const options = parse(words);
    if (options.has("idle")) return [];
    const [script] = options.values("script");
    const rest = options.operands.slice(skipped);
    const { env, argv } = withAssignments(rest[0]?.text === "--" ? rest.slice(1) : rest);
    const shellText = script ?? (/^(?:-c|--command)$/.test(argv[0]?.text ?? "") ? argv[1] : undefined);
    return [{ ...(shellText ? { script: shellText } : { argv }), env, cwd: options.value("chdir"), ...more }];
  };
}

/** A tool that wraps a command only under certain subcommands, such as `uv run`. Options may come first. */
export function under(subcommands: string, launcher: Launcher): Launcher {
  const names = subcommands.split(" ");
  const isOption = (word: Word | undefined): boolean => word?.text.startsWith("-") ?? false;
  return (words, invocation) => {
    const at = words.findIndex(
      (word, index) => names.includes(word.text) || !(isOption(word) || isOption(words[index - 1])),
    );
    return names.includes(words[at]?.text ?? "") ? launcher(words.slice(at + 1), invocation) : [];
  };
}

/** A tool whose command is all that follows a marker such as `--`, whatever comes before. */
export function after(marker: RegExp, more: Launch = {}): Launcher {
  return (words) => {
    const at = words.findIndex(({ text }) => marker.test(text));
    return at < 0 ? [] : [{ argv: words.slice(at + 1), ...more }];
  };
}

/** A tool that takes shell text in its `script` option, wherever that stands. */
export function scriptOption(spec: string, more: Launch = {}): Launcher {
  const parse = optionParser(spec);
  return (words) =>
    parse(words)
      .values("script")
      .map((script) => ({ script, ...more }));
}

/** Splits leading `NAME=value` words off a command. */
export function withAssignments(words: readonly Word[]): { env: Map<string, Word>; argv: readonly Word[] } {
  const env = new Map<string, Word>();
  let index = 0;
  for (const word of words) {
    const name = /^(\w+)=/.exec(word.text)?.[1];
    if (name === undefined) break;
    env.set(name, { ...word, text: word.text.slice(name.length + 1) });
    index++;
  }
  return { env, argv: words.slice(index) };
}

/** The lines or words that a command would read, or undefined if they cannot be known. */
export function itemsIn(stdin: Stream | undefined, separator: RegExp): string[] | undefined {
  return stdin?.text
    ?.split(separator)
    .map((item) => item.replace(/^(["'])(.*)\1$/, "$2"))
    .filter(Boolean);
}
