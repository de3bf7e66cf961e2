import { redact } from "../redact/redact.ts";

/** Files that a build needs, but that may also hold a token. */
export const MIXED_FILES = /^(?:\.npmrc|npmrc|\.yarnrc(?:\.yml)?|\.?bunfig\.toml|pip\.conf|uv\.toml|\.?gitconfig)$/;

const SECRET_LINE = /^[^=]*?(?<![\w-])(?:_auth(?:Token)?|npmAuth(?:Token|Ident)|_?password|token|extraheader)"?[=:\s]/i;
const ONLY_A_VARIABLE = /[=:\s]["']?\$\{?\w+(?:\??|:?-)\}?["']?\s*$/;

/** A settings file or value without its passwords and tokens. A reference to a variable is no secret. */
export function withoutCredentials(text: string): string {
  return text
    .replace(/\b(https?:\/\/)[^\s/]*@/gi, "$1")
    .replace(/\b(https?:\/\/[^\s?"']*)\?[^\s"']*/gi, "$1")
    .split("\n")
    .filter((line) => ONLY_A_VARIABLE.test(line) || !(SECRET_LINE.test(line) || redact(line) !== line))
    .join("\n");
}

/** An empty value for each variable that a settings file takes a login from. Yarn and pnpm stop at one that is not set. */
export function blanksFor(text: string): Record<string, string> {
  const logins = text.split("\n").filter((line) => SECRET_LINE.test(line));
  return Object.fromEntries([...logins.join("\n").matchAll(/\$\{(\w+)\}/g)].map(([, name]) => [name, ""]));
}
