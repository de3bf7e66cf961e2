import { posix } from "node:path";
import { Failure } from "../../../platform/errors.ts";
import { fnmatch } from "../../../platform/fnmatch.ts";
import { isWithin, landingPath, pathsIn, repositoryRoot, statOf } from "../../../platform/paths.ts";
import { type Condition, type Invocation, UNKNOWN, type Word } from "../../../shell/types.ts";
import { pathOf, written } from "../../../shell/words.ts";
import { launchersOf, MAX_PATH, type RuleContext } from "../context.ts";

/** How long the evidence for one command line may take. */
const MAX_MILLISECONDS = 1000;
const MAX_MATCHES = 5000;
const DEADLINES = new WeakMap<RuleContext, number>();

/** Launchers whose command runs here, now, and as the same user. */
const TRANSPARENT =
  /^(?:(?:ba|z|da)?sh|eval|source|\.|trap|time|nice|env|command|builtin|exec|g?timeout|stdbuf|rtk|g?find|xargs|npx|bunx|npm|pnpm|yarn|bun|make|uv|poetry)$|\.sh$/;
/** Arguments with which a package manager runs a command in other folders. */
const OTHER_PACKAGES = /^(?:-[rwFC]$|--(?:recursive|filter|workspace|dir|cwd|prefix)|workspaces?$)/;
/** Unknown parts of a word that hold no slash, and so only make a name unique. */
const NAMING_VARIABLE = /^(?:\$|RANDOM|PPID|BASHPID|E?UID|USER)$/;
const NAMING_PROGRAM = /^(?:mktemp|date|uuidgen)$/;
const CHANGES_FOLDER = /^(?:cd|pushd|popd)$/;
const LOOP = /\b(?:for|while|until|select)\b/;

