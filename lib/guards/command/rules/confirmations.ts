import type { Invocation } from "../../../shell/types.ts";
import { subcommandOf } from "../_subcommand.ts";
import type { Family, RuleCheck } from "../family.ts";
import { defineRules } from "../family.ts";

const RULES = defineRules({
  piped: {
    id: "confirm.piped",
    keys: ["answer a tool's own warning through a pipe"],
    tier: "destructive",
    why: "says yes, unread, to a question that the tool asks before it loses data",
    safer: "Run it without the answer, and let a person read the question",
    example: "echo yes | terraform apply",
  },
});

/** Whether a call's input agrees to whatever it asks. */
function isAnswered({ stdin }: Invocation): boolean {
  return (
    /^\s*y(?:es)?\s*$/im.test(stdin?.text?.slice(0, 200) ?? "") ||
    (stdin?.feeds.some(({ program, args }) => program === "yes" && !/^no?$/i.test(args[0] ?? "")) ?? false)
  );
}

/** A tool that asks before the subcommands that `pattern` recognises. */
function asksBefore(pattern: RegExp): RuleCheck {
  return (call) => isAnswered(call) && pattern.test(subcommandOf(call)) && RULES.piped;
}

/** Matches a yes to ssh-keygen's only question, which is whether to overwrite a key. */
const keygen: RuleCheck = (call, { host }) => {
  const file = call.args.includes("-f") ? call.args[call.args.indexOf("-f") + 1] : `${host.home.user}/.ssh/`;
  return isAnswered(call) && file?.includes(".ssh/") && RULES.piped;
};

/** Tools whose question is all that stands before a loss. What asks anyway, such as `terraform destroy`, is not here. */
export const confirmations: Family = {
  title: "Confirmations piped in",
  rules: RULES,
  hasSubcommands: true,
  programs: {
    "terraform tofu terragrunt": asksBefore(/^(?:\S+ ){0,2}(?:apply|state replace-provider) /),
    "pulumi cdk cdktf sam": asksBefore(/^(?:up|update|deploy|cancel) /),
    "prisma drizzle-kit supabase atlas payload": asksBefore(/^(?:migrate dev|(?:db |config )?push|schema apply) /),
    "php artisan": asksBefore(/^(?:artisan )?(?:migrate(?::rollback)?|db:seed|key:generate) /),
    "python python3 manage.py django-admin": asksBefore(/(?:^|manage\.py )(?:remove_stale_contenttypes|reset_schema) /),
    "fsck e2fsck fsck.ext2 fsck.ext3 fsck.ext4 mdadm pvcreate": (call) =>
      isAnswered(call) && !call.args.includes("-n") && RULES.piped,
    "ssh-keygen": keygen,
  },
};
