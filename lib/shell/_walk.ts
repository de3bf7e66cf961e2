import type {
  AndOr,
  Assignment,
  Case,
  Command,
  Function as FunctionNode,
  ParsedScript,
  Pipeline,
  Redirected,
  Statement,
  SyntaxNode,
} from "unbash";
import { reachableArms } from "./_arms.ts";
import { Expander } from "./_expand.ts";
import { deeper, type Frame, type Output } from "./_frame.ts";
import { resolveRedirections } from "./_redirects.ts";
import { Runner } from "./_run.ts";
import { type Choose, forEachChoice, type Scope, type ShellValue } from "./_scope.ts";
import { checked, parseScript, refuseStrayParenthesis, soundStatements } from "./syntax.ts";
import { type Position, type ScriptStart, ShellError, type Stream, UNKNOWN, type Word } from "./types.ts";
import { computed, literal } from "./words.ts";

interface Definition {
  readonly node: FunctionNode;
  readonly frame: Frame;
  isCalled: boolean;
}

/** How often a file may overrun a limit, and how many commands it is allowed after each time. */
const MAX_OVERRUNS = 50;
const AFTER_OVERRUN = 500;

/** Follows a script's syntax the way the shell would, taking every branch. */
export class Walker {
  readonly runner: Runner = new Runner((text, frame) => this.text(text, frame));
  readonly #homeOf: (user: string) => string;
  readonly #definitions: Definition[] = [];
  readonly #functions = new Map<string, Definition>();
  readonly #asBash: (text: string) => string;
  /** The outermost text. */
  #root: string | undefined;
  #start: ScriptStart | undefined;

  /** `asBash` translates each text before it is parsed. */
  constructor(homeOf: (user: string) => string, asBash: (text: string) => string = (text) => text) {
    this.#homeOf = homeOf;
    this.#asBash = asBash;
  }

  text(text: string, frame: Frame): Output {
    const source = this.#asBash(text);
    this.#root ??= source;
    return this.#list(parseScript(source).commands, { ...frame, source });
  }

