/** A file, and an edit of it that returns whether it changed anything. */

import { statSync } from "node:fs";
import { dirname } from "node:path";
import { lockFolder } from "../../config/home.ts";
import { causeOf, ExpectedError, Failure } from "../../platform/errors.ts";
import { withLock } from "../../platform/lock.ts";
import { displayPath } from "../../platform/paths.ts";
import type { HookChange, HookSite, HookTarget, HookTest } from "../target.ts";
import { type HookLayout, layoutOf, requireUnlinked } from "./_layout.ts";
import { installedInLefthook, Lefthook } from "./_lefthook.ts";
import { caveatsIn, obstaclesIn } from "./_obstacles.ts";
import { addToScript, installedIn, removeFromScript } from "./_script.ts";
import { executableIn, snippetFor } from "./_snippet.ts";
import { trialsOf } from "./_trial.ts";

type Edit = readonly [path: string, edit: () => boolean | Promise<boolean>];

/** Makes each edit under one lock, and returns the files that changed. */
function applied(edits: readonly Edit[], { live }: HookLayout, { home }: HookSite): Promise<string[]> {
  return withLock(live, lockFolder(home), async () => {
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

async function install(site: HookSite): Promise<HookChange> {
  const layout = layoutOf(site);
  const { script, husky, lefthook, gitFolder, live } = layout;
  if (statSync(dirname(live), { throwIfNoEntry: false })?.isDirectory() === false)
    throw new Failure(`git runs no hooks here: ${dirname(live)} is not a folder. See git config core.hooksPath`);
  const snippet = snippetFor(site.executable);
  const edits: Edit[] = [];
  for (const path of [husky, lefthook]) if (path) requireUnlinked(path, layout);
  if (lefthook) edits.push([lefthook, () => new Lefthook(lefthook, gitFolder, site.home).add(snippet)]);
  if (husky) edits.push([husky, () => addToScript(husky, snippet, true)]);
  if (script) edits.push([script, () => addToScript(script, snippet)]);
  const changed = await applied(edits, layout, site);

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
  ];
  return { path: paths[0] ?? live, changed: changed.length > 0, notes };
}

async function uninstall(site: HookSite): Promise<HookChange> {
  const layout = layoutOf(site);
  const { husky, lefthook, gitFolder, live, original } = layout;
  // The pre-commit framework and lefthook move a hook that they find to these names.
  const scripts = [live, `${live}.legacy`, `${live}.old`, original, ...(husky ? [husky] : [])];
  const edits = scripts.map((path): Edit => [path, () => removeFromScript(path)]);
  if (lefthook && installedInLefthook(lefthook) !== undefined) {
    requireUnlinked(lefthook, layout);
    edits.unshift([lefthook, () => new Lefthook(lefthook, gitFolder, site.home).remove()]);
  }
  const [first, ...others] = await applied(edits, layout, site);
  return {
    path: first ?? live,
    changed: first !== undefined,
    notes: others.map((path) => `And from ${displayPath(path, site.cwd)}.`),
  };
}

async function test(site: HookSite): Promise<HookTest> {
  const layout = layoutOf(site);
  const path = layout.active;
  const snippet = path === layout.lefthook ? installedInLefthook(path) : installedIn(path);
  if (snippet === undefined) throw new Failure(`the git hook is not installed in ${path}`);
  // The file may be the checkout's, so only lines that hermes itself would write are run.
  const executable = executableIn(snippet);
  if (executable === undefined) throw new Failure(`${path}: someone has changed hermes' lines; install the hook again`);
  const isOther = executable !== site.executable;
  if (isOther && layout.isCommittable(path))
    throw new Failure(`${path} calls ${executable}, which is not this binary; install the hook again`);
  const notes = [...(isOther ? [`It calls ${executable}, which is not this binary.`] : []), ...caveatsIn(layout, site)];
  return { path, trials: trialsOf(snippet, site), obstacles: obstaclesIn(layout, site), notes };
}

export const GIT_TARGET: HookTarget = { install, uninstall, test };
