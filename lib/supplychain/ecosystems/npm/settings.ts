// Where npm, pnpm, both Yarns and Bun keep their settings.

import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { parse as parseIni } from "ini";
import { expandTilde } from "../../../config/home.ts";
import type { Table } from "../../../platform/data.ts";
import { isTable, parseToml, parseYaml, scalarText, valueAt } from "../../../platform/data.ts";
import type { Env } from "../../../platform/env.ts";
import type { SettingsFormat, SettingsPlace } from "../settings.ts";
import { configHome, dashed, projectFiles, readSettings, valuesInForce, variablesMatching } from "../settings.ts";

const PROJECT_MARKS: readonly string[] = ["package.json", "pnpm-workspace.yaml"];

/** npm's own files. They lie beside the first Node on PATH that is no shim, unless the user's settings move them. */
function systemNpmrcs({ env, userHome }: SettingsPlace, { prefix, globalconfig }: Table): string[] {
  const npmIn = (root: string): string | undefined =>
    ["lib/node_modules/npm", "share/nodejs/npm"].map((name) => join(root, name)).find(existsSync);
  const root = (env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && existsSync(join(folder, "node")))
    .map((folder) => dirname(dirname(realpathSync(join(folder, "node")))))
    .find(npmIn);
  const npm = root && npmIn(root);
  const folder = prefix ?? env.PREFIX ?? root;
  // Debian's npm keeps it in /etc.
  const usual = npm?.startsWith("/usr/share/") ? "/etc/npmrc" : folder && join(scalarText(folder), "etc/npmrc");
  return [npm ? join(npm, "npmrc") : "", expandTilde(scalarText(globalconfig ?? usual ?? ""), userHome)];
}

/** A key that starts with `//` names a registry, and is taken as it is. */
function npmVariables(env: Env, pattern = /^npm_config_(.+)/i): Table {
  return variablesMatching(env, pattern, (name) => (name.startsWith("//") ? name : dashed(name)));
}

function ownNpmrcs(place: SettingsPlace): ReturnType<SettingsFormat["files"]> {
  return [
    ["user", expandTilde(String(npmVariables(place.env).userconfig ?? "~/.npmrc"), place.userHome)],
    ["project", ...projectFiles(place, [".npmrc"], PROJECT_MARKS)],
  ];
}

/** The user's and the project's .npmrc, as Bun and Deno read them: without npm's own files, and most of its variables. */
export const NPMRC_SETTINGS: SettingsFormat = {
  files: (place) => [
    ["user", place.env.XDG_CONFIG_HOME && join(place.env.XDG_CONFIG_HOME, ".npmrc")],
    ...ownNpmrcs(place),
  ],
  parse: (text) => parseIni(text),
  variables: (env) => npmVariables(env, /^npm_config_(registry)$/i),
};

export const NPM_SETTINGS: SettingsFormat = {
  files(place) {
    const user = readSettings({ ...NPM_SETTINGS, files: ownNpmrcs }, { ...place, cwd: undefined });
    return [["system", ...systemNpmrcs(place, valuesInForce(user))], ...ownNpmrcs(place)];
  },
  parse: NPMRC_SETTINGS.parse,
  variables: npmVariables,
};

/** pnpm reads npm's files too. Its YAML files spell `global-dir` as `globalDir`. */
export const PNPM_SETTINGS: SettingsFormat = {
  files(place) {
    const folders = [join(place.userHome, "Library/Preferences"), configHome(place)];
    const own = folders.flatMap((folder) =>
      ["rc", "auth.ini", "config.yaml"].map((name) => join(folder, "pnpm", name)),
    );
    const npm = NPM_SETTINGS.files(place);
    return [
      ...npm.filter(([scope]) => scope !== "project"),
      ["user", ...own],
      ["project", ...projectFiles(place, [".npmrc", "pnpm-workspace.yaml"], PROJECT_MARKS)],
    ];
  },
  parse(text, path) {
    if (!path.endsWith(".yaml")) return parseIni(text);
    const data = parseYaml(text);
    const entries = Object.entries(isTable(data) ? data : {});
    return Object.fromEntries(entries.map(([key, value]) => [dashed(key.replace(/(?=[A-Z])/g, "_")), value]));
  },
  variables: (env) => ({ ...npmVariables(env), ...npmVariables(env, /^pnpm_config_(.+)/i) }),
};

/** Yarn 1's own file, with a `key value` on each line. It falls back on npm's settings. */
export const YARN_1_SETTINGS: SettingsFormat = {
  files: (place) => [
    ["user", join(place.userHome, ".yarnrc")],
    ["project", ...projectFiles(place, [".yarnrc"])],
  ],
  parse: (text) =>
    Object.fromEntries(
      [...text.matchAll(/^[ \t]*"?([^\s"#]+?)"?:?[ \t]+"?([^"\r\n]*?)"?[ \t]*$/gm)].map(([, key, value]) => [
        key,
        value,
      ]),
    ),
  variables: (env) => variablesMatching(env, /^yarn_(.+)/i),
};

/** Yarn 2 and later. */
export const YARN_SETTINGS: SettingsFormat = {
  files(place) {
    const name = place.env.YARN_RC_FILENAME || ".yarnrc.yml";
    return [
      ["user", join(place.userHome, name)],
      ["project", ...projectFiles(place, [name])],
    ];
  },
  parse: parseYaml,
  variables: (env) =>
    variablesMatching(env, /^yarn_(.+)/i, (name) =>
      name.toLowerCase().replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
    ),
};

/** The `[install]` table of Bun's own files. It falls back on npm's settings. */
export const BUN_SETTINGS: SettingsFormat = {
  files: (place) => [
    ["user", ...[place.userHome, place.env.XDG_CONFIG_HOME].map((folder) => folder && join(folder, ".bunfig.toml"))],
    ["project", ...projectFiles(place, ["bunfig.toml"], PROJECT_MARKS)],
  ],
  parse: (text) => valueAt(parseToml(text), "install"),
  variables: (env) => variablesMatching(env, /^BUN_CONFIG_(.+)/),
};
