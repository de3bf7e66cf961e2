import { dirname, join } from "node:path";
import { isWithin, repositoryRoot, statOf, upwards } from "../../../platform/paths.ts";
import { gitOptions } from "../../../shell/launchers/git.ts";
import { type Options, optionParser } from "../../../shell/options.ts";
import type { Invocation, Word } from "../../../shell/types.ts";
import { isKnown, literal, partOf } from "../../../shell/words.ts";
import { launchersOf, textsOf } from "../context.ts";
import type { Loss } from "../rule.ts";
import { type Change, Checkout, isRedirected, listed } from "./checkout.ts";
import { builtAmong } from "./kinds.ts";
import type { Scene } from "./scene.ts";
import { isScratch, isScratchPlace } from "./scratch.ts";
import { effectOf, gitWordsOf, writesTo } from "./steps.ts";

/** One of git's subcommands, where it runs. */
interface Act {
  readonly scene: Scene;
  readonly folder: string;
  readonly checkout: Checkout;
  readonly options: Options;
  readonly operands: readonly string[];
}

/** Settings that do not change what a command deletes. */
const COSMETIC = /^(?:user|color|advice|commit|init)\.|^core\.(?:pager|editor|quotepath)=/i;
/** Subcommands that change only the files of one work tree, and those that change only one repository. */
const IN_WORK_TREE = /^(?:checkout|switch|restore|reset|clean|rm|checkout-index|read-tree)$/;
const IN_REPOSITORY = /^(?:branch|tag|stash|reflog|gc|prune|update-ref|filter-branch|filter-repo)$/;
const UNSTAGES =
  /^restore (?:--staged|-S) (?:-- )?(?:[^-]\S* )+$|^reset (?:-q )?(?:$|(?:HEAD|--) (?:-- )?(?:[^-]\S* )*$)/;
const CONFLICT = /U|AA|DD/;
const STASHES_ALL = /^stash (?:push )?(?:(?:-[qua]|--(?:quiet|include-untracked|all)|(?:-u?m|--message) \S+) )*$/;

