import { ownSecretKind } from "../guards/env/own-secrets.ts";
import type { Env } from "../platform/env.ts";
import { UsageError } from "../platform/errors.ts";
import { secretKindOf } from "../redact/names.ts";
import { withoutCredentials } from "./credentials.ts";

const DISPLAY = /^(?:LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|COLORTERM|NO_COLOR|FORCE_COLOR|COLUMNS|LINES|CI)$/;
const PLAIN = /^(?:TERM|NO_COLOR|CI)$/;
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

/** What package managers are told in a sandbox. They would take a refusal for a passing fault, npm for over a minute. */
export const MANAGER_DEFAULTS: Env = {
  npm_config_fetch_retry_mintimeout: "100",
  npm_config_fetch_retry_maxtimeout: "500",
  pnpm_config_fetch_retry_mintimeout: "100",
  pnpm_config_fetch_retry_maxtimeout: "500",
  PIP_RETRIES: "2",
  UV_HTTP_RETRIES: "1",
  CARGO_NET_RETRY: "1",
  // Cargo's other ways to a token lead out of the sandbox.
  CARGO_REGISTRY_GLOBAL_CREDENTIAL_PROVIDERS: "cargo:token",
  // Its cache is on another mount than the project.
  UV_LINK_MODE: "copy",
};

type Place = "host" | "bubblewrap" | "container" | "container that installs";

const SAFE: Readonly<Record<Place, readonly RegExp[]>> = {
  host: [DISPLAY, TOOLCHAIN, CERTIFICATES, REGISTRIES, HOST_ONLY],
  bubblewrap: [DISPLAY, TOOLCHAIN, CERTIFICATES, REGISTRIES],
  container: [PLAIN],
  "container that installs": [PLAIN, REGISTRIES],
};

/** The variables that are safe to pass on, with the credentials removed from any URL among them. */
export function cleanEnvironment(outer: Env, place: Place): Env {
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
