import { existsSync } from "node:fs";
import { gitOptions } from "../../../shell/launchers/git.ts";
import { type Options, optionParser } from "../../../shell/options.ts";
import type { Invocation } from "../../../shell/types.ts";
import { pathOf } from "../../../shell/words.ts";
import { byEvidence } from "../_evidence.ts";
import { anyOf, subcommand } from "../_subcommand.ts";
import { textsOf } from "../context.ts";
import type { CheckResult, Family, RuleCheck } from "../family.ts";
import { defineRules, keyed } from "../family.ts";

const STASH_FIRST = "Keep the changes with git stash";

const RULES = defineRules({
  reset: {
    id: "git.reset-hard",
    keys: ["git reset --hard (destroys uncommitted changes)"],
    tier: "destructive",
    why: "throws away uncommitted changes",
    safer: "Run git stash first, or use git reset --keep",
    example: "git reset --hard",
  },
  discard: {
    id: "git.discard",
    keys: ["git checkout/restore (discards uncommitted changes)"],
    tier: "destructive",
    why: "overwrites uncommitted changes",
    safer: STASH_FIRST,
    example: "git restore src",
  },
  clean: {
    id: "git.clean",
    keys: ["git clean with force (deletes untracked files)"],
    tier: "destructive",
    why: "deletes files of which git has no copy",
    safer: "List them with git clean -n, or keep them with git stash -u",
    example: "git clean -fd",
  },
  forcePush: {
    id: "git.force-push",
    keys: ["git force push (rewrites remote history)", "git force push short flag (rewrites remote history)"],
    tier: "destructive",
    why: "overwrites remote commits, including those that you have not seen",
    safer: "Use --force-with-lease",
    example: "git push --force",
  },
  remoteDelete: {
    id: "git.remote-delete",
    keys: ["git push delete (removes remote branches or tags)"],
    tier: "destructive",
    why: "deletes branches or tags for everyone",
    safer: "Check first that they are merged",
    example: "git push origin --delete old",
  },
  branch: {
    id: "git.branch-delete",
    keys: [
      "git branch force delete",
      "git branch force delete (long flags)",
      "git branch force delete (long flags, force-first)",
    ],
    tier: "destructive",
    why: "deletes or overwrites a branch whether or not it is merged",
    safer: "Use git branch -d, which refuses to lose commits",
    example: "git branch -D spike",
  },
  tag: {
    id: "git.tag-delete",
    keys: ["git tag delete or overwrite"],
    tier: "ordinary",
    why: "deletes or moves a tag, and git keeps no log of where it was",
    safer: "Note its commit first with git rev-parse",
    example: "git tag -d v1.0",
  },
  stash: {
    id: "git.stash-drop",
    keys: ["git stash drop/clear (deletes stashed changes)"],
    tier: "destructive",
    why: "deletes stashed changes",
    safer: "Keep them with git stash branch",
    example: "git stash clear",
  },
  history: {
    id: "git.prune-history",
    keys: ["git reflog expire/prune (removes the means of recovery)"],
    tier: "destructive",
    why: "removes the records from which lost commits are recovered",
    safer: "Leave it to git gc, which waits two weeks",
    example: "git reflog expire --expire=now --all",
  },
  rewrite: {
    id: "git.rewrite-history",
    keys: ["git filter-branch/filter-repo (rewrites history)"],
    tier: "destructive",
    why: "rewrites the repository's whole history",
    safer: "Run it on a fresh clone",
    example: "git filter-repo --path secret --invert-paths",
  },
  worktree: {
    id: "git.worktree-remove",
    keys: ["git worktree remove --force (deletes uncommitted changes)"],
    tier: "destructive",
    why: "deletes a working tree with its uncommitted changes",
    safer: "Leave out --force, so that git refuses to lose them",
    example: "git worktree remove --force ../spike",
  },
  otherSystem: {
    id: "git.other-vcs-discard",
    keys: ["discard changes in Mercurial or Subversion"],
    tier: "destructive",
    why: "discards work that no commit holds",
    safer: "Save the output of its diff command first",
    example: "svn revert -R .",
  },
});

