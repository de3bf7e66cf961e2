// Git cannot change a locked file, such as one in `.github`. It then stops halfway, or even goes on without it.

import { dirname, join } from "node:path";
import { quietly } from "../platform/errors.ts";
import { isPlaceholder, isWithin, statOf } from "../platform/paths.ts";
import { gitCommandsOf } from "./calls.ts";
import { projectRoot } from "./checkout.ts";
import type { LayoutBuilder } from "./layout-builder.ts";
import { hostGit, repositoryAt } from "./repository.ts";
import { type TrackedFile, trackedFiles } from "./tracked.ts";

const SWITCHES = /^(?:checkout|switch) /;
const UNDOES_EDITS = /^(?:stash(?! list| show)|reset .*--hard|restore)\b/;
const REMOVES_UNTRACKED = /^clean\b|^stash .*(?:-[ua]|--all|--include-untracked)\b/;
const MERGES = /^(?:cherry-pick|merge|pull|rebase|revert)\b/;

/** Call it once the layout is whole, and its result once the command has ended: that says which lock was in git's way. */
export function watchLockedFiles(builder: LayoutBuilder): () => void {
  const { request, layout, hints } = builder;
  const { commands, isAll } = gitCommandsOf(request);
  const runs = (pattern: RegExp): boolean => commands.some((command) => pattern.test(command));
  const root = [SWITCHES, UNDOES_EDITS, REMOVES_UNTRACKED, MERGES].some(runs) && projectRoot(request);
  const repository = root && repositoryAt(root);
  if (!repository) return () => {};
  const locked = layout
    .mounts()
    .filter(({ kind, path }) => kind === "read" && isWithin(path, root) && layout.isWritable(dirname(path)))
    .flatMap(({ path }) => (/\/\.git(?:\/|$)/.test(path) ? [] : path));
  if (locked.length === 0) return () => {};
  const tracked = (): TrackedFile[] =>
    quietly(() => trackedFiles(hostGit(builder, repository), repository, locked)) ?? [];
  const differing = (files: readonly TrackedFile[]): string[] =>
    files.flatMap((file) => (file.isUnchanged() ? [] : file.path));
  const before = tracked();
  const edited = differing(before);

  return () => {
    const [stale] = runs(SWITCHES) ? differing(tracked()).filter((path) => !edited.includes(path)) : [];
    if (stale) {
      const name = builder.named(stale);
      request.warn(`git could not update ${name}, which the sandbox locks. Outside it, run git restore ${name}`);
    }
    const isConflict = statOf(join(repository.own, "MERGE_MSG")) !== undefined;
    const suspects = [
      ...(runs(UNDOES_EDITS) ? edited : []),
      ...(runs(MERGES) && !isConflict ? before.map(({ path }) => path) : []),
    ];
    const isUntracked = (lock: string): boolean =>
      !isPlaceholder(lock) && !before.some(({ path }) => isWithin(path, lock));
    const names = locked
      .filter((lock) => suspects.some((path) => isWithin(path, lock)) || (runs(REMOVES_UNTRACKED) && isUntracked(lock)))
      .map((lock) => builder.named(lock));
    const flags = names.map((name) => `--allow-write ${name}`).join(" ");
    if (isAll && flags) hints.push(`The sandbox locks ${names.join(", ")}. If git has to write there, add ${flags}`);
  };
}
