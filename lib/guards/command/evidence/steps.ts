import { posix } from "node:path";
import { isWithin } from "../../../platform/paths.ts";
import { gitOptions } from "../../../shell/launchers/git.ts";
import type { Invocation } from "../../../shell/types.ts";
import { literal } from "../../../shell/words.ts";
import { textsOf } from "../context.ts";
import { overlaps, type Scene } from "./scene.ts";

/**
 * What a step may do, beyond the files that it is seen to write.
 * - `none`: nothing that git's state shows, or only throwing edits away, which is judged in its own right.
 * - `stashes`: puts edits aside.
 * - `moves`: moves HEAD, and brings only content that some commit holds.
 * - `any`: there is no telling.
 */
type Effect = "none" | "stashes" | "moves" | "any";

const oneOf = (names: string): RegExp => new RegExp(`^(?:${names.trim().split(/\s+/).join("|")})$`);

const LOOKS = oneOf(`ls pwd echo printf cat head tail wc grep egrep fgrep rg diff cmp stat file du df which type date
  whoami id uname basename dirname realpath readlink cut tr jq nl column sleep true false test seq tree ps`);
/** Programs whose every change `writesOf` reports, or which only start commands that are steps themselves. */
const ACCOUNTED =
  oneOf(String.raw`(?:) : \[ cd pushd popd set export unset local exit return read trap mkdir rmdir mktemp
  rm cp mv ln touch tee sed sort time timeout nice env command rtk xargs`);

/** For each effect, git's subcommands with their arguments. The first match counts. */
const GIT_EFFECTS: readonly (readonly [Effect, RegExp])[] = [
  ["any", / --output\b|^(?:fetch|pull|push) (?:.* )?(?:\S*:|-[a-zA-Z]*[pPd]|--(?:prune|delete|mirror))/],
  ["any", /^(?:checkout|switch) (?:.* )?(?:-[a-z]*[BC]|--force-create)|^restore (?:.* )?(?:-[a-zA-Z]*S|--st)/],
  ["none", /^(?:status|diff|log|show|fetch|push|blame|grep|describe|shortlog|cherry|cat-file|show-ref|for-each-ref) /],
  ["none", /^(?:rev-(?:parse|list)|ls-(?:files|tree|remote)|merge-base|check-ignore|diff-tree|clean|restore) /],
  ["none", /^(?:stash (?:list|show)|worktree (?:list|remove|prune)|config (?:--get|--list|-l)) |^remote (?:-v )?$/],
  ["none", /^branch (?:(?:-[avrdD]+|--(?:list|all|show-current|merged|no-merged|contains|delete)|[^-\s]\S*) )*$/],
  ["none", /^reset (?:-q )?--hard (?:-q )?(?:HEAD )?$|^checkout (?:(?:\S+ )*-- |\. $)|^(?:reflog|tag) $/],
  ["stashes", /^stash (?:$|push |save |-)/],
  ["moves", /^(?:checkout|switch|pull|merge|rebase|cherry-pick) |^reset (?:.* )?--hard /],
];

/** git's subcommand and arguments, each followed by a space. Empty for another program. */
export function gitWordsOf({ program, argv }: Pick<Invocation, "program" | "argv">): string {
  if (program !== "git") return "";
  return textsOf(gitOptions(argv.slice(1)).operands)
    .map((text) => `${text.replace(/\s/g, "_")} `)
    .join("");
}

/** Whether a program, with these arguments, only reads and prints. */
export function onlyLooks([program = "", verb = ""]: readonly string[]): boolean {
  return program === "git"
    ? /^(?:status|diff|log|show|blame|grep|describe|rev-parse|rev-list|ls-files|ls-tree|cat-file)$/.test(verb)
    : LOOKS.test(program);
}

export function effectOf(step: Invocation): Effect {
  const { program, args, code } = step;
  if (program === "git") {
    const words = gitWordsOf(step);
    return GIT_EFFECTS.find(([, pattern]) => pattern.test(words))?.[0] ?? "any";
  }
  if (program === "find") return args.some((arg) => /^-f(?:print|ls)/.test(arg)) ? "any" : "none";
  if (program === "gh" && args[0] === "pr" && args[1] === "merge") return "moves";
  if (program === "gh") return /^(?:view|list|status|checks|diff)$/.test(args[1] ?? "") ? "none" : "any";
  const isFollowed = code?.language === "shell" && code.text !== undefined;
  return LOOKS.test(program) || ACCOUNTED.test(program) || isFollowed ? "none" : "any";
}

/** Whether a step is seen to write in or over one of these places, or to change what git ignores or how it is set. */
export function writesTo(places: readonly string[], scene: Scene): boolean {
  return scene.steps.some((step) =>
    scene.context.writesOf(step).some(({ target, how }) => {
      if (target.text.startsWith("/dev/")) return false;
      const place = scene.placeOf(target, how !== "delete", step)?.replace(/\/[^/]*[*?[].*/s, "");
      if (place === undefined || /\/\.git(?:ignore|config)?(?:\/|$)(?!.*\.lock$)/.test(place)) return true;
      return how !== "delete" && places.some((each) => overlaps(place, each));
    }),
  );
}

/** Whether a step may move something of value to a place, or make its path lead elsewhere. */
export function rearranges(place: string, through: boolean, scene: Scene, isSpare: (path: string) => boolean): boolean {
  return scene.steps.some((step) => {
    const { program, args } = step;
    if (/^(?:mount|bindfs|sshfs|rclone)$/.test(program) || gitWordsOf(step).startsWith("worktree move ")) return true;
    if (gitWordsOf(step).startsWith("mv ")) {
      const end = args[0] === "mv" ? scene.placeOf(literal(args.at(-1) ?? ""), true, step) : undefined;
      return end === undefined || overlaps(end, place);
    }
    const moves = program === "mv" || args.some((arg) => /^--remove-(?:source-)?files$/.test(arg));
    const links = program === "ln" || (program === "cp" && args.some((arg) => /^-[a-zA-Z]*s|^--sym/.test(arg)));
    if (!moves && !links) return false;
    const writes = scene.context.writesOf(step);
    const sources = writes.filter(({ how }) => how === "delete").map(({ target }) => scene.placeOf(target, true, step));
    if (sources.length > 0 && sources.every((source) => source !== undefined && isSpare(source))) return false;
    const made = writes.filter(({ how }) => how === "copy" || how === "link").map(({ target }) => target);
    return (made.length > 0 ? made : [literal(posix.basename(args.at(-1) ?? ""))]).some((target) => {
      const end = scene.placeOf(target, false, step);
      if (end === undefined) return true;
      if (moves) return overlaps(end, place) || overlaps(scene.placeOf(target, true, step) ?? place, place);
      return through ? overlaps(end, place) : end !== place && isWithin(place, end);
    });
  });
}
