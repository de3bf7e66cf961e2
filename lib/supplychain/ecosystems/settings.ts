// The one reader of package managers' settings. Each ecosystem says where its managers keep them, and in which syntax.

import { existsSync } from "node:fs";
import { devNull } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import type { Table } from "../../platform/data.ts";
import { isTable } from "../../platform/data.ts";
import type { Env } from "../../platform/env.ts";
import { causeOf } from "../../platform/errors.ts";
import { isWithin, upwards } from "../../platform/paths.ts";
import { MIB, readTextIfPresent } from "../../platform/read.ts";

/** Where a manager would be started. Without `cwd`, a project's files and relative paths are passed over. */
export interface SettingsPlace {
  readonly userHome: string;
  readonly env: Env;
  readonly cwd?: string | undefined;
  /** The manager's own arguments, whose options outrank every setting. */
  readonly args?: readonly string[] | undefined;
  /** The Python environment that pip belongs to. */
  readonly venv?: string | undefined;
  /** A checkout that has no say: the files in it, and any other project's, are passed over. */
  readonly distrusted?: string;
}

type SettingsScope = "system" | "user" | "project" | "environment";

/** How one manager keeps its settings. */
export interface SettingsFormat {
  /** Its files in each scope, the weakest first. */
  readonly files: (place: SettingsPlace) => readonly (readonly [SettingsScope, ...(string | undefined)[]])[];
  readonly parse: (text: string, path: string) => unknown;
  /** The settings that variables make, under the keys that a file would use. */
  readonly variables: (env: Env) => Table;
}

/** What one file, or the environment, sets. */
export interface SettingsLayer {
  readonly scope: SettingsScope;
  readonly path?: string;
  readonly values: Table;
  /** Why the file could not be read. */
  readonly problem?: string;
}

/** A manager's settings here, the weakest layer first. No program is started to find out. */
export function readSettings(format: SettingsFormat, place: SettingsPlace): SettingsLayer[] {
  const layers = format.files(place).flatMap(([scope, ...names]) =>
    names.flatMap((name): SettingsLayer[] => {
      if (!name || (!isAbsolute(name) && place.cwd === undefined)) return [];
      const path = resolve(place.cwd ?? "", name);
      if (place.distrusted && (scope === "project" || isWithin(path, place.distrusted))) return [];
      try {
        const text = path === devNull ? undefined : readTextIfPresent(path, MIB);
        const values = text && format.parse(text, path);
        return text === undefined ? [] : [{ scope, path, values: isTable(values) ? values : {} }];
      } catch (error) {
        return [{ scope, path, values: {}, problem: causeOf(error) }];
      }
    }),
  );
  return [...layers, { scope: "environment", values: format.variables(place.env) }];
}

/** The value in force for each top-level key. */
export function valuesInForce(layers: readonly SettingsLayer[]): Table {
  return Object.fromEntries(layers.flatMap(({ values }) => Object.entries(values)));
}

/** The variables that a pattern matches, each under the key that `keyOf` makes of the pattern's group. */
export function variablesMatching(env: Env, pattern: RegExp, keyOf: (name: string) => string = dashed): Table {
  return Object.fromEntries(
    Object.entries(env).flatMap(([variable, value]) => {
      const name = pattern.exec(variable)?.[1];
      return name && value ? [[keyOf(name), value]] : [];
    }),
  );
}

/** `INDEX_URL` as `index-url`. */
export function dashed(name: string): string {
  return name.toLowerCase().replace(/(?!^)_/g, "-");
}

export function configHome({ env, userHome }: SettingsPlace): string {
  return env.XDG_CONFIG_HOME || join(userHome, ".config");
}

/** Files with these names in the working directory and in each folder above it that has one of `marks`, the farthest first. */
export function projectFiles({ cwd }: SettingsPlace, names: readonly string[], marks = names): string[] {
  const isProject = (folder: string): boolean => folder === cwd || marks.some((mark) => existsSync(join(folder, mark)));
  const folders = cwd === undefined ? [] : [...upwards(cwd)].filter(isProject).reverse();
  return folders.flatMap((folder) => names.map((name) => join(folder, name)));
}
