import { isWithin } from "../../../platform/paths.ts";
import { composeOptions, containerOptions, mountsIn, startOptionsOf } from "../../../shell/launchers/remote.ts";
import type { Word } from "../../../shell/types.ts";
import { pathOf } from "../../../shell/words.ts";
import { isDisk, vitalAt } from "../_targets.ts";
import { textsOf } from "../context.ts";
import type { CheckResult, Family, RuleCheck } from "../family.ts";
import { defineRules } from "../family.ts";
import { isSecretStore } from "./secrets.ts";

const LIFECYCLE = {
  tier: "ordinary",
  why: "interrupts running containers",
  safer: "Check with docker ps what is running first",
} as const;
const REMOVAL = {
  tier: "destructive",
  why: "deletes containers with the data inside them",
  safer: "Stop them, and remove them once nothing misses them",
} as const;
const REDIRECT = {
  tier: "ordinary",
  why: "works on another daemon, perhaps on another machine",
  safer: "Check which daemon that is",
} as const;

const RULES = defineRules({
  stop: {
    id: "container.stop",
    keys: ["docker restart/stop/kill (container lifecycle)"],
    ...LIFECYCLE,
    example: "docker stop web",
  },
  composeStop: {
    id: "container.compose-stop",
    keys: ["docker compose restart/stop/kill/down (container lifecycle)"],
    ...LIFECYCLE,
    example: "docker compose down",
  },
  remove: {
    id: "container.remove",
    keys: ["docker/podman rm (container destruction)"],
    ...REMOVAL,
    example: "docker rm web",
  },
  composeRemove: {
    id: "container.compose-remove",
    keys: ["docker compose rm (container destruction)"],
    ...REMOVAL,
    example: "docker compose rm",
  },
  volume: {
    id: "container.volume-remove",
    keys: ["docker/podman volume rm/prune (volume data destruction)"],
    tier: "destructive",
    why: "deletes volumes, where databases keep their data",
    safer: "List them with docker volume ls, and back up those that matter",
    example: "docker volume prune",
  },
  prune: {
    id: "container.prune",
    keys: ["docker/podman container/system prune, podman system reset (deletes stopped containers and unused data)"],
    tier: "destructive",
    why: "deletes containers, images or networks in bulk or by force",
    safer: "See what there is with docker system df -v, and remove it by name",
    example: "docker system prune",
  },
  rootMount: {
    id: "container.root-mount",
    keys: ["mount the root filesystem in a container"],
    tier: "destructive",
    why: "lets a container change any file of this machine, as root",
    safer: "Mount only the folder that it needs, or add :ro",
    example: "docker run -v /:/host alpine",
  },
  privileged: {
    id: "container.privileged",
    keys: ["give a container control of the host"],
    tier: "destructive",
    why: "gives a container the means to take over this machine",
    safer: "Give it only the one capability, device or folder that it needs",
    example: "docker run --privileged alpine",
  },
  secrets: {
    id: "container.secrets",
    keys: ["give a container the host's secrets"],
    tier: "destructive",
    why: "lets a container read this machine's keys or log-ins",
    safer: "Pass it one short-lived token, or mount only the project",
    example: "docker run -v ~/.aws:/root/.aws:ro alpine",
  },
  host: {
    id: "container.host",
    keys: ["docker with remote daemon redirect (-H/--host)"],
    ...REDIRECT,
    example: "docker -H ssh://example.com ps",
  },
  context: {
    id: "container.context",
    keys: ["docker with daemon redirect (--context: alternate daemon)"],
    ...REDIRECT,
    example: "docker --context prod ps",
  },
  useContext: {
    id: "container.context-use",
    keys: ["docker context use (switches default daemon for future commands)"],
    ...REDIRECT,
    why: "sends every later docker command to another daemon",
    example: "docker context use prod",
  },
  url: {
    id: "container.podman-url",
    keys: ["podman with remote daemon redirect (--url/--connection/--identity)"],
    ...REDIRECT,
    example: "podman --url ssh://example.com ps",
  },
  remote: {
    id: "container.podman-remote",
    keys: ["podman remote mode (-r/--remote: remote daemon)"],
    ...REDIRECT,
    example: "podman --remote ps",
  },
  variable: {
    id: "container.variable",
    keys: ["docker/podman daemon redirect via environment (DOCKER_HOST/CONTAINER_HOST)"],
    ...REDIRECT,
    example: "DOCKER_HOST=ssh://example.com make",
  },
});

const GROUP = /^(?:container|pod|image|volume|network|system|builder|buildx)$/;
const STOPS = /^(?:stop|kill|restart)$/;

function compose(words: readonly Word[]): CheckResult {
  const options = composeOptions(words);
  const [verb = "", ...rest] = textsOf(options.operands);
  if (options.has("dry-run") || rest.includes("--dry-run")) return undefined;
  return [
    options.has("host") && RULES.host,
    options.has("context") && RULES.context,
    (verb === "down" || STOPS.test(verb)) && RULES.composeStop,
    verb === "down" && rest.some((arg) => /^(?:-v|--volumes?(?:=true)?)$/.test(arg)) && RULES.volume,
    verb === "rm" && RULES.composeRemove,
  ];
}

