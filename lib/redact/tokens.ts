import { patternSearch, wordSearch } from "./search.ts";
import { BLANK, type Detector, detector, HIDDEN, hinted, matchAt, type Secret, sticky } from "./secret.ts";

const VENDOR_PREFIXES: readonly string[] =
  `sk- sk_ rk_live_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ xapp- xoxb- xoxa- xoxp- xoxr- xoxs- xoxe- AIza AKIA ASIA pplx- fal_
  fc- bb_live_ gAAAA SG. hf_ r8_ npm_ pypi- dop_v1_ doo_v1_ am_ tvly- exa_ gsk_ syt_ retaindb_ hsk- mem0_ brv_ xai- ntn_ fw-
  fw_ fpk_ pk-lf- GR1348941 whsec_ ya29. eyJ glpat- gloas- gldt- glrt- glrtr- glcbt- glptt- glft- glimt- glagent- glsoat-
  glffct- glwt- AGE-SECRET-KEY-`.split(/\s+/);

const SHORTEST_BODY = /[\w-]{10}/y;
const BODY = /[\w-]+(?:=+(?!\w))?/y;
const DOTTED_BODY = /[\w.-]*[\w-]=*/y;
/** Plain words joined into a name, such as `npm_config_registry` and `fw-update-x64`, which is no token. */
const WORDS = /^(?:[a-z]{1,15}\d{0,2}[_-]{1,2}){1,12}[a-z]{0,15}\d{0,2}$/;
/** npm's and automake's variables, whose words may be in any case. */
const VARIABLE = /^(?:npm_(?:config|package|lifecycle)|am_cv)_/;
/** What may touch a token's start although it ends in a letter or digit: `\n`, `%3D`, or a colour code. */
const GLUE = /(?:\\[nrt]|%[\dA-F]{2}|\[[\d;]*[mK]|\\u00[\dA-F]{2})$/i;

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
      : !WORDS.test(body.replace(/(?<!=)=+$/, "")) &&
        !VARIABLE.test(prefix + body) &&
        (!/^A.IA/.test(prefix) || /^[A-Z\d]{10}/.test(body));
  // The last part of a rejected name may still be a token, as in npm_config_ghp_….
  return isToken ? { from: index, start: index, end, mask: hinted(prefix + body) } : Math.max(index, end - 200);
});

const BEARER = /[\w.~+/=-]+/y;

export const bearerTokens: Detector = detector(
  patternSearch(/(?:[Bb]earer|BEARER) {1,4}(?=[\w.~+/=-]{6})/g),
  (text, { 0: head, index }) => {
    const start = index + head.length;
    const token = matchAt(BEARER, text, start);
    // A challenge goes on with `realm="…"`.
    const isProse = /^(?:[A-Za-z][a-z-]{0,15}\.?|realm=.*|error=.*)$/.test(token) || /^.{6}\.\.\..{4}$/.test(token);
    return isProse ? undefined : { from: index, start, end: start + token.length, mask: hinted(token) };
  },
);

const URL_AUTHORITY = sticky`[^${BLANK}/"<>\\]{1,2048}`;
/** A password with a bare slash, as base64 makes them. It breaks the URL, so it is the kind that errors quote. */
const SLASHED_USERINFO = sticky`[\w.%+-]{0,100}:(?!\d*\/|[$\{])[^${BLANK}"<>\\@:]{1,100}[^${BLANK}"<>\\@:/]@`;

/** `scheme://user:password@host`, and a token standing alone before the `@`. JSON may escape the slashes. */
export const urlCredentials: Detector = detector(
  patternSearch(/:(?:\/\/|\\\/\\\/)/g),
  (text, { 0: slashes, index }): Secret | undefined => {
    const start = index + slashes.length;
    const plain = matchAt(URL_AUTHORITY, text, start);
    const authority = plain.includes("@") || !plain.includes(":") ? plain : matchAt(SLASHED_USERINFO, text, start);
    const userinfo = authority.slice(0, Math.max(0, authority.lastIndexOf("@")));
    const end = start + userinfo.length;
    // In `docker://node:20@sha256:…`, it is an image's tag.
    if (userinfo === "" || text.startsWith("@sha256:", end)) return undefined;
    const colon = userinfo.indexOf(":");
    const [user, password] = colon < 0 ? [userinfo, ""] : [userinfo.slice(0, colon), userinfo.slice(colon + 1)];
    // `host:8080?mail=a@b` has no credentials.
    if (/[?#]/.test(user) || /^\d+[?#].*=/.test(password)) return undefined;
    const userIsToken = user.length >= 20 && /\d/.test(user) && !user.includes("%40");
    if (userIsToken) return { from: index, start, end, mask: HIDDEN };
    return password === "" || /^\$(?:\{\w+\}|[A-Z_][A-Z_\d]*)$/.test(password)
      ? undefined
      : { from: index, start: end - password.length, end, mask: HIDDEN };
  },
);
