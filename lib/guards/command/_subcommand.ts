import { optionParser } from "../../shell/options.ts";
import type { Invocation } from "../../shell/types.ts";
import { textsOf } from "./context.ts";
import type { RuleCheck } from "./family.ts";
import type { Rule } from "./rule.ts";

const DRY_RUN = /^--?(?:dry-?run(?:=(?:true|client|server))?|what-if|preview-only|generate-cli-skeleton)$/;

/** Options whose value is free text or a name, and so may read like a verb. */
const commonOptions = optionParser(
  `n|name= g|resource-group= message= t|title= b|body= description= query= filter= format= search= label= o|output= profile= region=
   project= zone= endpoint-url= namespace= kube-context= R|r|repo= a|app= s|stack= c|config= C|cwd= X|request|method= H|header= f|field=
   color= cli-read-timeout= cli-connect-timeout= ca-bundle= subscription= account= context= kubeconfig= server= endpoints= env=`,
);

export function isDryRun({ args }: Invocation): boolean {
  return args.some((arg) => DRY_RUN.test(arg));
}

/** A tool's subcommands and operands, each followed by a space; empty if it would only explain or rehearse. */
export function subcommandOf(call: Invocation): string {
  const words = textsOf(commonOptions(call.argv.slice(1)).operands).filter((word) => !/\s/.test(word));
  return words.includes("help") || isDryRun(call)
    ? ""
    : words
        .slice(0, 16)
        .map((word) => `${word} `)
        .join("");
}

/** A tool whose subcommand `pattern` recognises. With `option`, only if an argument matches that too. */
export function subcommand(rule: Rule, pattern: RegExp, option?: RegExp): RuleCheck {
  return (call) => pattern.test(subcommandOf(call)) && (!option || call.args.some((arg) => option.test(arg))) && rule;
}

/** Applies all of these. */
export function anyOf(...checks: readonly RuleCheck[]): RuleCheck {
  return (call, context) => checks.map((check) => check(call, context));
}

/** Verbs that delete nothing. The words after one are names, which may be anything. */
const OTHER_VERB =
  "list|ls|show|get|describe|view|create|add|set|put|use|logs?|read|search|run|exec|cp|ssh|start|deploy|update|publish|pub";
const DELETING = String.raw`(?:[\w-]+:)*(?:(?:permanent-|batch-|bulk-)?delete(?:-[\w-]+)?|destroy|purge|terminate|remove|del|rm|rb)`;

/** A deleting verb among the first few words. `groups` matches leading words that only look like another verb. */
export function deletingVerb(groups = ""): RegExp {
  return new RegExp(
    String.raw`^(?!config |plugins? |extension |completion )(?:${groups})?(?:(?!(?:${OTHER_VERB}) )\S+ ){0,5}?${DELETING} `,
  );
}
