import { optionParser } from "../../../shell/options.ts";
import type { Invocation } from "../../../shell/types.ts";
import { written } from "../../../shell/words.ts";
import { credentialShownBy, isInSavedGroup, spaced } from "../_credentials.ts";
import { anyOf, isDryRun } from "../_subcommand.ts";
import { textsOf } from "../context.ts";
import type { Family, RuleCheck } from "../family.ts";
import { defineRules } from "../family.ts";
import type { Rule } from "../rule.ts";
import { gitCall } from "./git.ts";

const RULES = defineRules({
  publish: {
    id: "agent.publish",
    keys: ["agent publishes a package"],
    tier: "personal",
    why: "publishes a package, and a release cannot be taken back",
    safer: "Rehearse it with --dry-run, and leave the release to the user",
    example: "npm publish",
  },
  credential: {
    id: "agent.print-credential",
    keys: ["agent prints a credential"],
    tier: "personal",
    why: "prints a credential, which then stays in the transcript",
    safer: "Hand it straight to the program that needs it, by a pipe or a substitution",
    example: "gh auth token",
  },
  hook: {
    id: "agent.skip-hook",
    keys: ["agent skips or moves a git hook"],
    tier: "personal",
    why: "gets round the checks that git's hooks make",
    safer: "Let the hooks run, and fix what they report",
    example: "git commit --no-verify",
  },
  loosen: {
    id: "agent.loosen-installs",
    keys: ["agent loosens a package manager's settings"],
    tier: "personal",
    why: "changes where packages come from, or switches off a check on them",
    safer: "Keep the settings, and tell the user what they stop",
    example: "npm config set ignore-scripts false",
  },
  unguarded: {
    id: "agent.unguarded-agent",
    keys: ["agent starts another agent without its guards"],
    tier: "personal",
    why: "starts an agent without its approvals, hooks or sandbox",
    safer: "Start it with its usual permissions",
    example: "claude --dangerously-skip-permissions",
  },
});

const TAKES_VALUE =
  /^(?:-[CwFL]|--(?:prefix|workspace|filter|cwd|dir|directory|project|registry|tag|access|otp|location|userconfig|loglevel|manifest-path|config))$/;

/** A tool's subcommands and operands, each followed by a space. */
function wordsOf({ program, args }: Invocation): string {
  const words = args.filter(
    (arg, at) => !/^[-+]|\s/.test(arg) && (program === "go" || !TAKES_VALUE.test(args[at - 1] ?? "")),
  );
  return spaced({ args: words }).slice(1);
}

/** A registry on this machine, where tests publish. */
const LOCAL_REGISTRY =
  / --(?:registry|repository-url|publish-url|host|source)[ =]https?:\/\/(?:localhost|127\.0\.0\.1)[:/ ]/;

function publishes(words: RegExp, rehearsal?: RegExp): RuleCheck {
  return (call) =>
    words.test(wordsOf(call)) &&
    !isDryRun(call) &&
    !/^(?:true|1)$/.test(call.env.get("npm_config_dry_run")?.text ?? "") &&
    !rehearsal?.test(spaced(call)) &&
    !LOCAL_REGISTRY.test(spaced(call)) &&
    RULES.publish;
}

function given(rule: Rule, options: RegExp): RuleCheck {
  return (call) => options.test(spaced({ args: call.args.filter((arg) => !/\s/.test(arg)) })) && rule;
}

/** Settings of package managers, in lower case and without `-` or `_`, each with a value that loosens it. */
const LOOSER = new RegExp(
  `^(?:\\S*[.:])?(?:${[
    "(?:ignorescripts|strictssl|enablestrictssl|sslverify|verifystoreintegrity|strictdepbuilds|blockexoticsubdeps|enablehardenedmode|audit|requirehashes|securehttp|cert) (?:false|0|no|off)",
    "(?:enablescripts|dangerouslyallowall(?:builds|scripts)|unsafeperm|breaksystempackages|disabletls|disablechecksumvalidation) (?:true|1|yes|on)",
    "(?:min(?:imum)?releaseage|npmminimalagegate|sslverifymode) 0[a-z]?",
    "(?:checksumbehavior|trustpolicy|gosumdb) (?:ignore|update|off)",
    "(?:registry|npmregistryserver|indexurl|extraindexurl|goproxy) (?!https://(?:registry\\.(?:npmjs\\.org|yarnpkg\\.com)|pypi\\.org|proxy\\.golang\\.org)[/, ])\\S+",
    "(?:trustedhost|unsafehttpwhitelist|minimumreleaseageexclude|npmpreapprovedpackages|goinsecure|gonosumdb|gonosumcheck) \\S+",
  ].join("|")}) `,
);
/** Settings that protect by being there. */
const PROTECTIVE = /^(?:ignorescripts|min(?:imum)?releaseage|npmminimalagegate|before|trustpolicy|\w+\.requirehashes) /;

