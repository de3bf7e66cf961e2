// Follows a credential from the command that prints it to the screen, which for an agent is its transcript.
import type { Env } from "../../platform/env.ts";
import { secretKindOf } from "../../redact/names.ts";
import type { Invocation, Word } from "../../shell/types.ts";
import { written } from "../../shell/words.ts";

/** The arguments, each between spaces, with which a program prints a stored credential or issues one. */
const PRINTERS: Readonly<Record<string, RegExp>> = {
  gh: /^ auth (?:token |status .*(?<= )(?:-t|--show-token) |git-credential get )|^ config get .*oauth_token /,
  glab: /^ auth status .*(?<= )(?:-t|--show-token) |^ config get token /,
  git: / credential(?: fill|-\w+ get) /,
  gcloud: / auth (?:application-default )?print-(?:access|identity|refresh)-token | secrets versions access /,
  aws: / (?:configure (?:export-credentials|get \S*(?:secret_access_key|session_token))|ecr(?:-public)? get-login(?:-password)?|\S+ get-authorization-token|sts (?:get-(?:session|federation)-token|assume-role\S*)|secretsmanager (?:batch-)?get-secret-value|eks get-token|iam create-access-key|rds generate-db-auth-token|ssm get-param.* --with-decryption) /,
  az: /^ (?:account get-access-token|keyvault secret show|storage account (?:keys list|show-connection-string)|acr credential show|ad sp create-for-rbac) /,
  kubectl:
    / config view .*--(?:raw|flatten) | create token |^(?=.* get secrets?[ /])(?=.* (?:-o|--output)[ =]?(?:ya?ml|json |go-template|jsonpath\S*\.data))/,
  oc: /^ whoami (?:-t|--show-token) /,
  security: /^ find-\w+-password .*(?<= )-[a-z]?[wg] /,
  "secret-tool": /^ (?:lookup|search) /,
  keyring: /^ get /,
  op: /^ (?:read |item get .*--reveal )(?!.*(?<= )(?:-o|--out-file) )/,
  bw: /^ (?:get (?:password|item|totp|notes)|list items|unlock) /,
  pass: /^ show (?!.*(?:-c|--clip) )\S/,
  gopass: /^ show (?!.*(?:-c|--clip) )\S/,
  vault: /^ (?:kv get|read secret\/\S+|print token|token create) /,
  doppler: /^ (?:secrets (?:$|get |download .*--no-file )|configure get token )/,
  heroku: /^ (?:auth:token |config:get \S*(?:KEY|TOKEN|SECRET|PASSWORD) )/,
  fly: /^ (?:auth token|tokens create) /,
  flyctl: /^ (?:auth token|tokens create) /,
  npm: /^ (?:token create|(?:config )?get \S*_(?:authToken|auth|password)) /,
  pnpm: /^ (?:config )?get \S*_(?:authToken|auth|password) /,
  yarn: /^ config get \S*(?:npmAuthToken|_authToken) /,
  wrangler: /^ auth token /,
  hf: /^ auth token /,
  gpg: /^(?!.* (?:-o|--output) ).* --export-secret-(?:sub)?keys? /,
};

/** Filters whose output still holds a credential that they are given. */
const PASSES_ON = /^(?:cat|tee|head|tail|tr|sort|uniq|less|more|base64|xxd|jq|yq|[ef]?grep|rg|cut|awk|sed)$/;
/** The arguments with which a filter prints only a count, a few characters, the names, or a mask. */
const WITHHOLDS: Readonly<Record<string, RegExp>> = {
  head: / -c ?1?\d /,
  tail: / -c ?\d /,
  cut: / -[cb] ?1?-1?\d |^(?=.* -d ?= ).* -f ?1 /,
  grep: / (?:-[a-zA-Z]*[qclo][a-zA-Z]*|--quiet|--count) /,
  rg: / (?:-[a-zA-Z]*[qclo][a-zA-Z]*|--quiet|--count) /,
  jq: /\b(?:keys|length)\b| \.(?:metadata|expires\w*|Expiration)\b/,
  sed: /s(.)[^ ]*\.[*+]/,
  awk: /print \$1\b|length|substr/,
};

const MAX_FOLLOWED = 200;

/** A call's first arguments, each between spaces. */
export function spaced({ args }: Pick<Invocation, "args">): string {
  return ` ${args
    .slice(0, 64)
    .map((arg) => `${arg.slice(0, 200)} `)
    .join("")}`;
}

