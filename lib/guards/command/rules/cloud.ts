import { kubectlOptions, optionParser } from "../../../shell/mod.ts";
import { type Check, defineRules, type Family, type Rule } from "../rule.ts";
import { textsOf } from "../scene.ts";

const CHECK_ACCOUNT = "Check the account and the resource's name, and that a backup exists";

const RULES = defineRules({
  kubernetes: {
    id: "cloud.kubernetes",
    keys: ["kubectl delete/drain (removes cluster resources)"],
    tier: "destructive",
    why: "removes workloads or data from a cluster",
    safer: "Check the context, and run it with --dry-run=client first",
    example: "kubectl delete namespace staging",
  },
  helm: {
    id: "cloud.helm",
    keys: ["helm uninstall/rollback (removes a release)"],
    tier: "destructive",
    why: "removes a release's resources from a cluster",
    safer: "Check the context, and run it with --dry-run first",
    example: "helm uninstall shop",
  },
  infrastructure: {
    id: "cloud.infrastructure",
    keys: ["terraform destroy or unreviewed apply"],
    tier: "destructive",
    why: "can destroy infrastructure, or the state that tracks it",
    safer: "Save a plan, review it, and apply that plan",
    example: "terraform destroy",
  },
  resource: {
    id: "cloud.delete",
    keys: ["delete cloud resources"],
    tier: "destructive",
    why: "deletes hosted resources or their data",
    safer: CHECK_ACCOUNT,
    example: "aws s3 rb s3://assets",
  },
  forge: {
    id: "cloud.forge-delete",
    keys: ["delete on GitHub or GitLab"],
    tier: "destructive",
    why: "deletes something that the whole project shares",
    safer: "Archive or close it instead",
    example: "gh repo delete acme/shop",
  },
  backup: {
    id: "cloud.backup-delete",
    keys: ["delete backups or synced files"],
    tier: "destructive",
    why: "deletes backups or remote copies",
    safer: "Run it with --dry-run first",
    example: "restic forget --keep-last 1",
  },
});

const REHEARSAL = /^--?(?:dry-?run(?:=(?:true|client|server))?|what-if|preview-only|generate-cli-skeleton)$/;
/** Options whose value is free text or a name, and so may read like a verb. */
const commonOptions = optionParser(
  `n|name= g|resource-group= message= t|title= b|body= description= query= filter= format= search= label= o|output= profile= region=
   project= zone= endpoint-url= namespace= kube-context= R|r|repo= a|app= s|stack= c|config= C|cwd= X|request|method= H|header= f|field=`,
);

/** A tool whose subcommand, with the options taken out, `pattern` recognises. */
function subcommand(rule: Rule, pattern: RegExp): Check {
  return ({ argv, args }) => {
    const options = commonOptions(argv.slice(1));
    const words = textsOf(options.operands).filter((word) => !/\s/.test(word));
    const deletes =
      pattern.test(`${words.join(" ")} `) ||
      (words[0] === "api" && options.value("method")?.toUpperCase() === "DELETE");
    const prunes =
      words.some((word) => /^(?:r?sync|mirror)$/.test(word)) &&
      args.some((arg) => /^(?:--delete.*|--remove|-d)$/.test(arg));
    return (deletes || prunes) && !words.includes("help") && !args.some((arg) => REHEARSAL.test(arg)) && rule;
  };
}

const kubectl: Check = ({ argv, args }) => {
  const options = kubectlOptions(argv.slice(1));
  const verb = options.operands[0]?.text ?? "";
  const removes =
    /^(?:delete|drain)$/.test(verb) ||
    (verb === "scale" && options.value("replicas") === "0") ||
    (verb === "replace" && options.has("force")) ||
    (verb === "apply" && options.has("prune", "force"));
  return removes && !args.some((arg) => REHEARSAL.test(arg)) && RULES.kubernetes;
};

const terraform: Check = ({ args }) => {
  const words = args.filter((arg) => !arg.startsWith("-") && arg !== "run-all" && arg !== "run").join(" ");
  const isUnreviewed =
    /^apply\b/.test(words) && args.some((arg) => /^--?(?:destroy|auto-approve)(?:=true)?$/.test(arg));
  const destroys = /^(?:destroy|taint|force-unlock|state (?:rm|push)|workspace delete)\b/.test(words);
  return (isUnreviewed || destroys) && !args.includes("-dry-run") && RULES.infrastructure;
};

/** A deleting verb among the first few words, unless a reading one comes before it. */
const DELETING_VERB =
  /^(?:(?!(?:list|ls|show|get|describe|view|create|logs?|read|search|run|exec|cp) )\S+ ){0,5}?(?:[\w-]+:)?(?:delete(?:-[\w-]+)?|destroy|purge|rm|rb) /;

export const cloud: Family = {
  title: "Clusters and clouds",
  rules: RULES,
  hasSubcommands: true,
  programs: {
    "kubectl oc": kubectl,
    helm: subcommand(RULES.helm, /^(?:uninstall|un|delete|del|rollback) /),
    "terraform tofu terragrunt": terraform,
    "pulumi cdk cdktf serverless sls sam vagrant": subcommand(
      RULES.infrastructure,
      /^(?:destroy|down|remove|delete|stack rm|state delete) /,
    ),
    aws: subcommand(
      RULES.resource,
      /^(?:s3 r[mb]|\S+ (?:(?:batch-|admin-|force-)?(?:delete|terminate|deregister|purge)[\w-]*|schedule-key-deletion|close-account)) /,
    ),
    "gcloud gsutil bq az azcopy doctl hcloud eksctl kind minikube k3d argocd flux fly flyctl heroku vercel netlify railway wrangler firebase supabase vault s3cmd mc":
      subcommand(RULES.resource, DELETING_VERB),
    "gh glab": subcommand(RULES.forge, /^(?!alias|extension|config)\S+ (?:deploy-key )?(?:delete(?:-asset)?|remove) /),
    "restic borg rclone velero": subcommand(RULES.backup, /^(?:backup )?(?:forget|prune|delete(?:file)?|purge|sync) /),
  },
};
