import { posix } from "node:path";
import { lazy, remembered } from "../../../platform/lazy.ts";
import { displayPath } from "../../../platform/paths.ts";
import type { Invocation } from "../../../shell/types.ts";
import { written } from "../../../shell/words.ts";
import { launchersOf, textsOf } from "../context.ts";
import { type CommandFinding, type CommandGuard, findingOf, type Inspection } from "../guard.ts";
import type { Hit } from "../rule.ts";
import { makefiles } from "./_makefiles.ts";
import { packageScripts } from "./_package-scripts.ts";
import { losesData, settledText } from "./_routine.ts";
import { lineAt, type Source, type SourceFinder, type Step, scriptText } from "./_source.ts";
import { sqlFiles } from "./_sql-files.ts";
import { programFiles } from "./program-files.ts";
import { mayStartScript } from "./starters.ts";

/** A script, or one step of it, that a command line would run. */
export interface ReadScript {
  /** Its name in an approval, which changes with its content and with the way in which it is started. */
  readonly id: string;
  readonly invocations: readonly Invocation[];
  /** What has run before it. */
  readonly earlier: readonly Invocation[];
  readonly findings: readonly CommandFinding[];
  /** Whether it is committed and unchanged. The first call asks git. */
  readonly isRoutine: () => boolean;
  /** The file and line of one of its calls. */
  readonly placeOf: (call: Invocation) => string;
}

/** Gives the text of a script that is on the disk, or undefined if it is to pass unread. */
export type TextSource = (path: string) => string | undefined;

const FINDERS: readonly SourceFinder[] = [programFiles, packageScripts, makefiles, sqlFiles];
/** The documented limits. What lies past them passes unread. */
const LIMITS = { depth: 5, files: 64, steps: 1000, seconds: 2, findings: 500 } as const;
/** Rules which only say that something cannot be followed. */
const UNFOLLOWED = /^(?:text\.|exec\.unknown-program)/;

/** Reads the scripts that one command line starts, and those that they start. */
export class ScriptReader {
  readonly #guard: CommandGuard;
  readonly #inspection: Inspection;
  readonly #cwd: string;
  readonly #textOf: TextSource;
  readonly #deadline = performance.now() + LIMITS.seconds * 1000;
  readonly #scripts: ReadScript[] = [];
  readonly #seen = new Set<string>();
  readonly #settledText = remembered((path: string) => settledText(path, this.#guard.host));

  constructor(guard: CommandGuard, inspection: Inspection, cwd: string, textOf: TextSource = scriptText) {
    this.#guard = guard;
    this.#inspection = inspection;
    this.#cwd = cwd;
    this.#textOf = textOf;
  }

  read(): readonly ReadScript[] {
    this.#follow(this.#inspection.invocations, [], 1);
    return this.#scripts;
  }

