import { launcherOf } from "../../shell/launchers/table.ts";
import type { Invocation } from "../../shell/types.ts";

/** The start of a command that is too particular to be some program's own arguments. */
const COMMAND = new RegExp(
  `^(?:${[
    "rm -(?:[rR]f|f[rR]|r -f|f -r) ",
    "git (?:-C \\S+ )?(?:reset|clean|push|checkout|restore|branch|stash) ",
    "(?:ba|z|da)?sh -l?c ",
    "find \\S+ .*-delete",
    "dd (?:if|of)=",
    "mkfs\\.",
    "(?:terraform|tofu|pulumi) destroy",
    "(?:kubectl delete|helm uninstall|docker (?:system|volume) |aws s3 r[mb]) ?",
    "prisma (?:migrate|db) ",
  ].join("|")})`,
);
const FIRST_WORD = /^(?:rm|git|(?:ba|z|da)?sh|find|dd|mkfs\.\w+|terraform|tofu|pulumi|kubectl|helm|docker|aws|prisma)$/;
/** Programs that only mention a command, or have an `rm` of their own. */
const RUNS_NOTHING =
  /^(?:echo|printf|print|:|true|false|set|test|\[|man|info|help|tldr|cheat|cht\.sh|howdoi|explain\w*|which|whereis|whatis|apropos|type|[efz]?grep|rg|ag|ack|pgrep|pkill|history|logger|say|cowsay|notify-send|(?:log|warn|error|debug|die|fail|usage)\w*|gh|glab|hg|svn|jj|dvc|yadm|chezmoi|pass|gopass|mc|gsutil|ipfs|buildah|tirith|dcg|claude|codex|gemini|llm|sgpt|ollama)$/;
const ONLY_JUDGES = /^(?:explain|check|classify|analy[sz]e|search|help|--dry-run)$/;

/** The command that a program which is in no table seems to be given to run, as in `my-wrapper git reset --hard`. */
export function commandHandedOn({ program, args, code }: Invocation, text: string): string[] | undefined {
  const at = args.findIndex(
    (arg, index) => index < 12 && FIRST_WORD.test(arg) && COMMAND.test(args.slice(index, index + 12).join(" ")),
  );
  if (at < 0 || code || launcherOf(program) || RUNS_NOTHING.test(program)) return undefined;
  // A function of the same text is followed, so what it does with its arguments is known.
  const isFunction = [`${program}()`, `${program} ()`, `function ${program}`].some((start) => text.includes(start));
  return isFunction || args.slice(0, at).some((arg) => ONLY_JUDGES.test(arg)) ? undefined : args.slice(at);
}
