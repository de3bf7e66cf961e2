import { applyBuiltin } from "./_builtins.ts";
import { deeper, type Frame, LIMITS, type Output } from "./_frame.ts";
import { outputOf } from "./_output.ts";
import type { Choose } from "./_scope.ts";
import { codeOf, isShell, shellCall } from "./interpreters.ts";
import type { Launch } from "./launchers/launch.ts";
import { launcherOf } from "./launchers/table.ts";
import { type Code, type Invocation, type Redirect, ShellError, type Stream, UNKNOWN, type Word } from "./types.ts";
import { windowsCommands } from "./windows.ts";
import { isKnown, joined, literal, pathOf, programName, quoted } from "./words.ts";

/** The home that `~` means on another machine. It matches no real folder here, but is shaped like a home. */
const REMOTE_HOME = "/home/(remote)";

/** Builtins and launchers after which `cd` and assignments still concern the same shell. */
const SAME_SHELL: ReadonlySet<string> = new Set(["eval", "source", ".", "command", "builtin", "time"]);

/** What a command counts against the limit. A long one costs more, since a loop or function repeats it cheaply. */
function costOf({ argv, args, redirects, stdin, writtenInputs, cwd }: Invocation): number {
  const lengthOf = (texts: readonly string[]): number => texts.reduce((sum, text) => sum + text.length, 0);
  const characters = lengthOf(args) + lengthOf(writtenInputs) + (stdin?.text?.length ?? 0);
  return 1 + (argv.length + redirects.length) / 100 + characters / 1000 + Math.floor(cwd.length / 200);
}

/** Records each command whose words are known, and follows it to whatever it starts. */
export class Runner {
  readonly invocations: Invocation[] = [];
  readonly #walkText: (text: string, frame: Frame) => Output;
  /** What earlier commands wrote to files, so that `echo … > f; sh f` is judged by its content. */
  readonly #files = new Map<string, string>();
  #spent = 0;

  constructor(walkText: (text: string, frame: Frame) => Output) {
    this.#walkText = walkText;
  }

  spend(amount: number): void {
    this.#spent += amount;
    if (this.#spent > LIMITS.commands)
      throw new ShellError("limit", `it amounts to more than ${LIMITS.commands} commands`);
  }

  /** Takes back some of what was spent, so that the rest of a long script can be followed. */
  allow(amount: number): void {
    this.#spent = Math.min(this.#spent, LIMITS.commands - amount);
  }

  run(argv: readonly Word[], redirects: readonly Redirect[], frame: Frame, choose: Choose): Output {
    const invocation = this.#record(argv, redirects, frame, choose);
    this.spend(costOf(invocation));
    applyBuiltin(invocation, frame.scope, choose);
    const inner = (): Frame => ({ ...deeper(frame), launcher: invocation });
    const launched = this.#launchesOf(invocation, frame).map((launch) => this.#launch(launch, inner(), choose));
    const ran = invocation.code && this.#runCode(invocation, inner(), choose);
    const own = outputOf(invocation);
    const output = (own.text ?? own.paths) ? own : (ran ?? (launched.length === 1 ? launched[0] : undefined) ?? own);
    this.#noteFiles(invocation, output);
    return output;
  }

  #record(argv: readonly Word[], redirects: readonly Redirect[], frame: Frame, choose: Choose): Invocation {
    const name = argv[0]?.text ?? "";
    const program = programName(name);
    const cwd = choose(".", frame.scope.get("."))[0]?.text ?? UNKNOWN;
    const { env, stdin, launcher, isRemote, isBackground, output } = frame;
    const words = argv.slice(1);
    const code = this.#withWrittenFile(codeOf(program, words, stdin), argv[0], cwd);
    const args = words.map(({ text }) => text);
    const invocation = {
      program,
      argv,
      args,
      env,
      redirects,
      stdin,
      cwd,
      launcher,
      isRemote,
      isBackground,
      condition: frame.condition,
      output,
      code,
      writtenInputs: this.#writtenTo(words, stdin, cwd),
      position: frame.position,
      isGroup: frame.isGroup ?? false,
      isRecursion: frame.calling.includes(name),
    };
    this.invocations.push(invocation);
    return invocation;
  }

  #writtenTo(words: readonly Word[], stdin: Stream | undefined, cwd: string): string[] {
    if (this.#files.size === 0) return [];
    return [...words, ...(stdin?.file ? [stdin.file] : [])].flatMap(
      ({ text }) => this.#files.get(pathOf(text.replace(/^--\w+=/, ""), cwd)) ?? [],
    );
  }

