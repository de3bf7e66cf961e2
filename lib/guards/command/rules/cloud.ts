import { kubectlOptions } from "../../../shell/launchers/remote.ts";
import { requestOf } from "../_requests.ts";
import { anyOf, deletingVerb, isDryRun, subcommand, subcommandOf } from "../_subcommand.ts";
import type { Family, RuleCheck } from "../family.ts";
import { defineRules } from "../family.ts";
import type { Rule } from "../rule.ts";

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
  disable: {
    id: "cloud.disable",
    keys: ["stop or disable cloud resources"],
    tier: "ordinary",
    why: "takes a hosted resource or a safeguard out of service",
    safer: "Check the account, and what depends on the resource",
    example: "aws ec2 stop-instances --instance-ids i-1",
  },
  access: {
    id: "cloud.access",
    keys: ["revoke or publish access to cloud resources"],
    tier: "ordinary",
    why: "takes access away from whatever relies on it, or gives it to everyone",
    safer: "Save the current policy first",
    example: "aws iam detach-role-policy --role-name api --policy-arn arn",
  },
  machine: {
    id: "cloud.machine-delete",
    keys: ["delete a virtual machine"],
    tier: "destructive",
    why: "deletes a virtual machine or its disks, or cuts its power",
    safer: "Shut it down, and delete it once nothing misses it",
    example: "virsh undefine build",
  },
  request: {
    id: "cloud.delete-request",
    keys: ["HTTP DELETE to a service's API"],
    tier: "destructive",
    why: "asks a service to delete something",
    safer: "Fetch the same address first, to see what it names",
    example: "curl -X DELETE localhost:9200/orders",
  },
  forge: {
    id: "cloud.forge-delete",
    keys: ["delete on GitHub or GitLab"],
    tier: "destructive",
    why: "deletes or exposes something that the whole project shares",
    safer: "Check its name, and who relies on it",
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

const kubectl: RuleCheck = (call) => {
  const options = kubectlOptions(call.argv.slice(1));
  const verb = options.operands[0]?.text ?? "";
  const removes =
    /^(?:delete|drain|cordon)$/.test(verb) ||
    (verb === "taint" && call.args.some((arg) => arg.endsWith(":NoExecute"))) ||
    (verb === "scale" && options.value("replicas") === "0") ||
    (verb === "replace" && options.has("force")) ||
    (verb === "apply" && options.has("prune", "force"));
  return removes && !isDryRun(call) && RULES.kubernetes;
};

const terraform: RuleCheck = ({ args }) => {
  const isOperand = (arg: string, at: number): boolean =>
    !/^-|^run(?:-all)?$/.test(arg) && !/^--(?:terragrunt-)?(?:working-dir|config|log-level)$/.test(args[at - 1] ?? "");
  const words = args.filter(isOperand).join(" ");
  const isUnreviewed =
    /^apply\b/.test(words) && args.some((arg) => /^--?(?:destroy|auto-approve)(?:=true)?$/.test(arg));
  const destroys = /^(?:destroy|taint|force-unlock|state (?:rm|push)|workspace delete)\b/.test(words);
  return (isUnreviewed || destroys) && !args.includes("-dry-run") && RULES.infrastructure;
};

/** Matches a DELETE through a tool's own API command, such as `gh api`. */
function apiDelete(rule: Rule): RuleCheck {
  return (call) =>
    /^(?:api|rest) /.test(subcommandOf(call)) &&
    /(?:^| )(?:-[Xm]|--method|--request)[ =]?delete(?: |$)/i.test(call.args.join(" ")) &&
    rule;
}

const prunes = subcommand(
  RULES.resource,
  /^(?:\S+ ){0,2}(?:r?sync|mirror) /,
  /^(?:--delete.*|--remove|-[a-z]{0,3}d[a-z]{0,3})$/,
);
const hosted = (groups?: string): RuleCheck =>
  anyOf(subcommand(RULES.resource, deletingVerb(groups)), prunes, apiDelete(RULES.resource));

const aws = anyOf(
  subcommand(
    RULES.resource,
    /^(?:s3 r[mb]|\S+ (?:(?:batch-|admin-|force-)?(?:delete|terminate|deregister|purge)[\w-]*|schedule-key-deletion|close-account|release-address|leave-organization|remove-account-from-organization)) /,
  ),
  subcommand(RULES.resource, /^route53 change-/, /\bAction\W{1,5}DELETE\b/),
  subcommand(RULES.resource, /^s3 mv s3:/, /^--recursive$/),
  subcommand(RULES.disable, /^\S+ (?:(?:stop|reboot)-(?:db-)?(?:instances?|cluster)|stop-logging|disable-key) /),
  subcommand(RULES.access, /^(?:iam (?:detach|remove)-|ec2 revoke-security-group-)/),
  subcommand(RULES.access, /^s3api put-bucket-acl /, /^(?:--acl=)?public-read/),
  subcommand(RULES.disable, /^(?:ecs update-service|autoscaling) /, /^(?:--desired-\w+=)?0$/),
  prunes,
);

const DATA_STORE_PORT = /:(?:920\d|7700|8108|8983|6333|5984|8086|8200|8500|2379|6443|15672)(?:\/|$)/;
const PROVIDER =
  /^https:\/\/(?:api\.(?!example\.)[^/]+|[^/]*(?:gitlab|elastic|opensearch)[^/]*|[^/]+\.(?:googleapis|amazonaws|azure)\.com)\//;
const LOCAL = /^(?:\w+:\/\/)?(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/]|$)|^:/;

