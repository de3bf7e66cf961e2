// What the earlier steps of a text do to the files that an install goes by.

import { basename, join } from "node:path";
import type { Invocation } from "../../shell/types.ts";
import { pathOf } from "../../shell/words.ts";
import type { InstallPlan } from "./plan.ts";

const DELETES = /^(?:rm|unlink|rimraf|del|del-cli|erase|remove-item|trash|trash-put)$/;
const MOVES = /^(?:mv|move|move-item|ren|rename-item)$/;
/** Options with which the file may stay. */
const MAY_KEEP =
  /^(?:-[rRfvd]*[iIn][rRfvd]*|--(?:interactive.*|no-clobber|update.*|dry-run|cached|help|version)|-[ut]|--target-directory.*|-whatif)$/i;
/** Launchers that start their command later, or not at all. */
const MAY_NOT_START = /^(?:trap|g?find|fd|fdfind|xargs|parallel|at|batch|entr|watchexec|nodemon)$/;
/** Programs that may bring a file back without naming it. */
const RESTORES =
  /^(?:git (?!(?:rm|mv|add|status|diff|log|commit)\b)|(?:tar|unzip|rsync|patch|jj|hg|svn) |cp -\w*[rRa])/;
const ONLY_LOOKS =
  /^(?:|:|\[|cd|pushd|popd|pwd|echo|printf|export|set|unset|true|false|test|ls|cat|head|tail|grep|which|date|sleep)$/;

/** Each install looks at every step before it. Past this many, the worse case is assumed. */
const MAX_STEPS = 500;

/** Whether a file is surely gone when the install starts. One that is only renamed to one of `kin` is not. */
export function isRemovedBefore({ call, earlier }: InstallPlan, path: string, kin: readonly string[]): boolean {
  const steps = earlier();
  if (steps.length > MAX_STEPS) return false;
  const at = steps.findLastIndex((step) => removes(step, path, kin) && surelyPrecedes(step, call, steps));
  const mayRestore = (step: Invocation): boolean =>
    !removes(step, path, kin) &&
    mayWrite(step, call) &&
    (mentions(step, path) || RESTORES.test([step.program, ...step.args].join(" ")));
  return at >= 0 && !steps.slice(at + 1).some(mayRestore);
}

/** Whether an earlier step may delete this file or folder. */
export function mayBeRemovedBefore({ earlier }: InstallPlan, path: string): boolean {
  const steps = earlier();
  return (
    steps.length > MAX_STEPS ||
    steps.some(
      (step) =>
        removes(step, path, []) || /^(?:git clean|pn(?:pm)? (?:clean|purge))$/.test(`${step.program} ${step.args[0]}`),
    )
  );
}

/** Whether an earlier step may change any file, so that the disk does not show what the install will find. */
export function mayFollowChanges({ call, earlier }: InstallPlan): boolean {
  return earlier().some((step) => mayWrite(step, call));
}

function mayWrite(step: Invocation, call: Invocation): boolean {
  if (launchersOf(call).includes(step)) return false;
  const writes = step.redirects.some(({ mode, target }) => mode !== "read" && !/^(?:\/dev\/|\d$)/.test(target.text));
  return writes || !ONLY_LOOKS.test(step.program);
}

function launchersOf({ launcher }: Invocation): Invocation[] {
  return launcher ? [launcher, ...launchersOf(launcher)] : [];
}

/** Whether a step names a file of this name, wherever that lies: it may be copied from there. */
function mentions({ argv, redirects }: Invocation, path: string): boolean {
  return [...argv, ...redirects.map(({ target }) => target)].some(({ text, isGlob }) =>
    isGlob ? new Bun.Glob(basename(text)).match(basename(path)) : basename(text) === basename(path),
  );
}

function removes({ program, argv, cwd, isRemote }: Invocation, path: string, kin: readonly string[]): boolean {
  const [verb = "", words] = program === "git" ? [argv[1]?.text, argv.slice(2)] : [program, argv.slice(1)];
  const isMove = MOVES.test(verb);
  if (isRemote || !(isMove || DELETES.test(verb)) || words.some(({ text }) => MAY_KEEP.test(text))) return false;
  const operands = words.filter(({ text }) => !text.startsWith("-"));
  const target = isMove ? operands.pop()?.text : undefined;
  if (target !== undefined && (kin.includes(basename(target)) || join(pathOf(target, cwd), basename(path)) === path))
    return false;
  return operands.some(({ text, isGlob }) =>
    isGlob ? new Bun.Glob(pathOf(text, cwd)).match(path) : pathOf(text, cwd) === path,
  );
}

/** Whether `step` has run to its end, and is not known to have failed, whenever `call` starts. */
function surelyPrecedes(step: Invocation, call: Invocation, steps: readonly Invocation[]): boolean {
  if (step.isBackground || step.output === "piped") return false;
  if (launchersOf(step).some(({ program }) => MAY_NOT_START.test(program))) return false;
  for (let { condition } = call; condition !== step.condition; condition = condition.outer) {
    if (condition === undefined) return false;
    if (condition.failedSince && steps.indexOf(condition.failedSince) <= steps.indexOf(step)) return false;
  }
  return true;
}