  /** Walks a file's text, and passes over each statement that is broken or too costly. */
  script(text: string, start: ScriptStart, outer: Frame): void {
    const frame = { ...outer, source: this.#asBash(text), env: start.env };
    this.#root = frame.source;
    this.#start = start;
    for (const [name, value] of start.env) frame.scope.set(name, [[value]]);
    for (const name of ["0", "BASH_SOURCE"]) frame.scope.set(name, [[literal(start.name)]]);
    frame.scope.set("@", [start.parameters]);
    let overruns = 0;
    const attempt = (walk: () => unknown): void => {
      try {
        if (overruns < MAX_OVERRUNS) walk();
      } catch (error) {
        if (!(error instanceof ShellError || error instanceof RangeError)) throw error;
        overruns++;
        this.runner.allow(AFTER_OVERRUN);
      }
    };
    attempt(() => {
      for (const statement of soundStatements(frame.source)) attempt(() => this.#list([statement], frame));
    });
    for (const [name, definition] of this.#functions) {
      if (!definition.isCalled && start.calledLater.has(name))
        attempt(() => this.#call(definition, [computed([])], frame));
    }
  }

  /** Walks the functions that nothing called, since a shell that lives on may still call them later. */
  finish(): void {
    for (const definition of this.#definitions) {
      const frame = { ...definition.frame, condition: { outer: undefined } };
      if (!definition.isCalled) this.#call(definition, [{ ...computed([]), variables: ["@"] }], frame);
    }
  }

  #list(statements: readonly Statement[], frame: Frame): Output {
    const outputs = statements.map(({ command, background }) =>
      this.#node(command, background ? { ...frame, scope: frame.scope.fork(), isBackground: true } : frame),
    );
    if (outputs.length === 1) return outputs[0] ?? {};
    return outputs.some(({ text }) => text) ? { text: outputs.map(({ text }) => text ?? `${UNKNOWN}\n`).join("") } : {};
  }

  #node(node: SyntaxNode, outer: Frame): Output {
    if (node.type === "Command") return this.#command(node, outer);
    this.runner.spend(
      node.type === "TestCommand" || node.type === "ArithmeticCommand" ? 1 + (node.end - node.pos) / 100 : 0.1,
    );
    const frame = node.type === "CompoundList" ? outer : deeper(outer);
    switch (node.type) {
      case "CompoundList":
        return this.#list(node.commands, frame);
      case "BraceGroup":
        return this.#node(node.body, frame);
      case "Subshell":
        return this.#node(node.body, { ...frame, scope: frame.scope.fork() });
      case "Coproc":
        return this.#node(node.body, { ...frame, scope: frame.scope.fork(), isBackground: true });
      case "Pipeline":
        return this.#pipeline(node, frame);
      case "AndOr":
        return this.#andOr(node, frame);
      case "Redirected":
        return this.#redirected(node, frame);
      case "If":
        for (const { clause } of [node, ...node.elif]) this.#node(clause, frame);
        return this.#branches([node.then, ...node.elif.map((branch) => branch.then), node.else], frame);
      case "Case":
        this.#expanding(frame, (expander) =>
          [node.word, ...node.items.flatMap(({ pattern }) => pattern)].map((word) => expander.search(word)),
        );
        return this.#branches(this.#armsOf(node, frame), frame);
      case "While":
        this.#node(node.clause, frame);
        return this.#branches([node.body, undefined], { ...frame, isLooping: true });
      case "For":
      case "Select": {
        const words: Word[] = [];
        this.#expanding(frame, (expander) =>
          words.push(
            ...(node.wordlist?.flatMap((word) => expander.fields(word)) ?? frame.scope.get("@").flat()).slice(0, 1000),
          ),
        );
        frame.scope.set(
          node.name.value,
          words.map((word) => [word]),
        );
        return this.#branches([node.body, undefined], { ...frame, isLooping: true });
      }
      case "ArithmeticFor":
        this.#expanding(frame, (expander) =>
          [node.initialize, node.test, node.update].map((part) => part && expander.search(part)),
        );
        return this.#branches([node.body, undefined], { ...frame, isLooping: true });
      case "Function": {
        const definition = { node, frame: { ...frame, scope: frame.scope.fork() }, isCalled: false };
        this.#definitions.push(definition);
        this.#functions.set(node.name.value, definition);
        return { text: "" };
      }
      default:
        this.#expanding(frame, (expander) => expander.search(node));
        return { text: "" };
    }
  }

  /** The bodies of a `case` that may run. In a file, those that its arguments rule out are left out. */
  #armsOf(node: Case, frame: Frame): (SyntaxNode | undefined)[] {
    const subjects: Word[] = [];
    // A loop is walked once, so only the arguments are known for its later rounds.
    const isSettled = !frame.isLooping || /^"?\$\{?\d/.test(node.word.text);
    if (this.#start && isSettled && !/\$\(|`/.test(node.word.text)) {
      this.#expanding(frame, (expander) => subjects.push(expander.single(node.word)));
      subjects.push(...this.#start.parameters);
    }
    return [...reachableArms(node, subjects), undefined];
  }

  /** Where a node stands, if it is part of the outermost text. */
  #positionOf({ pos }: SyntaxNode, { source, position }: Frame): Position | undefined {
    return source === this.#root ? { source, offset: pos } : position;
  }

  /** Walks alternatives of which one runs, and merges their scopes. Undefined stands for running none. */
  #branches(bodies: readonly (SyntaxNode | undefined)[], frame: Frame): Output {
    const scopes = bodies.map((body) => {
      const scope = frame.scope.fork();
      if (body) this.#node(body, { ...frame, scope, condition: { outer: frame.condition } });
      return scope;
    });
    frame.scope.join(scopes);
    return {};
  }

  #andOr({ commands, operators }: AndOr, frame: Frame): Output {
    const exits: Scope[] = [];
    const start = this.runner.invocations.length;
    let { condition } = frame;
    for (const [index, command] of commands.entries()) {
      this.#node(command, { ...frame, condition });
      condition =
        operators[index] === "||"
          ? { outer: frame.condition, failedSince: this.runner.invocations[start] }
          : { outer: operators[index - 1] === "||" ? frame.condition : condition };
      exits.push(frame.scope.fork());
    }
    // The list can stop after any of its commands.
    frame.scope.join(exits);
    return {};
  }

  #pipeline({ commands }: Pipeline, frame: Frame): Output {
    let stdin = frame.stdin;
    for (const [index, command] of commands.entries()) {
      const scope = commands.length > 1 ? frame.scope.fork() : frame.scope;
      const output = index < commands.length - 1 ? "piped" : frame.output;
      stdin = this.#stream(() => this.#node(command, { ...frame, scope, stdin, output }));
    }
    return { text: stdin?.text, paths: stdin?.paths };
  }

  #redirected({ command, redirects: nodes }: Redirected, frame: Frame): Output {
    const position = this.#positionOf(command, frame);
    let stdin = frame.stdin;
    this.#expanding(frame, (expander, choose) => {
      const resolved = resolveRedirections(nodes, expander, frame.stdin);
      stdin = resolved.stdin;
      this.runner.run([], resolved.redirects, { ...frame, position, isGroup: true }, choose);
    });
    return this.#node(command, { ...frame, stdin });
  }

  #command(node: Command, frame: Frame): Output {
    refuseStrayParenthesis(node, frame.source);
    const outputs: Output[] = [];
    const scopes: Scope[] = [];
    forEachChoice((choose) => {
      const scope = frame.scope.fork();
      scopes.push(scope);
      outputs.push(this.#simple(node, { ...frame, scope, position: this.#positionOf(node, frame) }, choose));
    });
    frame.scope.join(scopes);
    return outputs.length === 1 ? (outputs[0] ?? {}) : {};
  }

  #simple(node: Command, frame: Frame, choose: Choose): Output {
    const expander = this.#expander(frame, choose);
    const assigned = new Map<string, ShellValue>();
    const assign = (assignment: Assignment): Word => {
      const value = assignedValue(assignment, expander, () =>
        choose(assignment.name, frame.scope.get(assignment.name)),
      );
      this.runner.spend(value.reduce((sum, { text }) => sum + 0.01 + text.length / 1000, 0));
      assigned.set(assignment.name, value);
      return {
        ...(value[0] ?? literal("")),
        text: `${assignment.name}=${value[0]?.text ?? ""}`,
        source: assignment.text,
      };
    };
    const argv = node.name ? expander.fields(node.name) : [];
    for (const word of node.args) {
      if (word.type === "Word") for (const field of expander.fields(word)) argv.push(field);
      else argv.push(assign(word));
    }
    const isLasting = assigned.size > 0 || argv.length === 0;
    for (const prefix of node.prefix) {
      if (prefix.type !== "Assignment") continue;
      assign(prefix);
      if (isLasting) frame.scope.set(prefix.name, [assigned.get(prefix.name) ?? []]);
    }
    if (isLasting) for (const [name, value] of assigned) frame.scope.set(name, [value]);

    const { redirects, stdin } = resolveRedirections(node.redirects, expander, frame.stdin);
    const env =
      assigned.size === 0
        ? frame.env
        : new Map([...frame.env, ...[...assigned].map(([name, [first = literal("")]]) => [name, first] as const)]);
    const isSame = env === frame.env && stdin === frame.stdin;
    const output = this.runner.run(argv, redirects, isSame ? frame : { ...frame, env, stdin }, choose);
    const name = argv[0]?.text ?? "";
    const definition = frame.calling.includes(name) ? undefined : this.#functions.get(name);
    return definition
      ? this.#call(definition, argv.slice(1), { ...frame, stdin })
      : argv.length === 0
        ? { text: "" }
        : output;
  }

  #call(definition: Definition, parameters: ShellValue, frame: Frame): Output {
    definition.isCalled = true;
    const callers = frame.scope.get("@");
    frame.scope.set("@", [parameters]);
    const output = this.#node(definition.node.body, {
      ...frame,
      source: definition.frame.source,
      calling: [...frame.calling, definition.node.name.value],
    });
    frame.scope.set("@", callers);
    return output;
  }

  /** What `walk` prints, and the commands that had a part in it. */
  #stream(walk: () => Output): Stream {
    const start = this.runner.invocations.length;
    const output = walk();
    return { ...output, feeds: this.runner.invocations.slice(start) };
  }

  #expanding(frame: Frame, work: (expander: Expander, choose: Choose) => unknown): void {
    forEachChoice((choose) => work(this.#expander(frame, choose), choose));
  }

  #expander(frame: Frame, choose: Choose): Expander {
    const substitute = (script: ParsedScript | undefined, source: string | undefined, readsOutput: boolean): Stream => {
      const inner: Frame = {
        ...deeper(frame),
        scope: frame.scope.fork(),
        source: script?.source ?? source ?? frame.source,
        // `>(…)` reads what the command around it writes, which is at least what that command reads.
        ...(readsOutput ? { output: "captured" } : { stdin: frame.stdin ?? { feeds: [] } }),
      };
      return this.#stream(() => this.#list(checked(script).commands, inner));
    };
    return new Expander({
      scope: frame.scope,
      choose,
      homeOf: this.#homeOf,
      substitute,
      spend: (amount) => this.runner.spend(amount),
    });
  }
}

function assignedValue({ value, append, index }: Assignment, expander: Expander, old: () => ShellValue): ShellValue {
  if (index) expander.search(index);
  if (value.type === "ArrayValue")
    return [...(append ? old() : []), ...value.elements.flatMap((word) => expander.fields(word))];
  const word = expander.single(value);
  if (index) return [...old(), word];
  return [append ? { ...word, text: (old()[0]?.text ?? "") + word.text } : word];
}
