import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../platform/atomic.ts";
import { check, isTable } from "../platform/data.ts";
import type { Env } from "../platform/env.ts";
import { causeOf, Failure, quietly, UsageError } from "../platform/errors.ts";
import { withFileLock } from "../platform/lock.ts";
import { type Home, lockFolder } from "./home.ts";
import { managedConfigPath, readLayer, stringifiedList, userConfigPath } from "./load.ts";
import { settingFor } from "./schema.ts";
import { writtenAt } from "./tree.ts";
import { parseSwitch } from "./values.ts";
import { parseYamlFile, readSettingsText, readYamlFile, type YamlFile } from "./yaml-file.ts";

/** New values by dotted key, each computed from the value as written. Undefined removes the key. */
export type Changes = Readonly<Record<string, (written: unknown) => unknown>>;

const PRIVATE = 0o600;

/** Changes the user's config.yaml under its lock. Returns whether anything changed. */
export async function updateConfig(home: Home, env: Env, changes: Changes): Promise<boolean> {
  refuseIfReadOnly(home, env);
  const managed = await readYamlFile(managedConfigPath(home));
  for (const key of Object.keys(changes)) refuseIfManaged(managed, key);
  return updateYamlFile(userConfigPath(home), home, PRIVATE, changes, (file) => readLayer(file, env));
}

/** Reads, changes and replaces a YAML file under its lock. Nothing is written unless the result passes `validate`. */
export function updateYamlFile(
  path: string,
  home: Home,
  mode: number,
  changes: Changes,
  validate?: (file: YamlFile) => Promise<unknown>,
): Promise<boolean> {
  return withFileLock(path, lockFolder(home), async () => {
    const { editYaml } = await import("./_yaml-edit.ts");
    const original = await readYamlFile(path);
    let file = original;
    for (const [key, change] of Object.entries(changes)) {
      const keys = key.split(".");
      const written = writtenAt(file.data, keys);
      const value = change(written);
      if (Bun.deepEquals(value, written)) continue;
      refuseIfInsideValue(file, keys);
      if (isTable(written) && Object.keys(written).length > 0 && value !== undefined && !isTable(value)) {
        throw new UsageError(
          `${key} is a section; set a key inside it, such as ${key}.${Object.keys(written)[0]}, or unset it first`,
        );
      }
      file = await parseYamlFile(path, editYaml(file, keys, value));
    }
    await validate?.(file);
    if (file !== original) writeAtomically(path, file.text, mode);
    return file !== original;
  });
}

/** The items of a list setting, for adding to or removing from. Anything else is refused, not overwritten. */
export function itemsOf(written: unknown, key: string): unknown[] {
  const items = stringifiedList(written) ?? written ?? [];
  if (Array.isArray(items)) return items;
  throw new UsageError(`${key} is not a list, so nothing was changed; correct it first`);
}

/** What to store for text typed on the command line: a checked value for a known key, and a plain reading otherwise. */
export function valueFromText(key: string, text: string): unknown {
  const value = plainReading(text);
  const setting = settingFor(key);
  if (!setting || /\$\{\w+\}/.test(text)) return value;
  try {
    return check(setting.schema, typeof setting.default === "string" ? text : value, key);
  } catch (error) {
    const example = Array.isArray(setting.default) ? `, such as '["a", "b"]'` : "";
    throw new UsageError(causeOf(error) + example);
  }
}

function plainReading(text: string): unknown {
  if (text === "true" || text === "false") return text === "true";
  // Only if nothing is lost: 1.10 and 007 stay text.
  if (/^-?\d/.test(text) && String(Number(text)) === text) return Number(text);
  if (!/^[[{]/.test(text)) return text;
  const bare = text.replace(/"[^"]*"|'[^']*'/g, "").split(/[\s,[\]{}]+/);
  const lossy = bare.find(
    (word) => /^[-+]?\d/.test(word) && !Number.isNaN(Number(word)) && String(Number(word)) !== word,
  );
  if (lossy) throw new UsageError(`${lossy} would change if it were read as a number; put it in quotes`);
  return quietly(() => Bun.YAML.parse(text)) ?? text;
}

/** Lets `edit` rewrite the whole of config.yaml, even a broken one, and saves the result only if it is sound. */
export async function rewriteConfig(home: Home, env: Env, edit: (text: string) => string): Promise<boolean> {
  refuseIfReadOnly(home, env);
  const path = userConfigPath(home);
  const before = readSettingsText(path);
  const after = edit(before);
  await readLayer(await parseYamlFile(path, after), env);
  if (after === before) return false;
  await withFileLock(path, lockFolder(home), () => {
    if (readSettingsText(path) !== before) throw new Failure(`${path} changed while you were editing it`);
    writeAtomically(path, after, PRIVATE);
  });
  return true;
}

function refuseIfReadOnly(home: Home, env: Env): void {
  const marker = [home.profile, home.root].map((folder) => join(folder, ".managed")).find(existsSync);
  const byVariable = env.HERMES_MANAGED && parseSwitch(env.HERMES_MANAGED) !== false;
  if (!byVariable && !marker) return;
  throw new Failure(`this installation is managed (${marker ?? "HERMES_MANAGED is set"}), so settings are not saved`);
}

function refuseIfManaged(managed: YamlFile, key: string): void {
  const keys = key.split(".");
  if (writtenAt(managed.data, keys) === undefined && enclosingValue(managed, keys) === undefined) return;
  throw new Failure(`${key} is managed by your administrator in ${managed.path} and cannot be changed`);
}

function refuseIfInsideValue(file: YamlFile, keys: readonly string[]): void {
  const holder = enclosingValue(file, keys);
  if (holder) throw new UsageError(`${file.path}: ${holder} is a value, not a section, so it has no ${keys.at(-1)}`);
}

/** The dotted key above `keys` that holds a list or a scalar, if there is one. */
function enclosingValue(file: YamlFile, keys: readonly string[]): string | undefined {
  const above = keys.slice(1).map((_, index) => keys.slice(0, index + 1));
  return above.find((section) => !isTable(writtenAt(file.data, section) ?? {}))?.join(".");
}
