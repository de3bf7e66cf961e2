import { ownSecretKind } from "../guards/env/own-secrets.ts";
import type { Env } from "../platform/env.ts";
import { UsageError } from "../platform/errors.ts";
import { secretKindOf } from "../redact/names.ts";
import { withoutCredentials } from "./credentials.ts";

const DISPLAY = /^(?:LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|COLORTERM|NO_COLOR|FORCE_COLOR|COLUMNS|LINES|CI)$/;
const TOOLCHAIN =
  /^(?:PATH|HOME|USER|LOGNAME|SHELL|VIRTUAL_ENV|CONDA_PREFIX|JAVA_HOME|GOROOT|NODE_ENV|PYENV_(?:ROOT|VERSION)|RBENV_(?:ROOT|VERSION)|NVM_DIR|VOLTA_HOME|ASDF_DATA_DIR|RUSTUP_(?:HOME|TOOLCHAIN))$/;
/** Variables that name a file or a folder of trusted certificates. */
export const CERTIFICATES =
  /^(?:NODE_EXTRA_CA_CERTS|SSL_CERT_(?:FILE|DIR)|(?:REQUESTS|CURL)_CA_BUNDLE|PIP_CERT|GIT_SSL_CAINFO|CARGO_HTTP_CAINFO|npm_config_cafile)$/i;
const REGISTRIES =
  /^(?:npm_config_(?:(?:@[\w.-]+:)?registry|ignore_scripts)|YARN_(?:REGISTRY|NPM_REGISTRY_SERVER)|COREPACK_NPM_REGISTRY|BUN_CONFIG_REGISTRY|PIP_(?:(?:EXTRA_)?INDEX_URL|TRUSTED_HOST)|UV_(?:(?:EXTRA_)?INDEX_URL|(?:DEFAULT_)?INDEX|NATIVE_TLS)|GO(?:PROXY|SUMDB|PRIVATE)|CARGO_REGISTRIES_\w+_INDEX)$/i;
/** Variables that name the host's folders and proxies, which a sandbox does not have. */
const HOST_ONLY =
  /^(?:TMPDIR|XDG_[A-Z]+_(?:HOME|DIRS?)|(?:https?|all|no)_proxy|PATHEXT|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|TEMP|TMP|USERPROFILE|(?:LOCAL)?APPDATA)$/i;

const SAFE: Readonly<Record<"host" | "bubblewrap" | "container", readonly RegExp[]>> = {
  host: [DISPLAY, TOOLCHAIN, CERTIFICATES, REGISTRIES, HOST_ONLY],
  bubblewrap: [DISPLAY, TOOLCHAIN, CERTIFICATES, REGISTRIES],
  container: [/^(?:TERM|NO_COLOR|CI)$/],
};

/** The variables that are safe to pass on, with the credentials removed from any URL among them. */
export function cleanEnvironment(outer: Env, place: keyof typeof SAFE): Env {
  const safe = Object.entries(outer).filter(
    ([name]) => SAFE[place].some((names) => names.test(name)) && !secretKindOf(name),
  );
  return Object.fromEntries(
    safe.map(([name, value = ""]) => [name, /:\/\/|^[^/]*:[^/]*@/.test(value) ? cleanAddress(value) : value]),
  );
}

/** A URL without its credentials. It may have no scheme, as a proxy's often does. */
function cleanAddress(value: string): string {
  return withoutCredentials(value.replace(/^[^/]*@|(?<=^socks\w*:\/\/)[^/]*@/i, ""));
}

/**
 * The variables that the settings list and the flags name, as NAME or NAME=VALUE. One of Hermes' own secrets is an
 * error in a flag. In the settings, which Hermes Agent shares, it is only withheld.
 */
export function passedVariables(
  outer: Env,
  listed: readonly string[],
  flagged: readonly string[],
  warn: (message: string) => void,
): Env {
  const passed = new Map<string, string | undefined>();
  const outerValue = (name: string): string | undefined => (Object.hasOwn(outer, name) ? outer[name] : undefined);
  for (const name of listed.map((each) => each.trim())) {
    if (ownSecretKind(name)) warn(`${name} is withheld: it is one of Hermes' own secrets`);
    else passed.set(name, outerValue(name));
  }
  for (const flag of flagged) {
    const [, name, value] = /^([A-Za-z_]\w*)(?:=(.*))?$/s.exec(flag) ?? [];
    if (name === undefined) throw new UsageError("--env takes NAME or NAME=VALUE");
    if (ownSecretKind(name)) throw new UsageError(`--env ${name} is refused: it is one of Hermes' own secrets`);
    passed.set(name, value ?? outerValue(name));
  }
  return Object.fromEntries([...passed].filter(([, value]) => value !== undefined));
}
