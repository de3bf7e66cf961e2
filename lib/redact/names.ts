/** How to mask: a `password` whole, a `token` down to a hint, and a `key` only if its value looks like a secret. */
export type SecretKind = "password" | "token" | "key" | "header";

const PASSWORD = /(?:password|passwd|passphrase)$|^(?:pwd|pw|(?:db|pg|ssh|smtp|mysql|admin|root|user|key|store)?pass)$/;
/** Words that make a following `pass` a test's result or a round of work. */
const PLAIN_PASS = /^(?:tests|num|total|all|did|should|first|second|last|single|multi|render|forward|backward)$/;
const TOKEN = /(?:token|secret|apikey|accesskey|secretkey|privatekey)$|^(?:credentials?|auth|jwt|pat)$/;
const SECRET_KEY =
  /^(?:api|access|secret|private|auth|signing|encryption|license|master|client|session|account|app|admin|subscription|service|role)$/;
const PLAIN_KEY = /^(?:public|pub|cache|primary|foreign|sort|partition|hash|restore|idempotency|publishable)$/;
/** Last words that make a name describe a secret instead of holding one. */
const DESCRIBES =
  /^(?:count|limit|max|min|len|length|size|type|name|names|id|ids|url|uri|endpoint|host|port|file|path|dir|sock|env|var|ttl|timeout|expiry|expires|at|budget|usage|enabled|required|mode|method|header|prefix|provider|policy|helper|user|username|stdin|seconds|ms|days|store|rate|age|chars|expiration|lifetime|interval|minutes|hours|issuer|audience|scopes?|version|algorithm|format|rounds|region|arn)$/;
const QUERY_ONLY: ReadonlySet<string> = new Set(["sig", "signature", "sessionid", "session", "code", "key"]);

/** What a variable, field, header or flag of this name holds, if that is a secret. */
export function secretKindOf(name: string, inQuery = false): SecretKind | undefined {
  const words = name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g)?.map((word) => word.toLowerCase()) ?? [];
  const last = words.at(-1) ?? "";
  const before = words.at(-2) ?? "";
  // DB_PASSWORD_PROD and secret_key_base hold a secret, but TOKEN_URL and token_count do not.
  if (DESCRIBES.test(last) && !(inQuery && before + last === "sessionid")) return undefined;
  if (last === "authorization" || last === "cookie") return "header";
  if ((last === "key" && PLAIN_KEY.test(before)) || (last === "pass" && PLAIN_PASS.test(before))) return undefined;
  if (inQuery && (QUERY_ONLY.has(last) || QUERY_ONLY.has(before + last)) && (last !== "code" || !before))
    return "token";
  const isVariable = name === name.toUpperCase();
  // Alone, these are the shell's working directory and a test's result.
  if (words.length === 1 && (name === "PWD" || (last === "pass" && !inQuery))) return undefined;
  if (PASSWORD.test(last)) return "password";
  if (TOKEN.test(last)) return "token";
  if (last === "key") return SECRET_KEY.test(before) || (isVariable && before) ? "token" : "key";
  if (last === "keys" && isVariable && SECRET_KEY.test(before)) return "token";
  if (!(isVariable || /^(?:base|value|hash|data|confirm|confirmation)$/.test(last))) return undefined;
  if (words.some((word) => /password|passwd/.test(word))) return "password";
  return words.some(
    (word, index) =>
      /^(?:token|secret|apikey)$/.test(word) || (word === "key" && SECRET_KEY.test(words[index - 1] ?? "")),
  )
    ? "token"
    : undefined;
}

/** What the items of a list of this name are. `tokens`, `secrets` and `SORT_KEYS` often list mere words, so they count as keys. */
export function listKindOf(name: string): SecretKind | undefined {
  const kind = secretKindOf(name.replace(/(?<!s)s$/i, ""));
  const isVague = /^(?:secrets|token)$|(?:auths?|credentials?|tokens|keys)$/i.test(name);
  const isIssued =
    /(?:api|access|auth|bearer|refresh|secret|private|signing|encryption|license|master)[_-]?(?:token|key)s$/i.test(
      name,
    );
  return kind === "token" && isVague && !isIssued ? "key" : kind;
}