export const WILDCARD = /[*?[]/;

export function overlaps(one: string, other: string): boolean {
  return isWithin(one, other) || isWithin(other, one);
}

function isNamed({ text, variables, feeds }: Word): boolean {
  const unknowns = text.split(UNKNOWN).length - 1;
  return (
    unknowns === 0 ||
    (unknowns <= variables.length + feeds.length &&
      variables.every((name) => NAMING_VARIABLE.test(name)) &&
      feeds.every(({ program }) => NAMING_PROGRAM.test(program)))
  );
}

function isTransparent({ program, args, code }: Invocation): boolean {
  if (/^(?:npm|pnpm|yarn|bun|uv|poetry)$/.test(program) && args.some((arg) => OTHER_PACKAGES.test(arg))) return false;
  return (TRANSPARENT.test(program) || code?.from === "file") && !args.includes("-execdir");
}

function chainOf(condition: Condition | undefined): Condition[] {
  return condition ? [condition, ...chainOf(condition.outer)] : [];
}

/** Where and when a call runs: the steps that may come before it, and the places that its words lead to. */
export class Scene {
  readonly call: Invocation;
  readonly context: RuleContext;
  /** The commands that may have run by then. In a loop, a trap or the background, later ones too. */
  readonly steps: readonly Invocation[];
  /** The repository that the command line starts in, if any. */
  readonly project: string | undefined;
  readonly deadline: number;
  readonly #later: readonly Invocation[];

  constructor(call: Invocation, context: RuleContext) {
    this.call = call;
    this.context = context;
    this.deadline = DEADLINES.get(context) ?? performance.now() + MAX_MILLISECONDS;
    DEADLINES.set(context, this.deadline);
    this.#keepTime();
    const { invocations } = context.analysis;
    const launchers = launchersOf(call);
    const at = invocations.indexOf(call);
    const isTrapped = launchers.some(({ program }) => program === "trap");
    const after = invocations.slice(at + 1);
    const repeats = call.condition !== undefined && LOOP.test(context.text);
    const alongside = isTrapped || call.isBackground ? after : repeats ? after.filter((step) => step.condition) : [];
    this.#later = isTrapped ? after : [];
    this.steps = [...invocations.slice(0, at), ...alongside].filter((step) => !launchers.includes(step));
    this.project = repositoryRoot(landingPath(context.cwd));
  }

  /** Whether this machine's files, as hermes sees them, are those that the call will see. */
  isInSight(): boolean {
    const { call, context } = this;
    return (
      process.platform !== "win32" &&
      !call.isRemote &&
      !context.analysis.error &&
      launchersOf(call).every(isTransparent)
    );
  }

  /** Whether the call runs only if `step` has succeeded. */
  follows(step: Invocation): boolean {
    const { invocations } = this.context.analysis;
    const next = invocations[invocations.indexOf(step) + 1];
    if (!next?.condition || next.condition === step.condition) return false;
    if (next.condition.failedSince) return /^(?:exit|return)$/.test(next.program);
    // A loop's body is under a condition too, but not under that of the command before it.
    const rests = this.context.text.split(written(step)).slice(1);
    if (rests.some((rest) => /^[^&|;\n]*[;\n]\s*(?:for|case|if|while|until)\b/.test(rest))) return false;
    return next.condition.outer === step.condition && chainOf(this.call.condition).includes(next.condition);
  }

  /** Where a word of `by` leads, if that is certain. A last link is followed only with `through` or a final slash. */
  placeOf(word: Word, through = false, by: Invocation = this.call): string | undefined {
    this.#keepTime();
    const { text, source } = word;
    if (text === "" || text.length > MAX_PATH || text.includes("\0") || !isNamed(word)) return undefined;
    // A trap reads its variables when it fires.
    const isReassigned = ({ env }: Invocation): boolean =>
      [...env].some(([name, value]) => source.includes(name) && value !== by.env.get(name));
    if (by === this.call && this.#later.some(isReassigned)) return undefined;
    const isRelative = !text.startsWith("/");
    if (text.startsWith(UNKNOWN) || (isRelative && !by.cwd.startsWith("/"))) return undefined;
    if ((isRelative || /\bpwd\b/i.test(source)) && !this.#isFolderCertain()) return undefined;
    const path = isRelative ? `${by.cwd}/${text}` : text;
    if (/[*?[\uFFFF].*\/\.\.(?:\/|$)/s.test(path)) return undefined;
    return through || /\/\.{0,2}$/.test(path)
      ? landingPath(path)
      : posix.join(landingPath(posix.dirname(path)), posix.basename(path));
  }

  /** The places that a word names now, with its wildcards matched against the disk. */
  placesOf(word: Word, through = false): string[] | undefined {
    const place = this.placeOf(word, through);
    if (place === undefined || !WILDCARD.test(word.text)) return place === undefined ? undefined : [place];
    if (word.text.includes("**") || word.text.includes("[:")) return undefined;
    let found = ["/"];
    const names = place.split("/").slice(1);
    for (const [at, name] of names.entries()) {
      const matches = fnmatch(name.replaceAll("[^", "[!"));
      const isMatch = (path: string): boolean => matches(posix.basename(path)) || posix.basename(path) === name;
      found = found.flatMap((folder) =>
        WILDCARD.test(name) ? pathsIn(folder).filter(isMatch) : posix.join(folder, name),
      );
      if (found.length > MAX_MATCHES) return undefined;
      if (through || at < names.length - 1 || word.text.endsWith("/")) found = found.map((path) => landingPath(path));
      this.#keepTime();
    }
    return found;
  }

  /** Whether each `cd` on the way leads where it says. After one that fails, the rest runs in the folder before it. */
  #isFolderCertain(): boolean {
    if (this.#later.some(({ program }) => CHANGES_FOLDER.test(program))) return false;
    const stopsOnError = this.steps.some(({ program, args }) => program === "set" && /^-[a-z]*e/.test(args[0] ?? ""));
    return this.steps.every((step, at) => {
      const target = step.argv.at(-1);
      if (!CHANGES_FOLDER.test(step.program) || !target || step.args.length === 0 || target.text === "-") return true;
      if (!isNamed(target)) return false;
      const folder = pathOf(target.text, step.cwd);
      const before = this.steps.slice(0, at);
      const names = ({ args, cwd }: Invocation): boolean => args.some((arg) => isWithin(pathOf(arg, cwd), folder));
      const last = before.findLast((each) => /^(?:mkdir|rm|mv|rmdir)$/.test(each.program) && names(each));
      const isThere = last
        ? last.program === "mkdir"
        : statOf(landingPath(folder))?.isDirectory() || (target.feeds.length > 0 && folder.endsWith(UNKNOWN));
      return isThere || stopsOnError || this.follows(step);
    });
  }

  #keepTime(): void {
    if (performance.now() > this.deadline) throw new Failure("the evidence takes too long");
  }
}