/** `config set NAME VALUE` and `config delete NAME`, in each manager's spelling. */
const configures: RuleCheck = (call) => {
  const [, verb = "", rest = ""] =
    /^(?:(?:pip )?(?:config|c) (?:(set|delete|rm|unset) )?|(?:set|env) )(.*)/.exec(wordsOf(call)) ?? [];
  const settings = [...rest.matchAll(/([^ =]+)(?:[ =](\S*))?/g)].map(([, name = "", value = ""]) =>
    `${name.replace(/[-_]/g, "")} ${value} `.toLowerCase(),
  );
  if (/^(?:get|list) /.test(rest) || (call.program === "go" && !call.args.includes("-w"))) return undefined;
  const isRemoval = verb !== "" && verb !== "set";
  return settings.some((setting) => (isRemoval ? PROTECTIVE : LOOSER).test(setting)) && RULES.loosen;
};

/** Options that switch off, for one install, a protection that the settings give. */
const overrides = given(
  RULES.loosen,
  / --(?:config\.)?(?:no-(?:ignore-scripts|strict-ssl)|(?:ignore-scripts|strict-ssl)=false|min(?:imum)?-?release-?age[= ]0|dangerously-?allow-?all-?(?:builds|scripts)(?:=true)?) |^ (?:approve-builds|pm trust) (?:\S+ )*--all /i,
);

/** The same through variables, as in `npm_config_ignore_scripts=false npm ci`. A registry for one run is usual. */
const overridesByVariable: RuleCheck = ({ env }) =>
  [...env].some(([name, { text }]) => {
    const setting = /^(?:p?npm_config|yarn)_(?!.*(?:registry|audit))(\w+)/i.exec(name)?.[1];
    return setting && LOOSER.test(`${setting.replaceAll("_", "")} ${text} `.toLowerCase());
  }) && RULES.loosen;

/** The options of git's hooked commands. Only to `commit` and `am` does `-n` mean `--no-verify`. */
const hookOptions = optionParser(
  "no-verify verify n dry-run m|message= F|file= C|c|reuse-message= t|template= author= date= trailer= S? u? o|push-option? X= strategy=",
);
const configOptions = optionParser("f|file= type= default= get get-all get-regexp l|list unset unset-all");
const HOOKS_PATH = /^core\.hookspath(?:=|$)/i;
const HOOKED = /^(?:commit|push|merge|pull|rebase|am|cherry-pick|revert)$/;
/** The variables that switch off husky, lefthook, pre-commit and their kin, or give git another folder of hooks. */
const SKIPS_HOOKS =
  /^(?:(?:HUSKY|LEFTHOOK)=(?:0|false)$|(?:SKIP|LEFTHOOK_EXCLUDE)=.|(?:HUSKY_SKIP_HOOKS|SKIP_SIMPLE_GIT_HOOKS|OVERCOMMIT_DISABLE)=(?:1|true)|GIT_CONFIG_(?:KEY_\d+|PARAMETERS)=.*core\.hookspath)/i;

const git: RuleCheck = (call, { analysis }) => {
  const { name, words } = gitCall(call);
  if (name === "config") {
    const options = configOptions(words);
    const operands = textsOf(options.operands);
    const at = operands.findIndex((operand) => HOOKS_PATH.test(operand));
    const isRead = options.has("get", "get-all", "get-regexp", "list") || operands[0] === "get";
    const isChange = options.has("unset", "unset-all") || operands[0] === "unset" || at < operands.length - 1;
    return at >= 0 && isChange && !isRead && RULES.hook;
  }
  if (!HOOKED.test(name)) return undefined;
  const options = hookOptions(words);
  if (options.has("dry-run") || (name === "push" && options.has("n"))) return undefined;
  const exports = analysis.invocations.slice(0, 1000).filter(({ program }) => program === "export");
  const variables = [call, ...exports].flatMap(({ env }) => [...env].map(([key, { text }]) => `${key}=${text}`));
  return (
    (options.has("no-verify") ||
      (options.has("n") && /^(?:commit|am)$/.test(name)) ||
      call.args
        .slice(0, call.args.length - words.length)
        .some((arg) => HOOKS_PATH.test(arg.replace(/^--config-env=/, ""))) ||
      variables.some((variable) => SKIPS_HOOKS.test(variable))) &&
    RULES.hook
  );
};