  #withWrittenFile(code: Code | undefined, program: Word | undefined, cwd: string): Code | undefined {
    if (this.#files.size === 0) return code;
    const file = code ? code.file : program?.text.includes("/") ? program : undefined;
    const text = file && this.#files.get(pathOf(file.text, cwd));
    if (text === undefined) return code;
    if (code) return { ...code, from: "file", text };
    return /^#!(?!.*sh\b)/.test(text) ? undefined : { language: "shell", from: "file", text, feeds: [], file };
  }

  #noteFiles({ program, argv, args, redirects, cwd }: Invocation, { text }: Output): void {
    if (text === undefined) return;
    const teed =
      program === "tee"
        ? argv.slice(1).map((target) => ({ target, fd: 1, mode: args.includes("-a") ? "append" : "write" }))
        : [];
    for (const { target, fd, mode } of [...redirects, ...teed]) {
      if (fd !== 1 || mode === "read") continue;
      const path = pathOf(target.text, cwd);
      this.#files.set(path, (mode === "append" ? (this.#files.get(path) ?? "") : "") + text);
    }
  }

  #launchesOf(invocation: Invocation, { scope, calling }: Frame): Launch[] {
    const { program, argv } = invocation;
    const words = argv.slice(1);
    if (program === "trap")
      return words
        .filter(({ text }) => !text.startsWith("-"))
        .slice(0, words.length > 1 ? 1 : 0)
        .map((script) => ({ script }));
    // `$SUDO rm …` runs rm whether or not the variable is set.
    if (program === UNKNOWN && /^[a-z][\w./-]*$/.test(words[0]?.text ?? "")) return [{ argv: words }];
    const name = `alias ${program}`;
    const alias = scope.has(name) && !calling.includes(name) ? scope.get(name)[0]?.[0] : undefined;
    const aliased =
      alias && isKnown(alias)
        ? [{ script: joined([alias, ...words.map((word) => literal(word.isGlob ? word.text : quoted(word.text)))]) }]
        : [];
    return [...aliased, ...(launcherOf(program)?.(words, invocation) ?? [])];
  }

  #launch(
    { argv, script, env, cwd, isRemote, isBackground, dropsStdin }: Launch,
    outer: Frame,
    choose: Choose,
  ): Output {
    const { program = "", cwd: outerCwd = UNKNOWN } = outer.launcher ?? {};
    const scope = SAME_SHELL.has(program) ? outer.scope : outer.scope.fork();
    const base = isRemote ? (program === "ssh" ? REMOTE_HOME : UNKNOWN) : outerCwd;
    if (isRemote) scope.set("HOME", [[literal(REMOTE_HOME)]]);
    if (scope !== outer.scope) scope.set(".", [[literal(cwd === undefined ? base : pathOf(cwd, base))]]);
    const frame: Frame = {
      ...outer,
      scope,
      env: env?.size ? new Map([...outer.env, ...env]) : outer.env,
      stdin: dropsStdin ? undefined : outer.stdin,
      isRemote: outer.isRemote || (isRemote ?? false),
      isBackground: outer.isBackground || (isBackground ?? false),
      calling: [...outer.calling.filter((name) => name.startsWith("alias ")), `alias ${program}`],
    };
    if (script) return this.#walkCode(script.text, frame, undefined);
    return argv?.length ? this.run(argv, [], frame, choose) : {};
  }

  #runCode({ program, argv, code, cwd }: Invocation, outer: Frame, choose: Choose): Output | undefined {
    if (code?.text === undefined || (code.language !== "shell" && code.language !== "windows")) return undefined;
    const scope = SAME_SHELL.has(program) ? outer.scope : outer.scope.fork();
    if (scope !== outer.scope) scope.set(".", [[literal(cwd)]]);
    const frame = {
      ...outer,
      scope,
      stdin: code.from === "stdin" || code.from === "heredoc" ? undefined : outer.stdin,
    };
    if (code.language === "windows") return this.runWindows(code.text, frame, choose);
    const parameters = isShell(program) ? shellCall(argv.slice(1), undefined).parameters : undefined;
    return this.#walkCode(code.text, frame, parameters);
  }

  #walkCode(text: string, frame: Frame, parameters: readonly Word[] | undefined): Output {
    this.spend(text.length / 100);
    for (const [name, value] of frame.env) frame.scope.set(name, [[value]]);
    if (parameters) frame.scope.set("@", [parameters]);
    return this.#walkText(text, frame);
  }

  runWindows(text: string, frame: Frame, choose: Choose): Output {
    for (const { argv, isPiped } of windowsCommands(text)) {
      this.run(argv, [], { ...frame, stdin: isPiped ? { feeds: this.invocations.slice(-1) } : undefined }, choose);
    }
    return {};
  }
}