/** Whether no earlier step can add to the uncommitted work under these paths. */
function isSettled({ scene, folder, checkout }: Act, paths: readonly string[] = [], mayMove = true): boolean {
  const isPlain = paths.length > 0 && !paths.some((path) => /^[:/]|[*?[]/.test(path));
  const places = isPlain ? paths.map((path) => join(folder, path)) : [checkout.root];
  // Taking files out of the index changes nothing if none is staged.
  const isIdle = (step: Invocation): boolean =>
    step.cwd === scene.call.cwd &&
    UNSTAGES.test(gitWordsOf(step)) &&
    checkout.changes([]).every(({ state }) => state[0] === " ");
  const effects = scene.steps.filter((step) => !isIdle(step)).map(effectOf);
  return !effects.includes("any") && (mayMove || !effects.includes("moves")) && !writesTo(places, scene);
}

/** Whether the call runs only once `git stash` has put every edit aside. */
function followsStash({ scene }: Act): boolean {
  const { cwd, args } = scene.call;
  const stashes = scene.steps.filter((step) => step.cwd === cwd && STASHES_ALL.test(gitWordsOf(step)));
  return !args.includes("-C") && stashes.some((step) => step.args[0] === "stash" && scene.follows(step));
}

/** The files on disk that HEAD lacks, and that taking files from a commit would write over. */
function inTheWayOf(commit: string, paths: readonly string[], { root, git }: Checkout): string[] {
  const added = git.records("diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", "HEAD", commit, "--", ...paths);
  const isTaken = (path: string): boolean =>
    statOf(path) !== undefined || upwards(dirname(path)).some((folder) => statOf(folder)?.isFile());
  return added.filter((path) => isTaken(join(root, path)));
}

/** What putting files back would lose: from the index, or from `source` together with the index. */
function lossByRestoring(act: Act, paths: readonly string[], source: string | undefined, mayMove = true): Loss {
  const { checkout, options } = act;
  const commit = source === undefined || source === "HEAD" ? undefined : (checkout.commit(source) ?? "");
  const takesSide = options.has("ours", "theirs");
  const isLost = ({ state, path }: Change): boolean => {
    if (CONFLICT.test(state)) return !takesSide;
    // Something that git does not track may stand where a deleted file was.
    if (state.includes("D")) return statOf(join(checkout.root, path)) !== undefined || /^[MA]/.test(state);
    return state[1] !== " " || source !== undefined;
  };
  const edited = followsStash(act) ? [] : checkout.changes(paths).filter(isLost);
  // A commit that is not here yet may hold any file.
  const untracked = commit
    ? inTheWayOf(commit, paths.length > 0 ? paths : [":/"], checkout)
    : commit === "" && paths.length > 0
      ? checkout.git.records("ls-files", "-zo", "--full-name", "--", ...paths)
      : [];
  const lost = [
    ...listed("edited file", [...new Set(edited.map(({ path }) => path))]),
    ...listed("untracked file", untracked),
  ];
  return lost.length > 0 || ((commit !== "" || paths.length > 0) && isSettled(act, paths, mayMove)) ? lost : undefined;
}

function checkingOut(act: Act): Loss {
  const { options, operands, checkout } = act;
  const [first, ...rest] = operands;
  if (options.has("B", "orphan")) return undefined;
  const hasSource = first !== undefined && (options.beforeDashes ?? (checkout.commit(first) ? 1 : 0)) > 0;
  if (hasSource) return lossByRestoring(act, rest, first);
  if (first === undefined) return lossByRestoring(act, [], "HEAD");
  // With --force, a name that is no file may be a remote's branch.
  if (options.has("force") && options.beforeDashes === undefined && !statOf(join(act.folder, first))) return undefined;
  const mayNameSource = options.beforeDashes === undefined && rest.length > 0 && !statOf(join(act.folder, first));
  return mayNameSource ? lossByRestoring(act, operands, first) : lossByRestoring(act, operands, undefined);
}

function resetting(act: Act): Loss {
  const { checkout, operands } = act;
  const [target = "HEAD"] = operands;
  const files = lossByRestoring(act, [], target, target === "HEAD");
  const commit = target === "HEAD" ? undefined : checkout.commit(target);
  if (commit === undefined) return files;
  const commits = checkout.commitsOnlyIn(["HEAD"], [checkout.git.line("branch", "--show-current")], [commit]);
  if (commits.length > 0) return [...(files ?? []), ...commits];
  return act.scene.steps.some((step) => /^branch .*-[dD]/.test(gitWordsOf(step))) ? undefined : files;
}

/** What `git clean` would delete with these options, but for build output. */
function cleanedBy(options: readonly string[], folder: string, checkout: Checkout): string[] {
  const lines = checkout.git.line("-c", "core.quotePath=false", "clean", "--dry-run", ...options).split("\n");
  const names = lines.flatMap((line) => /^Would remove (.*?)\/?$/.exec(line)?.[1] ?? []);
  const built = builtAmong(
    names.map((name) => join(folder, name)),
    checkout,
  );
  return names.filter((name) => !built.has(join(folder, name)));
}

function cleaning(act: Act): Loss {
  const { options, operands, folder, checkout } = act;
  const switches = ["d", "x", "X"].filter((name) => options.has(name)).map((name) => `-${name}`);
  const excluded = options.values("exclude").map(({ text }) => `--exclude=${text}`);
  // A second -f takes nested repositories too, and counting them in errs on the safe side.
  const lost = listed(
    "untracked path",
    cleanedBy(["-ff", ...switches, ...excluded, "--", ...operands], folder, checkout),
  );
  return lost.length > 0 || isSettled(act, operands, false) ? lost : undefined;
}

function deletingBranches({ scene, checkout, options, operands }: Act): Loss {
  if (options.has("remotes") || operands.some((name) => /[@*?[]|^-$/.test(name))) return undefined;
  const names = options.has("D", "delete") ? operands : options.has("move") ? operands.slice(-1) : operands.slice(0, 1);
  const before = scene.steps.map(gitWordsOf).filter((words) => /^branch .*-[dD]/.test(words));
  const doomed = [...names, ...before.flatMap((words) => words.split(" "))];
  const tips = names.map((name) => `refs/heads/${name}`);
  const lost = checkout.commitsOnlyIn(["--ignore-missing", ...tips], doomed);
  const isQuiet = scene.steps.every((step) => effectOf(step) !== "any" && !/^(?:reset|rebase) /.test(gitWordsOf(step)));
  return lost.length > 0 || (isQuiet && !writesTo([], scene)) ? lost : undefined;
}

function droppingStashes({ scene, checkout, operands: [action, entry = "stash@{0}"] }: Act): Loss {
  // Applying an entry and then dropping it is what pop does.
  const last = scene.steps.at(-1);
  const applies =
    last?.cwd === scene.call.cwd && last.args.join(" ") === scene.call.args.join(" ").replace("drop", "apply");
  if (action === "drop" && applies && scene.follows(last)) return [];
  const entries = checkout.commit("refs/stash")
    ? checkout.git.line("rev-list", "-g", "--count", "refs/stash", "--")
    : "0";
  const all = Array.from({ length: Number(entries) }, (_, at) => `stash@{${at}}`);
  if (all.length > 0) return listed("stash", action === "drop" ? [entry] : all, "stashes");
  // A failure to read the entries must not pass for there being none.
  const isEmpty = checkout.git.line("for-each-ref", "refs/stash") === "";
  return isEmpty && scene.steps.every((step) => effectOf(step) === "none") ? [] : undefined;
}

function removingWorkTree(word: Word, scene: Scene): Loss {
  const folder = scene.placeOf(word, true);
  if (folder === undefined) return undefined;
  const isSpare = isScratch(word, scene, true);
  if (!statOf(join(folder, ".git"))) return isSpare ? [] : undefined;
  const checkout = new Checkout(folder, scene);
  const edited = checkout.changes([]).map(({ path }) => path);
  const lost = [
    ...listed("edited file", edited),
    ...listed("untracked path", cleanedBy(["-ffdx"], folder, checkout)),
    ...checkout.commitsOnlyIn(["HEAD"], []),
  ];
  if (lost.length > 0 || isSpare) return lost;
  const isQuiet = scene.steps.every((step) => effectOf(step) !== "any") && !writesTo([folder], scene);
  return isQuiet && !statOf(join(folder, ".gitmodules")) ? [] : undefined;
}

/** Each subcommand's options, and what it would lose. */
const VERBS: Readonly<Record<string, readonly [string, (act: Act) => Loss]>> = {
  checkout: ["b= B= orphan= f|force 2|ours 3|theirs conflict=", checkingOut],
  switch: [
    "c|create= C|force-create= orphan=",
    (act) =>
      act.options.has("force-create", "orphan") ? undefined : lossByRestoring(act, [], act.operands[0] ?? "HEAD"),
  ],
  restore: [
    "S|staged s|source= 2|ours 3|theirs conflict=",
    (act) =>
      lossByRestoring(
        act,
        act.operands,
        act.options.value("source") ?? (act.options.has("staged") ? "HEAD" : undefined),
      ),
  ],
  rm: ["", (act) => lossByRestoring(act, act.operands, "HEAD")],
  reset: ["", resetting],
  clean: ["e|exclude=", cleaning],
  branch: ["d|delete D r|remotes m|M|c|C|copy|move", deletingBranches],
  stash: ["", droppingStashes],
};

/** Whether a folder's repository is a throwaway one. A linked work tree shares its branches with the project. */
function isThrowaway(verb: string, word: Word, folder: string, scene: Scene): boolean {
  if (!isScratch(word, scene, true)) return false;
  const root = repositoryRoot(folder);
  if (root && !(isScratchPlace(root, scene) && statOf(join(root, ".git"))?.isDirectory())) return false;
  const isLinked = scene.steps.some((step) => /^worktree add |--separate-git-dir/.test(gitWordsOf(step)));
  return IN_WORK_TREE.test(verb) || (IN_REPOSITORY.test(verb) && !isLinked);
}

/** What one of git's destructive subcommands would lose. */
export function lossByGit(scene: Scene): Loss {
  const { call } = scene;
  const general = gitOptions(call.argv.slice(1));
  const [{ text: verb } = literal(""), ...words] = general.operands;
  const isElsewhere = general.has("git-dir", "work-tree", "namespace", "config-env", "bare") || isRedirected(scene);
  if (call.program !== "git" || isElsewhere || !general.values("c").every(({ text }) => COSMETIC.test(text)))
    return undefined;
  const under = (base: Word, next: Word): Word =>
    next.text.startsWith("/") ? next : partOf(isKnown(next) ? base : next, `${base.text}/${next.text}`);
  const place = general.values("C").reduce(under, literal("."));
  const folder = scene.placeOf(place, true);
  if (folder === undefined) return undefined;
  if (isThrowaway(verb, place, folder, scene)) return [];

  const [spec = "", judge] = (Object.hasOwn(VERBS, verb) && VERBS[verb]) || [];
  const options = optionParser(`${spec} recurse-submodules? pathspec-from-file=`)(words);
  const [action, tree] = options.operands;
  if (verb === "worktree" && action?.text === "remove" && tree) return removingWorkTree(under(place, tree), scene);
  const isFed = launchersOf(call).some(({ program }) => /^(?:xargs|g?find)$/.test(program));
  if (!judge || isFed || !words.every(isKnown) || options.has("recurse-submodules", "pathspec-from-file"))
    return undefined;
  if (general.has("icase-pathspecs", "literal-pathspecs", "noglob-pathspecs", "glob-pathspecs")) return undefined;
  const checkout = new Checkout(folder, scene);
  if (isWithin(folder, join(checkout.root, ".git"))) return undefined;
  return judge({ scene, folder, checkout, options, operands: textsOf(options.operands) });
}