const unguarded = (options: RegExp): RuleCheck => given(RULES.unguarded, options);
const publish = publishes(/^publish /);

const PROGRAMS: Readonly<Record<string, RuleCheck>> = {
  "npm pnpm yarn bun": anyOf(
    publishes(/^(?:workspace \S+ |workspaces foreach |recursive )?(?:npm )?publish /),
    configures,
    overrides,
    overridesByVariable,
  ),
  "uv poetry pdm hatch flit rye maturin deno jsr lerna changeset vsce ovsx wasm-pack": publish,
  cargo: publishes(/^(?:workspaces |ws )?publish /, / -n /),
  twine: publishes(/^upload /),
  "python python3": publishes(/^(?:twine upload|(?:flit|hatch|poetry) publish|setup\.py (?:\S+ )*upload) /),
  "gem nuget helm choco": publishes(/^push /),
  dotnet: publishes(/^nuget push /),
  pod: publishes(/^(?:trunk|repo) push /),
  "dart flutter": publishes(/^pub publish /, / -n /),
  mix: publishes(/^hex\.publish /),
  "cabal stack anaconda luarocks conan": publishes(/^upload /),
  "mvn mvnw": publishes(/(?:^| )(?:deploy(?::\S+)?|release:perform) /),
  "gradle gradlew sbt": publishes(/(?:^|[ :])publish(?!\w*Local )(?:[A-Z]\w*)? /, / -m /),
  "semantic-release release-it np": publishes(
    /^(?:$|publish |major |minor |patch |\d)/,
    / (?:-[dhv]|--preview|--noop) /,
  ),
  "python python3 pip pip3 poetry pdm bundle composer conda mamba go": configures,
  "git hub": git,
  "pre-commit prek lefthook husky": (call) => wordsOf(call).startsWith("uninstall ") && RULES.hook,
  "claude claude-code": unguarded(
    / (?:--(?:allow-)?dangerously-skip-permissions|--permission-mode[ =]bypassPermissions|--bare) /,
  ),
  codex: unguarded(
    / (?:--yolo|--dangerously-\S+|(?:-s|--sandbox)[ =]?danger-full-access|(?:-a|--ask-for-approval)[ =]never|\S*sandbox_mode="?danger-full-access"?|\S*approval_policy="?never"?|--disable[ =]\w*hooks|\S*features\.\w*hooks=false) /,
  ),
  "gemini gemini-cli qwen qwen-code": unguarded(/ (?:-y|--yolo|--approval-mode[ =]yolo) /),
  copilot: unguarded(/ (?:--yolo|--allow-all(?:-tools|-paths|-urls)?) /),
  "cursor-agent": unguarded(/ (?:-f|--force|--yolo|--sandbox[ =]disabled) /),
  "agent amp crush kimi cline opencode droid q kiro-cli aider": unguarded(
    / (?:--yolo|--dangerously-\S+|--skip-permissions-unsafe|--trust-all-tools|--yes-always) /,
  ),
  hermes: (call, context) => call.args[0] !== "guard" && unguarded(/ --yolo /)(call, context),
};

/** Settings on the command line that switch off Claude Code's hooks or its questions. */
const claudeSettings: RuleCheck = ({ args }) =>
  args.some((arg) => /^(?:--settings=)?\{.*(?:"disableAllHooks":\s*true|"bypassPermissions")/s.test(arg)) &&
  RULES.unguarded;

const showsCredential: RuleCheck = (call, { host, analysis, text }) => {
  const source = credentialShownBy(call, host.env);
  return (
    source && !isInSavedGroup(call, analysis.invocations, text) && { ...RULES.credential, subject: written(source) }
  );
};

function fromAgent(check: RuleCheck): RuleCheck {
  return (call, context) => context.host.isAgent && check(call, context);
}

/** Commands that are a person's to type. They ask only when they come through an agent's hook. */
export const agents: Family = {
  title: "Only from an agent",
  rules: RULES,
  hasSubcommands: true,
  everyCall: fromAgent(showsCredential),
  programs: Object.fromEntries(
    Object.entries({ ...PROGRAMS, claude: claudeSettings }).map(([names, check]) => [names, fromAgent(check)]),
  ),
};
