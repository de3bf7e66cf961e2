import { join, relative } from "node:path";
import { isWithin } from "../platform/paths.ts";
import { gitCommandsOf } from "./calls.ts";
import { projectRoot } from "./checkout.ts";
import type { LayoutBuilder } from "./layout-builder.ts";
import type { Masking } from "./masks.ts";
import { repositoryAt } from "./repository.ts";
import type { SandboxRequest } from "./types.ts";

const STAGES = /^(?:add|commit|stash|update-index)\b/;
const REWRITES_FILES =
  /^(?:am|apply|checkout|cherry-pick|clean|merge|mv|pull|rebase|reset|restore|revert|rm|stash|switch)\b/;
const CHANGES_SETTINGS =
  /^(?:init|config (?!.*--(?:get|list|global))\S+ \S|remote (?:add|remove|rename|rm|set-)|submodule (?:add|init|update)|worktree (?:add|move|remove)|sparse-checkout|branch (?:-[mMu]|--move|--set-upstream))/;
const TAKES_IGNORED = /^add (?:.* )?(?:-Af|-fA|(?:-f|--force) (?:-A|\.)(?: |$))/;
const TAKES_EDITS = /^add (?:.* )?(?:-[Au]|--all|\.)(?: |$)|^commit (?:.* )?(?:-[a-z]*a|--all)/;
const SIGNS = /^(?:commit|merge|rebase|cherry-pick|revert|tag \S)/;
const MAY_CONNECT = /^(?:archive|clone|fetch|lfs|ls-remote|pull|push|remote|submodule)\b/;

/** Whether the command is only git, at work that needs no network. */
export function isLocalGit(request: SandboxRequest): boolean {
  const { commands, isAll } = gitCommandsOf(request);
  return isAll && commands.length > 0 && !commands.some((command) => MAY_CONNECT.test(command));
}

/** Says which flag a git command may need. Only one that runs nothing else gets a hint, so a failing test gets none. */
export function adviseOnGit(builder: LayoutBuilder, { masked, frozen }: Masking, isSignedOutside: boolean): void {
  const { request, layout, hints } = builder;
  const { commands, isAll } = gitCommandsOf(request);
  if (commands.length === 0) return;
  const runs = (pattern: RegExp): boolean => commands.some((command) => pattern.test(command));
  const named = (path: string): string => builder.named(path);
  const root = projectRoot(request);
  const files = masked.filter(({ path }) => isWithin(path, root ?? request.cwd) && !path.includes("/.git/"));
  const edited = files.find(({ isTracked, isText }) => isTracked && isText);
  if (edited && runs(TAKES_EDITS))
    request.warn(`git does not see your edit of ${named(edited.path)} in the sandbox; --allow-read shows it`);
  if (isSignedOutside && runs(SIGNS)) request.warn("git signs nothing in the sandbox, since your keys stay outside");
  if (!isAll) return;

  const common = (root && repositoryAt(root)?.common) || join(request.cwd, ".git");
  if (frozen[0] && runs(STAGES))
    hints.push(`The sandbox keeps git's index read-only: ${frozen[0]}. Show the hidden folders with --allow-read.`);
  if (runs(CHANGES_SETTINGS) && !builder.granted.has(common))
    hints.push(`The sandbox locks git's settings and hooks. To change them, add --allow-write ${named(common)}`);
  const rewrites = runs(REWRITES_FILES);
  if (root && !layout.isWritable(root) && rewrites)
    hints.push(
      `Only this folder is writable in the sandbox. If git must change others, add --allow-write ${named(root)}`,
    );

  const isAskedFor = (path: string): boolean =>
    runs(TAKES_IGNORED) || commands.some((each) => STAGES.test(each) && each.includes(relative(request.cwd, path)));
  const needed =
    files.find(({ path, isText, isTracked }) =>
      isTracked ? !isText && (rewrites || runs(STAGES)) : isAskedFor(path),
    ) ?? (rewrites ? edited : undefined);
  if (!needed) return;
  const name = named(needed.path);
  hints.push(`The sandbox masks ${name}. If git needs it, add --allow-${rewrites ? "write" : "read"} ${name}`);
}
