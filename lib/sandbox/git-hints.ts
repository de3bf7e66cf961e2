import { join, relative } from "node:path";
import { quoted } from "../shell/words.ts";
import { callsOf } from "./calls.ts";
import type { LayoutBuilder } from "./layout-builder.ts";
import type { Masking } from "./masks.ts";
import { projectRoot, repositoryAt } from "./repository.ts";

const STAGES = /^(?:add|commit|stash|update-index)\b/;
const REWRITES_FILES =
  /^(?:am|apply|checkout|cherry-pick|clean|merge|mv|pull|rebase|reset|restore|revert|rm|stash|switch)\b/;
const CHANGES_SETTINGS =
  /^(?:init|config (?!.*--(?:get|list|global))\S+ \S|remote (?:add|remove|rename|rm|set-)|submodule (?:add|init|update)|worktree (?:add|move|remove)|sparse-checkout)/;
const TAKES_IGNORED = /^(?:add|update-index)\b|^stash\b.* (?:-a|--all)\b/;
const SIGNS = /^(?:commit|merge|rebase|cherry-pick|revert|tag \S)/;

/** Says which flag a git command may need. Only one that runs nothing else gets a hint, so a failing test gets none. */
export function adviseOnGit(builder: LayoutBuilder, { masked, frozen }: Masking, isSignedOutside: boolean): void {
  const { request, layout, hints } = builder;
  const calls = callsOf(request, /\bgit\b/);
  const commands = calls.flatMap(({ program, args }) => (program === "git" ? subcommandOf(args) : []));
  const runs = (pattern: RegExp): boolean => commands.some((command) => pattern.test(command));
  if (isSignedOutside && runs(SIGNS)) request.warn("git signs nothing in the sandbox, since your keys stay outside");
  if (commands.length < calls.length || calls.length === 0) return;

  const named = (path: string): string => relative(request.cwd, path) || ".";
  const flag = (kind: string, path: string): string => `--allow-${kind} ${quoted(named(path))}`;
  const root = projectRoot(builder);
  const common = (root && repositoryAt(root)?.common) || join(request.cwd, ".git");
  if (frozen[0] && runs(STAGES))
    hints.push(`The sandbox keeps git's index read-only: ${frozen[0]}. Show the hidden folders with --allow-read.`);
  if (runs(CHANGES_SETTINGS) && !builder.granted.has(common))
    hints.push(`The sandbox locks git's settings and hooks. To change them, add ${flag("write", common)}`);
  if (root && !layout.isWritable(root) && runs(REWRITES_FILES))
    hints.push(`Only this folder is writable in the sandbox. If git must change others, add ${flag("write", root)}`);

  const inProject = masked.filter(({ path }) => root && path.startsWith(`${root}/`) && !path.includes("/.git/"));
  const isAskedFor = (path: string): boolean =>
    commands.some(
      (each) => TAKES_IGNORED.test(each) && (/ (?:-f|--force)\b|^stash/.test(each) || each.includes(named(path))),
    );
  const unwritable = runs(REWRITES_FILES) && inProject.find(({ isTracked }) => isTracked);
  const unreadable = inProject.find(({ path, isText, isTracked }) =>
    isTracked ? !isText && runs(STAGES) : isAskedFor(path),
  );
  const [first, kind] = unwritable ? [unwritable, "write"] : [unreadable, runs(/^stash/) ? "write" : "read"];
  if (first)
    hints.push(`The sandbox masks ${quoted(named(first.path))}. If git needs it, add ${flag(kind, first.path)}`);
}

/** Git's arguments from its subcommand on. */
function subcommandOf(args: readonly string[]): string {
  const at = args.findIndex((word, index) => !word.startsWith("-") && !/^-[Cc]$/.test(args[index - 1] ?? ""));
  return args.slice(at).join(" ");
}