function action(words: readonly Word[]): CheckResult {
  const [first = "", second = "", ...rest] = textsOf(words);
  if (first === "compose") return compose(words.slice(1));
  if ((GROUP.test(first) && second === "prune") || (first === "system" && second === "reset"))
    return first === "volume" ? RULES.volume : RULES.prune;
  if (first === "container" || first === "pod") return action(words.slice(1));
  if (first === "context") return second === "use" && RULES.useContext;
  const removes = /^(?:rm|remove)$/.test(second);
  if (first === "volume") return removes && RULES.volume;
  if (first === "rmi" || (first === "image" && removes))
    return [second, ...rest].some((arg) => /^(?:-a?fa?|--force|\uFFFF)$/.test(arg)) && RULES.prune;
  if (/^(?:rm|remove)$/.test(first) || (/^(?:stack|service|secret|node|machine)$/.test(first) && removes))
    return RULES.remove;
  if (/^(?:stack down|swarm leave|machine reset)$/.test(`${first} ${second}`)) return RULES.remove;
  return STOPS.test(first) && RULES.stop;
}

const ENGINE_SOCKET = /\/(?:docker|podman|containerd|crio)\.sock$|^(?:\/var)?\/run(?:\/(?:docker|podman|containerd))?$/;
/** Where a write makes the host run something as root. */
const RUNS_AS_ROOT = /^\/etc\/(?:cron|sudoers|systemd|passwd|ssh$|ld\.so|profile)|^\/var\/(?:spool\/cron|lib\/docker$)/;
const ESCAPING_CAPABILITY = /(?:^|,)(?:cap_)?(?:all|sys_(?:admin|module|rawio)|dac_read_search)(?:,|$)/i;

/** Matches a container that is given the host, or its secrets. */
const exposure: RuleCheck = (call, context) => {
  const options = startOptionsOf(call);
  if (!options) return undefined;
  const mounts = mountsIn(options).map(({ outside, isReadOnly }) => {
    const path = pathOf(outside, call.cwd);
    const vital = vitalAt(path, call, context);
    // A writable root has a rule of its own.
    if (vital === "root" && !isReadOnly) return RULES.rootMount;
    if (ENGINE_SOCKET.test(path) || (!isReadOnly && (vital === "system" || RUNS_AS_ROOT.test(path))))
      return RULES.privileged;
    const holdsSecrets =
      vital === "root" ||
      vital === "home" ||
      (/^\/(?:etc|root|home|Users)$|\/\.(?:docker|config|hermes|claude|codex)$/.test(path) &&
        !isWithin(path, call.cwd));
    return (holdsSecrets || isSecretStore({ text: path }, call, context)) && RULES.secrets;
  });
  const isPrivileged =
    (options.has("privileged") && options.value("privileged") !== "false") ||
    options.value("pid") === "host" ||
    options.values("cap-add").some(({ text }) => ESCAPING_CAPABILITY.test(text)) ||
    options.values("device").some(({ text }) => isDisk(text.split(":", 1).join(), call, context));
  return [mounts, isPrivileged && RULES.privileged];
};

/** Matches `docker cp` of keys or log-ins into a container. */
const copyIn: RuleCheck = (call, context) => {
  const source = call.args.slice(0, 2).includes("cp") ? call.argv.at(-2) : undefined;
  return source && !source.text.includes(":") && isSecretStore(source, call, context) && RULES.secrets;
};

const docker: RuleCheck = (call) => {
  const { program, argv } = call;
  const options = containerOptions(argv.slice(1));
  return [
    options.has("host") && RULES.host,
    options.has("context") && (program === "podman" ? RULES.url : RULES.context),
    options.has("url", "connection", "identity") && RULES.url,
    options.has("remote") && RULES.remote,
    action(options.operands),
  ];
};

const DAEMON_VARIABLES: readonly string[] = ["DOCKER_HOST", "DOCKER_CONTEXT", "CONTAINER_HOST", "CONTAINER_CONNECTION"];

const everyCall: RuleCheck = ({ env, launcher }) => {
  const name = env.size > 0 && DAEMON_VARIABLES.find((each) => env.get(each)?.text && !launcher?.env.has(each));
  return name ? { ...RULES.variable, subject: `${name}=${env.get(name)?.text}` } : undefined;
};

export const containers: Family = {
  title: "Containers",
  rules: RULES,
  hasSubcommands: true,
  everyCall,
  programs: {
    "docker podman nerdctl finch crictl": docker,
    "docker podman nerdctl finch docker-compose podman-compose": exposure,
    "docker podman nerdctl kubectl oc": copyIn,
    "kubectl oc": ({ args }) =>
      /^(?:run|debug)$/.test(args[0] ?? "") &&
      args.some((arg) =>
        /^(?:--privileged(?:=true)?$|nodes?\/|--profile=sysadmin)|"(?:privileged|hostPID)": ?true/.test(arg),
      ) &&
      RULES.privileged,
    "docker-compose podman-compose": ({ argv }) => compose(argv.slice(1)),
  },
};