/** Matches an HTTP deletion at a data store, a provider or a service with credentials. One's own API is everyday. */
const request: RuleCheck = (call) => {
  const { method, urls = [], isAuthenticated } = requestOf(call) ?? {};
  const deletes = (url: string): boolean =>
    method === "DELETE"
      ? DATA_STORE_PORT.test(url) || PROVIDER.test(url) || (isAuthenticated === true && !LOCAL.test(url))
      : /\/_delete_by_query\b/.test(url);
  return urls.some(({ text }) => deletes(text)) && RULES.request;
};

export const cloud: Family = {
  title: "Clusters and clouds",
  rules: RULES,
  hasSubcommands: true,
  programs: {
    "kubectl oc": kubectl,
    "kubeadm talosctl istioctl linkerd flux skaffold tilt kapp k3s microk8s": subcommand(
      RULES.kubernetes,
      /^(?:reset|uninstall|delete|down) /,
    ),
    "helm helmfile": anyOf(
      subcommand(RULES.helm, /^(?:uninstall|un|delete|del|destroy|rollback) /),
      subcommand(RULES.helm, /^upgrade /, /^--force$/),
    ),
    "terraform tofu terragrunt tflocal": terraform,
    "pulumi cdk cdktf serverless sls sam sst vagrant azd": subcommand(
      RULES.infrastructure,
      /^(?:destroy|down|remove|delete|stack rm|state delete) /,
    ),
    pulumi: subcommand(RULES.infrastructure, /^up /, /^(?:-y|--yes)$/),
    ansible: ({ args }) =>
      args.some((arg) => /\bstate=absent\b/.test(arg)) &&
      !args.some((arg) => /^(?:-C|--check)$/.test(arg)) &&
      RULES.resource,
    "aws awslocal": aws,
    gcloud: anyOf(
      hosted("(?:alpha |beta )?(?:run|deploy|logging logs) "),
      subcommand(RULES.disable, /^(?:compute instances (?:stop|reset)|services disable) /),
      subcommand(RULES.access, /^(?:\S+ ){1,3}remove-iam-policy-binding /),
    ),
    az: anyOf(
      hosted("search "),
      subcommand(RULES.disable, /^(?:vm|vmss|aks|webapp) (?:stop|deallocate) /),
      subcommand(RULES.infrastructure, /^deployment \S+ create /, /^(?:--mode=)?complete$/i),
    ),
    [`gsutil bq azcopy s3cmd s5cmd mc doctl hcloud oci openstack linode-cli scw vultr-cli ibmcloud civo eksctl kops kind minikube k3d argocd flux
      fly flyctl heroku vercel netlify railway wrangler firebase supabase modal databricks pscale neonctl turso atlas stripe vault op doppler`]:
      hosted(),
    heroku: subcommand(RULES.resource, /^pg:reset /),
    argocd: subcommand(RULES.kubernetes, /^app sync /, /^--prune$/),
    firebase: subcommand(RULES.disable, /^hosting:disable /),
    railway: subcommand(RULES.disable, /^down /),
    nomad: subcommand(RULES.disable, /^(?:(?:job )?stop|node drain) /),
    vault: subcommand(RULES.resource, /^(?:(?:secrets|auth|audit) disable|(?:lease|token) revoke) /),
    virsh: subcommand(RULES.machine, /^(?:destroy|undefine|(?:vol|pool|snapshot)-(?:delete|wipe)) /),
    "lxc incus multipass colima limactl qm pct vboxmanage": subcommand(
      RULES.machine,
      /^(?:(?:storage |volume ){0,2}delete|destroy|purge|unregistervm) /,
    ),
    "gh glab": anyOf(
      subcommand(
        RULES.forge,
        /^(?!alias|extension|config|search)\S+ (?:deploy-key )?(?:delete(?:-asset)?|remove) |^repo archive /,
      ),
      subcommand(RULES.forge, /^repo edit /, /^--visibility/),
      subcommand(RULES.forge, /^repo sync /, /^--force$/),
      subcommand(RULES.disable, /^workflow disable /),
      apiDelete(RULES.forge),
    ),
    "curl wget http https xh xhs": request,
    "restic borg": subcommand(RULES.backup, /^(?:forget|prune|delete|key remove) /),
    rclone: subcommand(RULES.backup, /^(?:delete(?:file)?|purge|sync|move|cleanup) /),
    "velero kopia tmutil": subcommand(RULES.backup, /^(?:\S+ )?delete\w* /),
  },
};