type Verb = (call: Invocation, words: Invocation["argv"], cwd: string) => CheckResult;

function verb(
  spec: string,
  judge: (options: Options, operands: string[], call: Invocation, cwd: string) => CheckResult,
): Verb {
  const parse = optionParser(spec);
  return (call, words, cwd) => {
    const options = parse(words);
    return (
      (!options.has("dry-run") || options.has("no-dry-run")) && judge(options, textsOf(options.operands), call, cwd)
    );
  };
}

/** Names that look like a path, which `git checkout NAME` restores unless a branch has that name. */
const PATH_LIKE =
  /^\.{1,2}(?:\/|$)|^\.\w|^[/:]|\*|\/$|\.(?:[cm]?[jt]sx?|py|rs|go|rb|java|c|cpp|h|md|txt|json|ya?ml|toml|lock|html|s?css|sh|vue|svelte|php|kt|swift|cs|cc|hpp|sql|xml|ini|cfg|tf|ipynb|csv|png|svg)$|(?:^|\/)(?:Makefile|Dockerfile|Gemfile|go\.(?:mod|sum))$/;
/** Branches that look like a path because they are named after a library, as in `renovate/chart.js`. */
const BRANCH_LIKE = /^(?:feat(?:ure)?|(?:bug|hot)?fix|chore|release|dependabot|renovate|origin)\/[^*]*\.js$/;

/** Whether `f` ends a group of short flags, as in `-bf name`. git may read it as a value, but force is what was meant. */
function hasGroupedForce({ args }: Invocation): boolean {
  return args.some((arg) => /^-[qm]*[bBcCt]q?fq?$/.test(arg));
}

const checkout = verb(
  "b|B|orphan|create= f|force p|patch t|track? ours theirs conflict= pathspec-from-file=",
  (options, operands, call, cwd) => {
    if (options.has("force", "ours", "theirs", "pathspec-from-file") || hasGroupedForce(call)) return RULES.discard;
    const { beforeDashes } = options;
    if (beforeDashes !== undefined) return operands.length > beforeDashes && RULES.discard;
    if (options.has("create", "patch")) return undefined;
    const [first] = operands;
    // A folder often shares its name with a branch, as docs does.
    const isFile = (name: string): boolean =>
      !call.isRemote && existsSync(pathOf(name, cwd)) && !existsSync(`${pathOf(name, cwd)}/.`);
    const isPath = (name: string): boolean => (PATH_LIKE.test(name) && !BRANCH_LIKE.test(name)) || isFile(name);
    return first !== undefined && (operands.length > 1 || isPath(first)) && RULES.discard;
  },
);

const push = verb(
  "f|force force-with-lease? force-if-includes d|delete mirror prune n|dry-run o|push-option= repo= follow-tags",
  (options, refs, { args }) => [
    (options.has("force", "mirror") || refs.some((ref) => ref.startsWith("+"))) &&
      keyed(RULES.forcePush, args.some((arg) => /^-[a-z]*f/.test(arg)) && "short flag"),
    (options.has("delete", "prune") || refs.some((ref) => /^\+?:./.test(ref))) && RULES.remoteDelete,
  ],
);

const branch = verb(
  "d|delete D f|force M C format= contains= sort= u|set-upstream-to=",
  (options, operands, { args }) => {
    if (options.has("D")) return RULES.branch;
    if (!options.has("delete"))
      return (options.has("force") || (options.has("M", "C") && operands.length > 1)) && RULES.branch;
    const isForceFirst = /^(?:-f|--f)/.test(args.find((arg) => /^--?[df]/.test(arg)) ?? "");
    return options.has("force") && keyed(RULES.branch, isForceFirst ? "force-first" : "long flags");
  },
);

