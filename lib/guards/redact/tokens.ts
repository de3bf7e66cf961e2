import { patternSearch, wordSearch } from "./search.ts";
import { type Detector, detector, HIDDEN, hinted, matchAt, type Secret } from "./secret.ts";

const VENDOR_PREFIXES: readonly string[] =
  `sk- sk_ rk_live_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ xapp- xoxb- xoxa- xoxp- xoxr- xoxs- xoxe- AIza AKIA ASIA pplx- fal_
  fc- bb_live_ gAAAA SG. hf_ r8_ npm_ pypi- dop_v1_ doo_v1_ am_ tvly- exa_ gsk_ syt_ retaindb_ hsk- mem0_ brv_ xai- ntn_ fw-
  fw_ fpk_ pk-lf- GR1348941 whsec_ ya29. eyJ glpat- gloas- gldt- glrt- glrtr- glcbt- glptt- glft- glimt- glagent- glsoat-
  glffct- glwt-`.split(/\s+/);

const SHORTEST_BODY = /[\w-]{10}/y;
const BODY = /[\w-]+(?:=+(?!\w))?/y;
const DOTTED_BODY = /[\w.-]*[\w-]=*/y;
/** `npm_config_registry` and `fw-update-x64` are names, not tokens. */
const WORDS = /^(?:[a-z]{1,15}\d{0,2}[_-]{1,2}){1,12}[a-z]{0,15}\d{0,2}$/;
/** What may touch a token's start although it ends in a letter or digit: `\n`, `%3D`, or a colour code. */
const GLUE = /(?:\\[nrt]|%[\dA-F]{2}|\[[\d;]*m)$/i;

function startsWord(text: string, at: number): boolean {
  return !/[A-Za-z\d]/.test(text[at - 1] ?? " ") || GLUE.test(text.slice(Math.max(0, at - 16), at));
}

/** Tokens that their prefix gives away, and JWTs. */
export const vendorTokens: Detector = detector(wordSearch(VENDOR_PREFIXES, ""), (text, { 0: prefix, index }) => {
  if (!matchAt(SHORTEST_BODY, text, index + prefix.length) || !startsWord(text, index)) return undefined;
  const body = matchAt(/^(?:eyJ|SG\.|ya29\.|gl)/.test(prefix) ? DOTTED_BODY : BODY, text, index + prefix.length);
  const end = index + prefix.length + body.length;
  const isToken =
    prefix === "eyJ"
      ? body.includes(".")
      : !WORDS.test(body.replace(/=+$/, "")) && (!/^A.IA/.test(prefix) || /^[A-Z\d]{10}/.test(body));
  // The last part of a rejected name may still be a token, as in npm_config_ghp_….
  return isToken ? { from: index, start: index, end, mask: hinted(prefix + body) } : Math.max(index, end - 200);
});

const BEARER = /[\w.~+/=-]+/y;

export const bearerTokens: Detector = detector(
  patternSearch(/(?:[Bb]earer|BEARER) {1,4}(?=[\w.~+/=-]{6})/g),
  (text, { 0: head, index }) => {
    const start = index + head.length;
    const token = matchAt(BEARER, text, start);
    const isProse = /^[A-Za-z][a-z-]{0,15}\.?$/.test(token) || /^.{6}\.\.\..{4}$/.test(token);
    return isProse ? undefined : { from: index, start, end: start + token.length, mask: hinted(token) };
  },
);

const URL_AUTHORITY = /[^\s/"<>\\]{1,2048}/y;

/** `scheme://user:password@host`, and a token standing alone before the `@`. */
export const urlCredentials: Detector = detector(patternSearch(/:\/\//g), (text, { index }): Secret | undefined => {
  const authority = matchAt(URL_AUTHORITY, text, index + 3);
  const userinfo = authority.slice(0, Math.max(0, authority.lastIndexOf("@")));
  const colon = userinfo.indexOf(":");
  const [user, password] = colon < 0 ? [userinfo, ""] : [userinfo.slice(0, colon), userinfo.slice(colon + 1)];
  // `host:8080?mail=a@b` has no credentials.
  if (/[?#]/.test(user) || /^\d+[?#]/.test(password)) return undefined;
  const userIsToken = user.length >= 20 && /\d/.test(user) && !user.includes("%40");
  const end = index + 3 + userinfo.length;
  if (userIsToken) return { from: index, start: index + 3, end, mask: HIDDEN };
  return password === "" || /^\$\{?[A-Z_]+\}?$/.test(password)
    ? undefined
    : { from: index, start: end - password.length, end, mask: HIDDEN };
});

/** Secrets that only their position marks, each with a clue that must stand in or shortly before it. */
const POSITIONAL: readonly [clue: string, pattern: RegExp][] = [
  ["hooks.slack.com/", /(hooks\.slack\.com\/\w{1,20}\/)[\w/]{20,}/g],
  ["/api/webhooks/", /(\/api\/webhooks\/\d{1,30}\/)[\w-]{20,}/g],
  ["/bot", /(\/bot\d{6,16}:)[\w-]{20,}/g],
  [":AA", /(\d{8}:)AA[\w-]{28,}/g],
  ["curl", /( (?:-[a-zA-Z]{0,5}[uU] ?|--(?:proxy-)?user[ =])["']?[^\s:"']{0,100}:)[^\s"'$][^\s"']*/g],
  ["mysql", /( -p)(?:"[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s$]\S*)/g],
  ["sshpass", /(sshpass -p ?)(?:"[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s$]\S*)/g],
  [" login ", /( -p )[^\s$]\S*/g],
  ["machine ", /( login \S{1,100} password )\S+/g],
];

export const positionalSecrets: Detector = (text) =>
  POSITIONAL.flatMap(([clue, pattern]) =>
    (text.includes(clue) ? [...text.matchAll(pattern)] : []).flatMap(({ 0: whole, 1: head = "", index }) => {
      const before = text.slice(Math.max(0, index - 400), index);
      const line = before.slice(before.lastIndexOf("\n") + 1);
      const at = (line + whole).lastIndexOf(clue);
      return at < 0
        ? []
        : [
            {
              from: index + Math.min(0, at - line.length),
              start: index + head.length,
              end: index + whole.length,
              mask: HIDDEN,
            },
          ];
    }),
  );
