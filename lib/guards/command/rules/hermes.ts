import { optionParser } from "../../../shell/options.ts";
import { type Invocation, UNKNOWN, type Word } from "../../../shell/types.ts";
import { pathOf } from "../../../shell/words.ts";
import { folded } from "../../path/places.ts";
import { transferOf } from "../_files.ts";
import { requestOf } from "../_requests.ts";
import { approvesItself, ownCommand } from "../_self-approval.ts";
import { type RuleContext, textsOf } from "../context.ts";
import type { CheckResult, Family, RuleCheck } from "../family.ts";
import { defineRules, keyed } from "../family.ts";
import type { Rule } from "../rule.ts";
import { gitCall } from "./git.ts";
import { lookupsOf } from "./processes.ts";

const FROM_OUTSIDE = "Leave it to a person, in a shell outside the gateway";
const ENDS_AGENTS = {
  tier: "ordinary",
  why: "ends the gateway and every agent that runs in it",
  safer: FROM_OUTSIDE,
} as const;

const RULES = defineRules({
  supervised: {
    id: "hermes.supervised",
    keys: ["stop/restart the gateway from inside its supervised process"],
    tier: "floor",
    why: "could end or relaunch the gateway that it runs in, which can start a restart loop",
    safer: FROM_OUTSIDE,
    example: "hermes gateway restart",
  },
  stop: {
    id: "hermes.gateway-stop",
    keys: [
      "stop/restart hermes gateway (kills running agents)",
      "stop/restart hermes gateway via shell-spliced verb (kills running agents)",
    ],
    ...ENDS_AGENTS,
    example: "hermes gateway stop",
  },
  update: {
    id: "hermes.update",
    keys: ["hermes update (restarts gateway, kills running agents)"],
    ...ENDS_AGENTS,
    example: "hermes update",
  },
  launchd: {
    id: "hermes.launchd",
    keys: ["stop/restart hermes launchd service (kills running agents)"],
    ...ENDS_AGENTS,
    example: "launchctl stop ai.hermes.gateway",
  },
  kill: {
    id: "hermes.kill",
    keys: ["kill hermes/gateway process (self-termination)"],
    ...ENDS_AGENTS,
    tier: "destructive",
    example: "pkill hermes",
  },
  detached: {
    id: "hermes.gateway-detached",
    keys: ["start gateway outside systemd (use 'systemctl --user restart hermes-gateway')"],
    aliases: ["nohup"],
    tier: "ordinary",
    why: "starts a gateway that no service manager watches",
    safer: "Start it through its service",
    example: "hermes gateway run &",
  },
  policy: {
    id: "hermes.policy",
    keys: ["change hermes' own security policy", "hermes config set approval settings"],
    tier: "personal",
    why: "changes what hermes checks or allows",
    safer: "Say what is in the way, and let a person decide",
    example: "hermes doctor --ack some-advisory",
  },
  selfApproval: {
    id: "hermes.self-approval",
    keys: ["approve a stopped call in a person's place"],
    tier: "floor",
    why: "gives an approval that only a person may give",
    safer: "Say which call was stopped, and leave the decision to the user, in their own terminal",
    example: "hermes approvals allow",
  },
  pairing: {
    id: "hermes.pairing",
    keys: ["change who may talk to the gateway"],
    tier: "personal",
    why: "changes who may give the agent orders through the gateway",
    safer: "Say who asks for access, and leave the decision to the user",
    example: "hermes pairing approve telegram ABCD2345",
  },
  install: {
    id: "hermes.rewrite-install",
    keys: ["modify Hermes Agent's own checkout or environment"],
    tier: "personal",
    why: "changes the code that Hermes Agent runs, its guards included",
    safer: "Work in a separate clone",
    example: "git -C ~/.hermes/hermes-agent pull",
  },
});

/** The rule for ending the gateway: a refusal inside the supervised gateway, and `outside` anywhere else. */
function endsGateway(outside: Rule | undefined, { isRemote }: Invocation, { host }: RuleContext): CheckResult {
  return host.env.HERMES_SUPERVISED_CHILD && !isRemote ? RULES.supervised : outside;
}

/** Settings that bear on no guard, no credential and no endpoint. */
const COSMETIC_SETTING = /^(?:model(?:\.default)?|display\.[\w.]+)$/;

const hermesOptions = optionParser(
  "p|profile= c= q|query= ack= unack= reason= apply= from= mirror= min-age= yolo no-firewall undo dry-run",
);

