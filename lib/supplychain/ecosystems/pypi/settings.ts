// Where pip and uv keep their settings.

import { existsSync } from "node:fs";
import { devNull } from "node:os";
import { basename, delimiter, isAbsolute, join, resolve } from "node:path";
import type { Table } from "../../../platform/data.ts";
import { parseToml, scalarText, valueAt } from "../../../platform/data.ts";
import type { SettingsFormat, SettingsLayer } from "../settings.ts";
import { configHome, dashed, projectFiles, valuesInForce, variablesMatching } from "../settings.ts";

/** pip's keys are `SECTION.OPTION`, and a variable's section is `:env:`. */
export const PIP_SETTINGS: SettingsFormat = {
  files(place) {
    const { env, userHome, venv = env.VIRTUAL_ENV } = place;
    const named = env.PIP_CONFIG_FILE ?? "";
    if (named === devNull) return [];
    const name = process.platform === "win32" ? "pip.ini" : "pip.conf";
    const below = (...folders: (string | undefined)[]): string[] =>
      folders.flatMap((folder) => (folder ? [join(folder, "pip", name)] : []));
    const shared = (env.XDG_CONFIG_DIRS || "/etc/xdg").split(delimiter);
    const user = [
      join(userHome, ".pip", name),
      ...below(configHome(place), join(userHome, "Library", "Application Support"), env.APPDATA),
    ];
    const replacesUser =
      named !== "" && (isAbsolute(named) || place.cwd) && existsSync(resolve(place.cwd ?? "", named));
    return [
      ["system", ...below(...shared, "/Library/Application Support", env.ProgramData), "/etc/pip.conf"],
      ["user", ...(replacesUser ? [] : user)],
      ["project", venv && join(venv, name)],
      ["user", named],
    ];
  },
  parse: parsePipConf,
  variables: (env) => variablesMatching(env, /^PIP_(.+)/, (name) => `:env:.${dashed(name)}`),
};

/** The options in force for `pip install`, by name. Its own section outranks `[global]`, whichever file that is in. */
export function pipOptions(layers: readonly SettingsLayer[]): Record<string, string> {
  const entries = Object.entries(valuesInForce(layers));
  return Object.fromEntries(
    ["global.", "install.", ":env:."].flatMap((section) =>
      entries.flatMap(([key, value]) =>
        value && key.startsWith(section) ? [[key.slice(section.length), String(value)]] : [],
      ),
    ),
  );
}

/** Reads Python's kind of INI, in which a line that is indented more deeply than its key continues the value. */
function parsePipConf(text: string): Table {
  const settings: [key: string, value: string][] = [];
  let section = "";
  let keyIndent = Number.POSITIVE_INFINITY;
  for (const line of text.split(/\r\n?|\n/).filter((each) => /^\s*[^\s#;]/.test(each))) {
    const indent = line.search(/\S/);
    const [, header] = /^\s*\[(.+)\]/.exec(line) ?? [];
    const [, key, value = ""] = /^\s*(?:--)?([\w-]+)\s*[=:](.*)$/.exec(line) ?? [];
    const last = settings.at(-1);
    if (last && indent > keyIndent) last[1] = `${last[1]} ${line.trim()}`.trim();
    else if (header !== undefined) [section, keyIndent] = [header, Number.POSITIVE_INFINITY];
    else if (key !== undefined) {
      keyIndent = indent;
      settings.push([`${section}.${dashed(key)}`, value.trim()]);
    }
  }
  return Object.fromEntries(settings);
}

export const UV_SETTINGS: SettingsFormat = {
  files(place) {
    const { env } = place;
    if (env.UV_CONFIG_FILE) return [["user", env.UV_CONFIG_FILE]];
    if (meansYes(env.UV_NO_CONFIG)) return [];
    return [
      ["system", "/etc/uv/uv.toml", "/etc/xdg/uv/uv.toml"],
      ["user", join(env.XDG_CONFIG_HOME || env.APPDATA || configHome(place), "uv", "uv.toml")],
      ["project", ...projectFiles(place, ["pyproject.toml", "uv.toml"])],
    ];
  },
  parse: (text, path) =>
    basename(path) === "pyproject.toml" ? valueAt(parseToml(text), "tool", "uv") : parseToml(text),
  variables: (env) => variablesMatching(env, /^UV_(.+)/),
};

/** Whether a value means yes, as pip and uv spell it. */
export function meansYes(value: unknown): boolean {
  return /^(?:1|y|yes|t|true|on)$/i.test(scalarText(value));
}

/** Poetry's own files, and the `[tool.poetry]` table of the project. */
export const POETRY_SETTINGS: SettingsFormat = {
  files(place) {
    const { env, userHome } = place;
    const usual =
      process.platform === "darwin" ? join(userHome, "Library/Application Support") : env.APPDATA || configHome(place);
    const folder = env.POETRY_CONFIG_DIR || join(usual, "pypoetry");
    return [
      ["user", join(folder, "config.toml"), join(folder, "auth.toml")],
      ["project", ...projectFiles(place, ["pyproject.toml", "poetry.toml"])],
    ];
  },
  parse: (text, path) =>
    basename(path) === "pyproject.toml" ? valueAt(parseToml(text), "tool", "poetry") : parseToml(text),
  variables: (env) => variablesMatching(env, /^POETRY_(.+)/),
};

/** The indexes of PDM and Pipenv, which both call them sources. */
export const SOURCE_SETTINGS: SettingsFormat = {
  files: (place) => [
    ["user", join(configHome(place), "pdm", "config.toml")],
    ["project", ...projectFiles(place, ["pyproject.toml", "pdm.toml", "Pipfile"])],
  ],
  parse: (text, path) =>
    basename(path) === "pyproject.toml" ? valueAt(parseToml(text), "tool", "pdm") : parseToml(text),
  variables: (env) => ({ source: [{ url: env.PDM_PYPI_URL }, { url: env.PIPENV_PYPI_MIRROR }] }),
};