  #isSpent(): boolean {
    return this.#scripts.length >= LIMITS.steps || performance.now() > this.#deadline;
  }

  #follow(calls: readonly Invocation[], before: readonly Invocation[], depth: number): void {
    for (const [at, call] of calls.entries()) {
      if (depth > LIMITS.depth || this.#seen.size >= LIMITS.files || this.#isSpent()) return;
      if (!mayStartScript(call)) continue;
      for (const source of FINDERS.flatMap((find) => find(call, this.#guard.host.home.user))) {
        const launchers = launchersOf(call);
        const earlier = [...before, ...calls.slice(0, at).filter((each) => !launchers.includes(each))];
        this.#readSource(source, call, { earlier, later: calls.slice(at + 1), depth });
      }
    }
  }

  #readSource(
    source: Source,
    starter: Invocation,
    around: { earlier: readonly Invocation[]; later: readonly Invocation[]; depth: number },
  ): void {
    const { path, folder, parameters = [] } = source;
    const { env, program, args } = starter;
    const start = JSON.stringify([path, folder, program, args, [...env].map(([name, { text }]) => [name, text])]);
    const text = this.#seen.has(start) ? undefined : this.#textOf(path);
    if (text === undefined) return;
    this.#seen.add(start);
    const settled = lazy(() => {
      const old = this.#settledText(path);
      return { isSame: old === text, steps: old === undefined || old === text ? [] : source.stepsIn(old) };
    });
    const wholeDigest = lazy(() => Bun.SHA256.hash(text, "hex"));
    const isSourced = program === "source" || program === ".";
    const calledLater = new Set(isSourced ? around.later.map(({ argv }) => argv[0]?.text ?? "") : []);
    let { earlier } = around;
    for (const step of source.stepsIn(text)) {
      if (this.#isSpent()) return;
      const script = { text: step.text, name: path, folder, parameters, env, calledLater, earlier };
      const { invocations, hits, context } = this.#guard.inspectScript(script, this.#cwd, this.#deadline);
      const digest = Bun.SHA256.hash(
        JSON.stringify([this.#inspection.text, start, step.content ?? wholeDigest()]),
        "hex",
      );
      const id = `script ${posix.basename(path).replace(/[^\w.-]/g, "_")} ${digest.slice(0, 32)}`;
      const isRoutine = (): boolean =>
        settled().isSame ||
        (step.content !== undefined && settled().steps.some(({ content }) => content === step.content));
      const placeOf = (call: Invocation): string => `${displayPath(path, this.#cwd)}:${lineOf(call, step)}`;
      const isGrave = remembered(
        ({ hit, call }: (typeof hits)[number]) =>
          hit.tier === "floor" || losesData(hit, call, context, posix.dirname(path)) || isHandedOver(call, source),
      );
      const counted = hits.filter(({ hit }) => counts(hit, step));
      const kept =
        counted.length <= LIMITS.findings
          ? counted
          : [...counted.filter(({ hit }) => hit.tier === "floor"), ...counted.filter(isGrave), ...counted].slice(
              0,
              LIMITS.findings,
            );
      const placed = kept.map((each): CommandFinding => {
        const { hit, call } = each;
        const subject = step.subject ?? (hit.subject || written(call));
        const finding = findingOf({ ...hit, subject, why: `in ${placeOf(call)} ${hit.why}` });
        const isHarmless = lazy(() => (!isGrave(each) && isRoutine()) || finding.isHarmless());
        return { ...finding, script: id, coveredBy: [...finding.coveredBy, id], isHarmless };
      });
      const findings = distinct(placed);
      this.#scripts.push({ id, invocations, earlier, findings, isRoutine, placeOf });
      this.#follow(invocations, earlier, around.depth + 1);
      earlier = [...earlier, ...invocations];
    }
  }
}

function counts({ id, tier }: Hit, { isGuess }: Step): boolean {
  return !UNFOLLOWED.test(id) && (!isGuess || tier === "floor" || tier === "destructive");
}

function lineOf({ position }: Invocation, { line, spansLines }: Step): number {
  return spansLines && position ? line - 1 + lineAt(position.source, position.offset) : line;
}

/** Whether a call is no more than the script's arguments, as `exec "$@"` runs them. */
function isHandedOver({ argv }: Invocation, { parameters = [] }: Source): boolean {
  return argv.length > 0 && textsOf(parameters.slice(-argv.length)).join("\0") === textsOf(argv).join("\0");
}

/** One finding for each rule and place. The same words can mean different things, as in a loop, and the worse meaning counts. */
function distinct(findings: readonly CommandFinding[]): CommandFinding[] {
  const groups = Map.groupBy(findings, ({ rule, tier, scope, message }) => `${rule} ${tier} ${scope} ${message}`);
  return [...groups.values()].flatMap((same) =>
    same.slice(0, 1).map((first) => ({ ...first, isHarmless: () => same.every(({ isHarmless }) => isHarmless()) })),
  );
}