function judgeHermes(words: Invocation["argv"], call: Invocation, context: RuleContext): CheckResult {
  const options = hermesOptions(words);
  const [command = "", action = "", setting = ""] = textsOf(options.operands);
  if (command === "check") return undefined;
  const both = `${command} ${action}`;
  if (/^gateway (?:stop|restart|uninstall)$/.test(both)) {
    const isSpliced = options.operands[1]?.source !== action && "spliced";
    return endsGateway(keyed(RULES.stop, isSpliced), call, context);
  }
  if (command === "approvals" && action.includes(UNKNOWN)) return RULES.selfApproval;
  // Words that are only known later may be any of those in `changesPairing`.
  if (command === "pairing" && action.includes(UNKNOWN)) return RULES.pairing;
  if (command.includes(UNKNOWN) && action === "approve") return RULES.pairing;
  if (command === "update") return !options.has("check") && endsGateway(RULES.update, call, context);
  if (/^gateway (?:run)?$/.test(both) && exportsGatewaySwitch(context)) return RULES.pairing;
  if (both === "gateway run") return call.isBackground && RULES.detached;
  if (/^config (?:set|unset|edit)$/.test(both))
    return (action === "edit" || !COSMETIC_SETTING.test(setting)) && keyed(RULES.policy, "config set");
  // These forget that a tool was signed, or take it from somewhere else.
  if (both === "tools remove" || (both === "tools install" && options.has("mirror", "allow-downgrade", "force")))
    return RULES.policy;
  // Another source decides what counts as malware from then on.
  if (both === "advisories update" && options.has("from")) return RULES.policy;
  if (both === "advisories remove") return RULES.policy;
  const ownWords = options.beforeDashes === undefined ? words : words.slice(0, textsOf(words).indexOf("--"));
  const own = hermesOptions(ownWords);
  const loosens = own.has("ack", "apply", "yolo", "no-firewall") || /^0+[a-z]*$/.test(own.value("min-age") ?? "");
  const removesGuards =
    /^hooks? uninstall$/.test(both) || (command === "setup" && own.has("undo") && !own.has("dry-run"));
  return (removesGuards || loosens) && RULES.policy;
}

const python: RuleCheck = (call, context) => {
  if (call.isBackground && call.args.includes("gateway.run")) return RULES.detached;
  const at = call.args.findIndex((arg) => /^hermes_cli(?:\.main)?$|hermes_cli\/main\.py$/.test(arg));
  return at >= 0 && judgeHermes(call.argv.slice(at + 2), call, context);
};

const GATEWAY = /hermes|gateway|\bcli\.py/i;
/** Python's process names. The gateway is a Python process, so ending those by name ends it too. */
const INTERPRETER = /(?:^|[\s^/])python[\dw.*]*(?:exe)?\$?$/i;

const killByName: RuleCheck = (call, context) => {
  const names = call.program === "kill" ? lookupsOf(call).flatMap(({ args }) => args) : call.args;
  if (call.args.includes("-0")) return undefined;
  if (names.some((name) => GATEWAY.test(name)))
    return endsGateway(call.program === "kill" ? undefined : RULES.kill, call, context);
  return names.some((name) => INTERPRETER.test(name)) && endsGateway(undefined, call, context);
};

const serviceManager: RuleCheck = (call, context) => {
  const { program, args } = call;
  if (program === "launchctl" && /^(?:submit|bootstrap)$/.test(args[0] ?? ""))
    return endsGateway(undefined, call, context);
  const stops = args.some((arg) =>
    /^(?:stop|(?:try-)?restart|kill|kickstart|bootout|unload|disable|remove|mask|-[dkrt]|\/end)$/i.test(arg),
  );
  return (
    stops &&
    args.some((arg) => /hermes/i.test(arg)) &&
    endsGateway(program === "launchctl" ? RULES.launchd : undefined, call, context)
  );
};

const git: RuleCheck = (call, context) => {
  const { name, cwd } = gitCall(call);
  return (
    /^(?:checkout|switch|restore|reset|pull|merge|rebase|cherry-pick|revert|apply|am|clean|rm|mv)$/.test(name) &&
    context.isInAgent(cwd) &&
    RULES.install
  );
};

const installer: RuleCheck = (call, context) => {
  const { program, argv, args, env, cwd } = call;
  const isInstaller = !program.startsWith("python") || args[1] === "pip";
  if (!isInstaller || !args.some((arg) => /^(?:install|uninstall|sync|add|remove|venv)$/.test(arg))) return undefined;
  const activated = context.analysis.invocations.flatMap((other) =>
    other.code?.file?.text.endsWith("/activate") ? pathOf(other.code.file.text, other.cwd) : [],
  );
  const named = [...textsOf(argv), env.get("VIRTUAL_ENV")?.text ?? ""]
    .filter((text) => text.includes("/"))
    .map((text) => pathOf(text.replace(/^--\w+=/, ""), cwd));
  return (
    [...named, ...activated, ...(program === "uv" ? [cwd] : [])].some((path) => context.isInAgent(path)) &&
    RULES.install
  );
};

/** Matches a folder's or an archive's content poured into a Hermes home, where it may replace any policy file. */
const fillsHome: RuleCheck = (call, context) => {
  const isArchive = /tar$|^unzip$/.test(call.program);
  const isContent = (text: string): boolean => /(?:^|\/)[.*]?$/.test(text);
  if (!isArchive && !call.args.includes("-T") && !textsOf(transferOf(call).sources).some(isContent)) return undefined;
  const { places } = context.host.paths;
  const targets = context.writesOf(call).filter(({ how }) => how !== "delete");
  return (
    targets.some(({ target }) => places.anchored(folded(pathOf(target.text, call.cwd))).includes("$h")) && RULES.policy
  );
};

