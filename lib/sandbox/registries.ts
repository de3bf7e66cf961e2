import { join } from "node:path";
import { isTable, parseToml, parseYaml } from "../platform/data.ts";
import type { Env } from "../platform/env.ts";
import { textOf } from "./_files.ts";
import { withoutCredentials } from "./credentials.ts";

const NPM_KEYS =
  /^(?:(?:@[^:\s]+:)?registry|cafile|ignore-scripts|min(?:imum)?-release-age|before|save-exact|save-prefix|legacy-peer-deps|audit|fund|update-notifier|omit-lockfile-registry-resolved)\s*=|^\/\/\S+=\s*\$\{\w+\}\s*$/;
const PIP_KEYS = /^\[|^(?:(?:extra[-_])?index[-_]url|trusted[-_]host|cert|only[-_]binary|require[-_]hashes)\s*[=:]/;
const UV_KEYS = /^(?:index|(?:extra-)?index-url|index-strategy|native-tls|exclude-newer|no-build)$/;
const YARN_1_KEYS = /^"?(?:(?:@[^:\s]+:)?registry|cafile|ignore-scripts|--(?:install\.)?ignore-scripts)"?\s/;
const YARN_KEYS =
  /^(?:npmRegistryServer|npmScopes|unsafeHttpWhitelist|httpsCaFilePath|enableScripts|enableHardenedMode|npmMinimalAgeGate)$/;
const CERTIFICATE_PATH = /(?<=^(?:cafile|cert|httpsCaFilePath)[\s=:"]+)\/[^"\n]*[^\s"]/gm;

/** The user's package manager settings, cut down to where packages come from and how cautiously they are installed. */
interface RegistrySettings {
  /** By their usual paths below the home, where they rank between the system's settings and the project's. */
  readonly files: Readonly<Record<string, string>>;
  /** The certificate files that they name. */
  readonly certificates: readonly string[];
}

export function registrySettings(userHome: string, env: Env): RegistrySettings {
  const config = env.XDG_CONFIG_HOME || join(userHome, ".config");
  const npmrc = env.npm_config_userconfig || env.NPM_CONFIG_USERCONFIG || join(userHome, ".npmrc");
  const pipConfs = [env.PIP_CONFIG_FILE, join(config, "pip/pip.conf"), join(userHome, ".pip/pip.conf")];
  const files = Object.entries({
    ".npmrc": keptEntries(textOf(npmrc), NPM_KEYS),
    ".yarnrc": keptEntries(textOf(join(userHome, ".yarnrc")), YARN_1_KEYS),
    ".yarnrc.yml": yarnSettings(textOf(join(userHome, ".yarnrc.yml"))),
    ".config/pip/pip.conf": keptEntries(pipConfs.map((path) => textOf(path ?? "")).find(Boolean) ?? "", PIP_KEYS),
    ".config/uv/uv.toml": uvSettings(textOf(join(config, "uv/uv.toml"))),
  }).filter(([, text]) => text);
  return {
    files: Object.fromEntries(files.map(([name, text]) => [name, `${text}\n`])),
    certificates: files.flatMap(([, text]) => text.match(CERTIFICATE_PATH) ?? []),
  };
}

/** The entries of an INI file that match. An indented line that names no key continues the one before. */
function keptEntries(text: string, keys: RegExp): string {
  const entries = text.split(/\r?\n(?![ \t]+[^\s=]+[ \t]*$)/m).map((entry) => entry.trim());
  return withoutCredentials(entries.filter((entry) => keys.test(entry)).join("\n"));
}

function uvSettings(text: string): string {
  const kept = Object.entries(tableIn(text, parseToml)).filter(([key]) => UV_KEYS.test(key));
  return kept.length > 0 ? withoutCredentials(Bun.TOML.stringify(Object.fromEntries(kept)) ?? "") : "";
}

/** One key to a line, with its value as JSON, which is YAML too. */
function yarnSettings(text: string): string {
  const kept = Object.entries(tableIn(text, parseYaml)).filter(([key]) => YARN_KEYS.test(key));
  const lines = kept.map(([key, value]) => `${key}: ${JSON.stringify(key === "npmScopes" ? serversOf(value) : value)}`);
  return withoutCredentials(lines.join("\n"));
}

/** A scope's token lies beside its server. */
function serversOf(scopes: unknown): Record<string, unknown> {
  const servers = Object.entries(isTable(scopes) ? scopes : {}).flatMap(([scope, settings]) =>
    isTable(settings) ? [[scope, { npmRegistryServer: settings.npmRegistryServer }]] : [],
  );
  return Object.fromEntries(servers);
}

/** A file that its own tool could not read either says nothing. */
function tableIn(text: string, parse: (text: string) => unknown): Readonly<Record<string, unknown>> {
  try {
    const data = text && parse(text);
    return isTable(data) ? data : {};
  } catch {
    return {};
  }
}
