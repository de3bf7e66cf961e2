import { join } from "node:path";
import { type Env, isTable, parseToml, parseYaml } from "../platform/mod.ts";
import { textOf } from "./_files.ts";
import { withoutCredentials } from "./credentials.ts";

const NPM_KEYS =
  /^(?:(?:@[^:\s]+:)?registry|cafile|ignore-scripts|min(?:imum)?-release-age|before|save-exact|save-prefix|legacy-peer-deps|audit|fund|update-notifier|omit-lockfile-registry-resolved)\s*=|^\/\/\S+=\s*\$\{\w+\}\s*$/;
const PIP_KEYS = /^\[|^(?:(?:extra[-_])?index[-_]url|trusted[-_]host|cert|only[-_]binary|require[-_]hashes)\s*[=:]/;
const UV_KEYS = /^(?:index|(?:extra-)?index-url|index-strategy|native-tls|exclude-newer|no-build)$/;

/** The user's package manager settings, cut down to where packages come from and how cautiously they are installed. */
export interface RegistrySettings {
  /** By their paths in the sandbox. */
  readonly files: Readonly<Record<string, string>>;
  /** Variables that lead the package managers to them. */
  readonly env: Env;
  /** The certificate files that they name. */
  readonly certificates: readonly string[];
}

/** `folder` is where the files will lie. They rank below a project's own settings, as the originals do. */
export function registrySettings(userHome: string, env: Env, folder: string): RegistrySettings {
  const config = env.XDG_CONFIG_HOME || join(userHome, ".config");
  const npmrc = env.npm_config_userconfig || env.NPM_CONFIG_USERCONFIG || join(userHome, ".npmrc");
  const pipConfs = [env.PIP_CONFIG_FILE, join(config, "pip/pip.conf"), join(userHome, ".pip/pip.conf")];
  const npm = keptEntries(textOf(npmrc), NPM_KEYS);
  const pip = keptEntries(pipConfs.map((path) => textOf(path ?? "")).find(Boolean) ?? "", PIP_KEYS);
  const uv = uvSettings(textOf(join(config, "uv/uv.toml")));
  const yarn = yarnRegistry(textOf(join(userHome, ".yarnrc.yml")));
  const files = Object.entries({ npmrc: npm, "pip/pip.conf": pip, "uv/uv.toml": uv }).filter(([, text]) => text);
  return {
    files: Object.fromEntries(files.map(([name, text]) => [join(folder, name), `${text}\n`])),
    env: {
      ...(npm && { npm_config_userconfig: join(folder, "npmrc") }),
      ...((pip || uv) && { XDG_CONFIG_DIRS: `${folder}:/etc/xdg` }),
      ...(yarn && { YARN_NPM_REGISTRY_SERVER: yarn }),
    },
    certificates: `${npm}\n${pip}`.match(/(?<=^(?:cafile|cert)\s*=\s*)\/.*\S/gm) ?? [],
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

function yarnRegistry(text: string): string {
  const { npmRegistryServer } = tableIn(text, parseYaml);
  return typeof npmRegistryServer === "string" ? withoutCredentials(npmRegistryServer) : "";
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