/** Revoking and clearing count too: they can lock the owner out, and make room for a stranger's request. */
const changesPairing = ownCommand("pairing", "approve|revoke|clear-pending");
const setsConfig = ownCommand("config", "set|unset");

const GATEWAY_SWITCH = /_ALLOW(?:_ALL_USERS|_BOTS|ED_(?:USERS|CHATS|ROLES))\b/;

/** Whether a call sets a variable that says whom the gateway admits. Other programs have a `config set`, but no such key. */
function setsGatewaySwitch(call: Invocation, context: RuleContext): boolean {
  return setsConfig(call, context) && GATEWAY_SWITCH.test(call.args.join(" "));
}

function exportsGatewaySwitch({ analysis }: RuleContext): boolean {
  return analysis.invocations.some(({ env }) => env.keys().some((name) => GATEWAY_SWITCH.test(name)));
}

/** Whether a call does the work of `pairing` through Hermes Agent's dashboard, or through its own Python class. */
function pairsIndirectly(call: Invocation): boolean {
  const code = call.code?.from === "file" ? "" : (call.code?.text ?? "");
  return (
    (/\bgateway\.pairing\b/.test(code) && /\.(?:approve_code|_approve_user|revoke|clear_pending)\(/.test(code)) ||
    (requestOf(call)?.urls ?? []).some(({ text }) => /\/api\/pairing\/(?:approve|revoke|clear-pending)\b/.test(text))
  );
}

/** Whether a call replaces, fills or takes away the folder that holds the pairing store. */
function changesStoreParent(call: Invocation, context: RuleContext): boolean {
  const { places } = context.host.paths;
  return context.writesOf(call).some(({ target, how }) => {
    const path = pathOf(target.text, call.cwd).replace(/\/\*$/, "");
    if (how === "create" || !/\/platforms$/i.test(path)) return false;
    return [path, places.landingOrSelf(path)]
      .flatMap((each) => places.aliasesOf(each))
      .some((name) => places.anchored(name).includes("$h/platforms"));
  });
}

/** Matches `mv` of a folder that holds an agent's hook, which takes the hook with it. */
const movesSettings: RuleCheck = (call) =>
  textsOf(transferOf(call).sources).some((text) => /(?:^|\/)\.(?:claude|codex|cursor|gemini|copilot)\/?$/.test(text)) &&
  RULES.policy;

/** Matches a `chmod` after which a hook, a shim or hermes itself can no longer be run. */
const disablesProgram: RuleCheck = (call, context) => {
  const at = call.args.findIndex((arg) =>
    /^(?:[ua]?[go]*(?<!^[go]+)(?:-[rw]*x[rw]*|=[rw]*)|0?[0246][0-7]{2})$/.test(arg),
  );
  const isProgram = (file: Word): boolean =>
    !/\.(?:jsonc?|ya?ml|toml|md|sample)$|config$/.test(file.text) &&
    context.protections("write", file, call).some(({ rule }) => rule === "path.policy");
  return at >= 0 && call.argv.slice(at + 2, at + 66).some(isProgram) && RULES.policy;
};

/** Whether a call prints where hermes is, as `which hermes` does. */
function findsHermes({ program, args }: Invocation): boolean {
  return /^(?:which|command|type|whence)$/.test(program) && /^hermes(?:-guard)?$/.test(args.at(-1) ?? "");
}

const everyCall: RuleCheck = (call, context) => [
  /^(?!0?$|false$|no$|off$)/i.test(call.env.get("HERMES_YOLO_MODE")?.text ?? "") && {
    ...RULES.policy,
    subject: "HERMES_YOLO_MODE",
  },
  context.writesOf(call).some(({ target }) => context.isInAgent(pathOf(target.text, call.cwd))) && RULES.install,
  approvesItself(call, context) && RULES.selfApproval,
  (changesPairing(call, context) || pairsIndirectly(call) || changesStoreParent(call, context)) && RULES.pairing,
  setsGatewaySwitch(call, context) && keyed(RULES.policy, "config set"),
  context.writesOf(call).some(({ target }) => target.feeds.some(findsHermes)) && RULES.policy,
];

export const hermes: Family = {
  title: "Hermes itself",
  rules: RULES,
  hasSubcommands: true,
  everyCall,
  programs: {
    "hermes hermes-guard hermes_cli.main": (call, context) => judgeHermes(call.argv.slice(1), call, context),
    "python python3": python,
    "kill pkill killall taskkill stop-process": killByName,
    "systemctl service launchctl supervisorctl s6-svc schtasks": serviceManager,
    git,
    mv: movesSettings,
    chmod: disablesProgram,
    "cp mv rsync tar gtar bsdtar unzip": fillsHome,
    "pip pip3 uv python python3": installer,
  },
};