const VERBS: Readonly<Record<string, Verb>> = {
  checkout,
  push,
  branch,
  reset: verb("hard merge mixed soft keep", (options) => options.has("hard", "merge") && RULES.reset),
  restore: verb(
    "S|staged W|worktree p|patch s|source=",
    (options) => (options.has("worktree") || !options.has("staged")) && !options.has("patch") && RULES.discard,
  ),
  switch: verb(
    "f|discard-changes|force c|C|force-create|create=",
    (options, _, call) => (options.has("force") || hasGroupedForce(call)) && RULES.discard,
  ),
  "checkout-index": verb("f|force", (options) => options.has("force") && RULES.discard),
  "read-tree": verb("reset u n|dry-run", (options) => options.has("reset") && options.has("u") && RULES.reset),
  rm: verb("f|force cached n|dry-run", (options) => options.has("force") && !options.has("cached") && RULES.discard),
  clean: verb(
    "f|force n|dry-run i|interactive e|exclude=",
    (options, _, { args }) =>
      (options.has("force") || args.some((arg) => /^clean\.requireforce=/i.test(arg))) && RULES.clean,
  ),
  tag: verb(
    "d|delete f|force m|message= F|file= u= format= sort=",
    (options) => options.has("delete", "force") && RULES.tag,
  ),
  lfs: verb("d|dry-run f|force", (options, [action, mode = ""]) => [
    action === "prune" && options.has("force") && RULES.history,
    action === "migrate" && /^(?:im|ex)port$/.test(mode) && !options.has("no-rewrite") && RULES.rewrite,
  ]),
  stash: verb("m|message=", (_, [action]) => (action === "drop" || action === "clear") && RULES.stash),
  reflog: verb("n|dry-run", (_, [action = ""]) => /^(?:expire|delete|drop)$/.test(action) && RULES.history),
  gc: verb("prune?", (options) => /^(?:now|all)$/.test(options.value("prune") ?? "") && RULES.history),
  prune: verb("n|dry-run", () => RULES.history),
  "update-ref": verb("d m=", (options) => options.has("d") && RULES.branch),
  "filter-branch": () => RULES.rewrite,
  "filter-repo": verb("dry-run analyze", (options) => !options.has("analyze") && RULES.rewrite),
  worktree: verb("f|force", (options, [action]) => action === "remove" && options.has("force") && RULES.worktree),
  submodule: verb(
    "f|force",
    (options, [action]) => (action === "deinit" || action === "update") && options.has("force") && RULES.worktree,
  ),
};

/** git's subcommand, its words, and the folder that it works in. */
export function gitCall({ program, argv, cwd }: Invocation): { name: string; words: Invocation["argv"]; cwd: string } {
  if (program.startsWith("git-")) return { name: program.slice("git-".length), words: argv.slice(1), cwd };
  const options = gitOptions(argv.slice(1));
  const [name, ...words] = options.operands;
  return {
    name: name?.text ?? "",
    words,
    cwd: options.values("C").reduce((folder, { text }) => pathOf(text, folder), cwd),
  };
}

const check: RuleCheck = (call, context) => {
  const { name, words, cwd } = gitCall(call);
  const found = Object.hasOwn(VERBS, name) && VERBS[name]?.(call, words, cwd);
  return found && "id" in found ? { ...found, weigh: byEvidence(call, context, (evidence) => evidence.git()) } : found;
};

export const git: Family = {
  title: "git",
  rules: RULES,
  hasSubcommands: true,
  programs: {
    [["git", "hub", ...Object.keys(VERBS).map((name) => `git-${name}`)].join(" ")]: check,
    bfg: () => RULES.rewrite,
    "hg sl": anyOf(
      subcommand(RULES.otherSystem, /^(?:purge|clean|revert|strip) /),
      subcommand(RULES.otherSystem, /^(?:up|update|checkout|goto) /, /^(?:-C|--clean)$/),
    ),
    svn: anyOf(
      subcommand(RULES.otherSystem, /^revert /),
      subcommand(RULES.otherSystem, /^cleanup /, /^--remove-unversioned$/),
    ),
  },
};