/** The command whose credential this one puts on the screen: itself, or one that feeds it. */
export function credentialShownBy(call: Invocation, env: Env): Invocation | undefined {
  if (call.output !== "shown") return undefined;
  const trail = [{ call, filters: [] as readonly Invocation[] }];
  for (const { call, filters } of trail) {
    if (isSaved(call)) continue;
    if (printsCredential(call) || listsCredential(call, filters, env)) return call;
    if (trail.length < MAX_FOLLOWED)
      trail.push(...passedOnBy(call).map((feed) => ({ call: feed, filters: [...filters, call] })));
  }
  return undefined;
}

function isSaved({ redirects, launcher }: Invocation): boolean {
  return (
    (launcher !== undefined && isSaved(launcher)) ||
    redirects.some(({ fd, mode, target }) => fd === 1 && mode !== "read" && !/^\/dev\/(?:std|tty|fd)/.test(target.text))
  );
}

/** Whether a call stands in a group or a loop whose output is saved. The group comes before it, and its redirection is written after it. */
export function isInSavedGroup(call: Invocation, invocations: readonly Invocation[], text: string): boolean {
  const at = text.indexOf(written(call));
  return invocations
    .slice(0, Math.min(invocations.indexOf(call), MAX_FOLLOWED))
    .some(
      (group) =>
        group.isGroup && isSaved(group) && group.redirects.some(({ target }) => text.includes(target.source, at)),
    );
}

function isEcho({ program, args }: Invocation): boolean {
  return program === "echo" || (program === "printf" && args[0] !== "-v");
}

function passedOnBy(call: Invocation): readonly Invocation[] {
  const { program, argv, stdin } = call;
  if (isEcho(call))
    return argv.flatMap(({ feeds, source }) =>
      /\$\{(?:#|\w+:?\+|\w+:\d*:\d)/.test(source) ? [] : feeds.filter(({ output }) => output === "captured"),
    );
  if (!stdin || !PASSES_ON.test(program) || WITHHOLDS[program]?.test(spaced(call))) return [];
  // The earlier stages of a pipeline count only through the last.
  return stdin.feeds.slice(-1);
}

function printsCredential(call: Invocation): boolean {
  const { program, argv, args } = call;
  if (isEcho(call)) return argv.some(expandsCredential);
  if (program === "printenv") return args.some(isCredentialName);
  if (program.startsWith("docker-credential-") || program.startsWith("git-credential-")) return args.includes("get");
  if (!Object.hasOwn(PRINTERS, program) || args.some((arg) => /^(?:--help|help)$/.test(arg))) return false;
  return PRINTERS[program]?.test(spaced({ args: args.filter((arg) => !/\s/.test(arg)) })) ?? false;
}

function isCredentialName(name: string): boolean {
  return name === name.toUpperCase() && /^(?:password|token)$/.test(secretKindOf(name) ?? "");
}

/** Whether a word holds a secret variable's whole value, and not only its length, its start or that it is set. */
function expandsCredential({ variables, source }: Word): boolean {
  return (
    variables.length > 0 &&
    [...source.matchAll(/\$(?:(\w+)|\{(\w+)(?:\}|:?[-?=]))/g)].some(
      ([, bare, braced = ""]) => variables.includes(bare ?? braced) && isCredentialName(bare ?? braced),
    )
  );
}

/** Whether a call lists the environment, and a credential is searched for or would get through the searches. */
function listsCredential({ program, args }: Invocation, filters: readonly Invocation[], env: Env): boolean {
  if (!/^(?:env|printenv|set|export|declare)$/.test(program) || !args.every((arg) => /^-[0px]$/.test(arg)))
    return false;
  if (program === "set" && args.length > 0) return false;
  const searches = filters
    .filter((filter) => /grep$|^rg$/.test(filter.program) && !/ -[a-zA-Z]*v/.test(spaced(filter)))
    .map((filter) => filter.args.filter((arg) => !arg.startsWith("-")).join(" "))
    .map((pattern): string[] => pattern.toUpperCase().match(/\w+/g) ?? []);
  const sought = searches.flat().filter((word) => word === "KEY" || isCredentialName(word));
  const held = Object.keys(env).filter((name) => env[name] && isCredentialName(name));
  return [...sought, ...held].some((name) => searches.every((words) => words.some((word) => name.includes(word))));
}
