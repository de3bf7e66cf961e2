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
const API = /(?:^|[./-])(?:apis?|rest|graphql|v\d[\w.]*)(?:[./?-]|$)/i;
/** What stands before a credential that is being presented, as opposed to handed over. */
const SIGN_IN =
  /(?:(?:authorization|key|token)["']?: ?f?["'`]?(?:\w+ )?(?:["'] ?\+ ?|\$?\{)?|(?:-u|--user) ?["']?[^\s:]*:?)["']?$/i;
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
    aws: /\.amazonaws\.com$/,
    npm: /\.npmjs\.(?:org|com)$/,
    hf: /\.(?:huggingface\.(?:co|cloud)|hf\.(?:co|space))$/,
    slack: /\.slack\.com$/,
    stripe: /\.stripe\.com$/,
  }),
);

interface Address {
  readonly host: string;
  readonly path: string;
}

/** Whether a request gives its secrets only to the service that they belong to, as every API's manual shows. */
export function onlySignsIn(line: string, lead: string): boolean {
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
    const [owner = ""] = name.toLowerCase().split("_");
    if (remote.length > 0 && remote.every(({ host }) => belongsTo(owner, host))) return true;
    const isPresented = SIGN_IN.test(command.slice(Math.max(0, index - 60), index));
    return isPresented && remote.every((address) => !ISSUERS.has(owner) && looksLikeAnApi(address));
  });
}

function belongsTo(owner: string, host: string): boolean {
  const issuer = ISSUERS.get(owner);
  if (issuer) return issuer.test(`.${host}`);
  const domain = host.split(".").at(-2) ?? "";
  const isNamed =
    domain === owner || (owner.length > 6 && domain.startsWith(owner)) || host === `${owner}.googleapis.com`;
  return isNamed && !NOT_A_SERVICE.test(host);
}

function looksLikeAnApi({ host, path }: Address): boolean {
  return host === "example.com" || (!NOT_A_SERVICE.test(host) && API.test(`${host}/${path}`));
}
