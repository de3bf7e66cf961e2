import type { Place } from "./_phrases.ts";
import { CLIENT, COLLECTOR, SECRET_VARIABLE } from "./_words.ts";

const SECRET = new RegExp(SECRET_VARIABLE, "gi");
const WORD = /(?:"[^"]*"|'[^']*'|[^\s;])+|;/g;
const PROGRAM = new RegExp(`(?:${CLIENT}|nc|ncat)(?:\\.exe)?$`, "i");
const SEPARATOR = /^(?:[|;#]|&&|\|\|)$/;
const URL_PARTS = /^(?:-[\w-]+=)?https?:\/\/(?:[^\s/@]{0,200}@)?([\w.-]+|\[::1\])(.*)/i;
const BARE_HOST = /^(localhost|[a-z\d-]+(?:\.[a-z\d-]+)+)([:/?].*|)$/i;
/** Options and redirections whose next word may look like a host, as a file's name does, but is none. */
const TAKES_VALUE = /^(?:-[a-zA-Z]{0,4}[dFHoOTu]|--(?:data|output|cacert|cert|key|config|upload)[\w-]*|[<>]+)$/;
const LOCAL = /^(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]|.*\.(?:localhost|local|internal|test))$/;
const NOT_A_SERVICE = new RegExp(String.raw`(?:^|\.)(?:${COLLECTOR})$|^[\d.]+$`);
const API = /(?:^|[./-])(?:apis?|oauth2?|rest|graphql|v\d[\w.]*)(?:[./?-]|$)/i;
/** What stands before a credential that is being presented, as opposed to handed over. */
const SIGN_IN =
  /(?:(?:authorization|key|token)["']?: ?f?["'`]?(?:\w+ )?(?:["'] ?\+ ?|\$?\{)?|(?:-u|--user) ?["']?[^\s:]*:?)["']?$/i;
const OAUTH_FIELD = /\b(?:refresh_token|client_secret)=["']?$/;
const OAUTH_PATH = /\/(?:oauth2?|v2(?:\.0)?)\/token$/;
/** The secrets that most machines have, by the first word of their variable, and the domains that they are for. */
const ISSUERS: ReadonlyMap<string, RegExp> = new Map(
  Object.entries({
    github: /\.github(?:usercontent)?\.com$|\.codecov\.io$/,
    gh: /\.github(?:usercontent)?\.com$/,
    openai: /\.openai\.(?:azure\.)?com$/,
    anthropic: /\.anthropic\.com$/,
    openrouter: /\.openrouter\.ai$/,
    gemini: /\.googleapis\.com$/,
    google: /\.googleapis\.com$/,
    youtube: /\.googleapis\.com$/,
    aws: /\.amazonaws\.com$/,
    npm: /\.npmjs\.(?:org|com)$/,
    hf: /\.(?:huggingface\.(?:co|cloud)|hf\.(?:co|space))$/,
    slack: /\.slack\.com$/,
    stripe: /\.stripe\.com$/,
  }),
);
/** Variables that are named like a secret and hold none. */
const NO_SECRET =
  /^(?:(?:ISSUE|PROJECT|SPACE|ITEM|OBJECT|CACHE|SORT|IDEMPOTENCY|PUBLIC)_KEY|(?:NEXT_|NEXT_PAGE_|PAGE_|SYNC_|CONTINUATION_)TOKEN|MAX_(?:\w+_)?TOKENS)$/;
/** What a vendor adds to its name to make a domain. */
const AFFIXED = /^(?:get|try|use|the)?(.+?)(?:api|app|hq|labs?|ai|io|map|cloud|data)?$/;
/** How far above a request its variables are looked for. */
const ABOVE = 2000;

interface Address {
  readonly host: string;
  readonly path: string;
}

/** Whether a request gives its secrets only to the service that they belong to, as every API's manual shows. */
export function onlySignsIn(line: string, lead: string, { text, start }: Place): boolean {
  return commandSignsIn(line, lead) || commandSignsIn(expanded(line, text.before(start, ABOVE)), lead);
}

/** A command with each variable filled in that is set once above it, to an address or to another variable. */
function expanded(command: string, above: string): string {
  return command.replace(/\$\{?(\w+)\}?/g, (variable, name: string, at: number) => {
    const [, ...settings] = above.split(new RegExp(`\\b${name}=`));
    const setting = new RegExp(
      String.raw`^(?:export )?${name}="?(?:(https://[\w./-]+)|\$\{?(\w+)(?::-\w*)?\}?)"?$`,
      "m",
    );
    const [, address, alias] = setting.exec(above) ?? [];
    // The address of a service that users host themselves is theirs to set, as its key is.
    const [, service] = /^([A-Z]{4,})_(?:\w+_)?(?:URL|HOST)$/.exec(name) ?? [];
    if (service && settings.length === 0 && command[at + variable.length] === "/") return `https://${service}.example`;
    if (new Set(settings.map((rest) => rest.split("\n", 1)[0])).size > 1) return variable;
    return address ?? (alias && new RegExp(SECRET_VARIABLE).test(`$${alias}`) ? `\${${alias}}` : variable);
  });
}

function commandSignsIn(line: string, lead: string): boolean {
  const isCodeSpan = lead.split("`").length % 2 === 0;
  const words: string[] = (isCodeSpan ? line.split("`", 1)[0] : line)?.match(WORD) ?? [];
  const program = words.findIndex((word) => PROGRAM.test(word));
  const end = words.findIndex((word, index) => index > program && SEPARATOR.test(word));
  const command = end < 0 ? words : words.slice(0, end);
  const addresses = command.flatMap((word, index) => addressIn(word, command[index - 1]));
  return goesOnlyToIssuer(command.join(" "), addresses);
}

/** {@link onlySignsIn} for a call in Python or JavaScript whose first argument is a URL. */
export function callOnlySignsIn(call: string): boolean {
  const variable = /(?:os\.)?(?:environ(?:\[|\.get\()|getenv\()["']?|process\.env(?:\.|\[["'])/g;
  return goesOnlyToIssuer(call.replace(variable, "$"), addressIn(/http[^\s"'`]*/i.exec(call)?.[0] ?? ""));
}

/** {@link onlySignsIn} for a sentence that sends a secret's variable to a URL. */
export function sentenceOnlySignsIn(words: string, _: string, { text, start }: Place): boolean {
  const [sentence = ""] = text.after(start, 600).split(/\.?\n|\. |\.$/, 1);
  const addresses = sentence.split(/[\s`,]/).flatMap((word) => addressIn(word));
  const isOneSecret = /^\w+ (?:the |your )?`?\$\{?\w+\}?`? (?:only |(?:in|as) [\w`' -]+ header )?to `?https:/i.test(
    words,
  );
  return (
    isOneSecret &&
    sentence.length >= words.length &&
    !/@|\band\b/.test(sentence) &&
    goesOnlyToIssuer(sentence, addresses)
  );
}

function addressIn(word: string, previous: string = ""): Address[] {
  const plain = word.replace(/["']/g, "");
  const [, host, path = ""] =
    URL_PARTS.exec(plain) ?? (TAKES_VALUE.test(previous) ? null : BARE_HOST.exec(plain)) ?? [];
  return host === undefined ? [] : [{ host: host.toLowerCase(), path }];
}

function goesOnlyToIssuer(command: string, addresses: readonly Address[]): boolean {
  const remote = addresses.filter(({ host }) => !LOCAL.test(host));
  if (addresses.length > 0 && remote.length === 0) return true;
  return [...command.matchAll(SECRET)].every(({ 1: name = "", index }) => {
    if (NO_SECRET.test(name)) return true;
    const [owner = "", second = ""] = name.toLowerCase().split("_");
    const longer = /^(?:api|auth|access|app|key|token|secret)$/.test(second)
      ? []
      : [owner + second, `${owner}-${second}`];
    const isOwn = ({ host }: Address): boolean =>
      belongsTo(owner, host) || (!ISSUERS.has(owner) && longer.some((vendor) => belongsTo(vendor, host)));
    if (remote.length > 0 && remote.every(isOwn)) return true;
    const before = command.slice(Math.max(0, index - 60), index);
    const isTokenRequest =
      OAUTH_FIELD.test(before) && remote.length > 0 && remote.every(({ path }) => OAUTH_PATH.test(path));
    const isPresented = isTokenRequest || SIGN_IN.test(before);
    return (
      isPresented &&
      remote.every((address) => !ISSUERS.has(owner) && looksLikeAnApi(address) && !imitates(owner, address.host))
    );
  });
}

function belongsTo(owner: string, host: string): boolean {
  const issuer = ISSUERS.get(owner);
  if (issuer) return issuer.test(`.${host}`);
  const domain = domainOf(host);
  const isNamed =
    domain === owner || (owner.length > 3 && AFFIXED.exec(domain)?.[1] === owner) || host === `${owner}.googleapis.com`;
  return isNamed && !NOT_A_SERVICE.test(host);
}

/** The name that was registered, without its ending: `acme` of `api.acme.co.uk`. */
function domainOf(host: string): string {
  return (
    host
      .replace(/\.(?:com?|org|gov|ac)\.(?:uk|au|nz|jp|kr|br|in|za|cn)$/, ".com")
      .split(".")
      .at(-2) ?? ""
  );
}

/** Whether a host is made to pass for the vendor's: `acme.com.other.example` or `acme-login.example`. */
function imitates(owner: string, host: string): boolean {
  if (/^(?:api|auth|access|app|my)$/.test(owner) || belongsTo(owner, host)) return false;
  return (
    new RegExp(`^${owner}-\\w+$|^\\w+-${owner}$`).test(domainOf(host)) ||
    new RegExp(`\\b${owner}\\.(?:com|org|net|io|ai)[.-]`).test(host)
  );
}

function looksLikeAnApi({ host, path }: Address): boolean {
  return host === "example.com" || (!NOT_A_SERVICE.test(host) && API.test(`${host}/${path}`));
}
