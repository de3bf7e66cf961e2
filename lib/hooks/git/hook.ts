// The commit hook of one repository.
import { statSync } from "node:fs";
import { dirname } from "node:path";
import { lockFolder } from "../../config/home.ts";
import { causeOf, ExpectedError, Failure, UsageError } from "../../platform/errors.ts";
import { Git } from "../../platform/git.ts";
import { withFileLock } from "../../platform/lock.ts";
import { displayPath } from "../../platform/paths.ts";
import type { HookChange, HookSite, HookTarget, HookTest } from "../target.ts";
import { type HookLayout, layoutOf, requireUnlinked, snippetOf } from "./_layout.ts";
import { installedInLefthook, Lefthook } from "./_lefthook.ts";
import { caveatsIn, obstaclesIn } from "./_obstacles.ts";
import { addToScript, removeFromScript } from "./_script.ts";
import { baselineIn, CHECKED_HOOKS, executableIn, snippetFor } from "./_snippet.ts";
import { trialsOf } from "./_trial.ts";

/** A file, and an edit of it that returns whether it changed anything. */
type Edit = readonly [path: string, edit: () => boolean | Promise<boolean>];

/** Makes each edit under one lock, and returns the files that changed. */
function applied(edits: readonly Edit[], { live }: HookLayout, { home }: HookSite): Promise<string[]> {
  return withFileLock(live, lockFolder(home), async () => {
    const changed: string[] = [];
    for (const [path, edit] of edits) {
      try {
        if (await edit()) changed.push(path);
      } catch (error) {
        throw error instanceof ExpectedError ? error : new Failure(`could not change ${path}: ${causeOf(error)}`);
      }
    }
    return changed;
  });
}

/** The edits that put the snippet into the scripts of one kind of hook. */
function scriptEdits({ husky, script }: HookLayout, snippet: string): Edit[] {
  return [husky, script].flatMap((path): Edit[] =>
    path ? [[path, () => addToScript(path, snippet, path === husky)]] : [],
  );
}

/** The scripts that may hold the snippet. The pre-commit framework and lefthook move a hook that they find to other names. */
function scriptsOf({ live, original, husky }: HookLayout): string[] {
  return [live, `${live}.legacy`, `${live}.old`, original, ...(husky ? [husky] : [])];
}

/** Says so if a merge without conflicts would not be checked. Commits still are, so it is no obstacle. */
function mergeCaveats(site: HookSite): string[] {
  const layout = layoutOf(site, "pre-merge-commit");
  if (snippetOf(layout) === undefined) return ["Merges are not checked; install the hook again."];
  const known = obstaclesIn(layoutOf(site), site);
  return known.length > 0 ? [] : obstaclesIn(layout, site).map((why) => `Merges are not checked. ${why}`);
}

/** Says so if git lacks the baseline, which would stop every commit. HEAD will do even before the first. */
function unknownBaseline(baseline: string | undefined, { cwd, env }: HookSite): string[] {
  if (baseline === undefined || baseline === "HEAD") return [];
  const isPlain = /^\w[\w./+^~@-]*$/.test(baseline);
  const isKnown = isPlain && new Git(cwd, env).lineIfAny("rev-parse", "--verify", "--quiet", `${baseline}^{commit}`);
  return isKnown ? [] : [`The baseline "${baseline}" is no branch, tag or commit here. Fetch it, or use HEAD.`];
}

async function install(site: HookSite): Promise<HookChange> {
  const layout = layoutOf(site);
  const merge = layoutOf(site, "pre-merge-commit");
  const { husky, lefthook, gitFolder, live } = layout;
  if (statSync(dirname(live), { throwIfNoEntry: false })?.isDirectory() === false)
    throw new Failure(`git runs no hooks here: ${dirname(live)} is not a folder. See git config core.hooksPath`);
  const snippet = snippetFor(site.executable, site.baseline);
  const [unknown] = unknownBaseline(site.baseline, site);
  if (unknown) throw new UsageError(unknown);
  const edits: Edit[] = [];
  for (const path of [husky, merge.husky, lefthook]) if (path) requireUnlinked(path, layout);
  const inLefthook = [layout, merge].flatMap((each) => (each.lefthook ? each.hook : []));
  if (lefthook) edits.push([lefthook, () => new Lefthook(lefthook, gitFolder, site.home).add(snippet, inLefthook)]);
  edits.push(...scriptEdits(layout, snippet));
  const changed = await applied([...edits, ...scriptEdits(merge, snippet)], layout, site);

  const paths = edits.map(([path]) => path);
  const committed = paths.filter(layout.isCommittable);
  const notes = [
    ...paths.slice(1).map((path) => `It is also in ${displayPath(path, site.cwd)}.`),
    ...committed.map(
      (path) => `If you commit ${displayPath(path, site.cwd)}, the others need hermes on their PATH as hermes-guard.`,
    ),
    ...(layout.isShared
      ? ["core.hooksPath is outside this repository, so the hook runs in every repository that uses it."]
      : []),
    ...obstaclesIn(layout, site),
    ...caveatsIn(layout, site),
    ...mergeCaveats(site),
  ];
  return { path: paths[0] ?? live, changed: changed.length > 0, notes };
}

async function uninstall(site: HookSite): Promise<HookChange> {
  const layout = layoutOf(site);
  const { lefthook, gitFolder, live } = layout;
  // In the reverse order of installing, since the first hook's file says whether hermes made the folder.
  const forMerges = scriptsOf(layoutOf(site, "pre-merge-commit"));
  const scripts = [...forMerges, ...scriptsOf(layout)];
  const edits = scripts.map((path): Edit => [path, () => removeFromScript(path)]);
  if (lefthook && CHECKED_HOOKS.some((hook) => installedInLefthook(lefthook, hook) !== undefined)) {
    requireUnlinked(lefthook, layout);
    edits.unshift([lefthook, () => new Lefthook(lefthook, gitFolder, site.home).remove()]);
  }
  const changed = await applied(edits, layout, site);
  const named = changed.filter((path) => !forMerges.includes(path));
  const [first = changed[0], ...others] = named;
  return {
    path: first ?? live,
    changed: first !== undefined,
    notes: others.map((path) => `And from ${displayPath(path, site.cwd)}.`),
  };
}

async function test(site: HookSite): Promise<HookTest> {
  const layout = layoutOf(site);
  const path = layout.active;
  const snippet = snippetOf(layout);
  if (snippet === undefined) throw new Failure(`the git hook is not installed in ${path}`);
  // The file may be the checkout's, so only lines that hermes itself would write are run.
  const executable = executableIn(snippet);
  if (executable === undefined) throw new Failure(`${path}: someone has changed hermes' lines; install the hook again`);
  const isOther = executable !== site.executable;
  if (isOther && layout.isCommittable(path))
    throw new Failure(`${path} calls ${executable}, which is not this binary; install the hook again`);
  const notes = [
    ...(isOther ? [`It calls ${executable}, which is not this binary.`] : []),
    ...caveatsIn(layout, site),
    ...mergeCaveats(site),
  ];
  const baseline = baselineIn(snippet);
  // The scratch repository has no other revision.
  const trials = trialsOf(snippetFor(executable, baseline && "HEAD"), site);
  return { path, trials, obstacles: [...obstaclesIn(layout, site), ...unknownBaseline(baseline, site)], notes };
}

export const GIT_TARGET: HookTarget = { install, uninstall, test };
