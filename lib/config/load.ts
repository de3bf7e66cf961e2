import { join } from "node:path";
import { check, isTable, parseYaml, type Table } from "../platform/data.ts";
import type { Env } from "../platform/env.ts";
import { causeOf, failingAs, quietly, UsageError } from "../platform/errors.ts";
import { onlyForbids, straySettings } from "./_stray-settings.ts";
import type { Home } from "./home.ts";
import { damageIn, type StrayKey, strayWarning } from "./rule-lists.ts";
import { SETTINGS, type Setting, type SettingKey, type Settings } from "./schema.ts";
import { expanded, merged, withValueAt, writtenAt } from "./tree.ts";
import { parseSwitch } from "./values.ts";
import { placeOf, readYamlFile, type YamlFile } from "./yaml-file.ts";

/** The settings in force: the defaults, under the user's file, under the environment, under the administrator's. */
export interface Config {
  readonly settings: Settings;
  /** Which layer each key's value comes from, if it is not the default. */
  readonly origins: Readonly<Partial<Record<SettingKey, "user" | "environment" | "managed">>>;
  /** Both files merged, unknown keys included. */
  readonly written: Table;
  readonly warnings: readonly string[];
}

/** One file's checked values. */
interface Layer {
  readonly known: Table;
  readonly written: Table;
  readonly warnings: string[];
  /** Rules that forbid, and count although they are not in their place. */
  readonly strays: StrayKey[];
}

export function userConfigPath(home: Home): string {
  return join(home.profile, "config.yaml");
}

export function managedConfigPath(home: Home): string {
  return join(home.managed, "config.yaml");
}

/** Reads both files. Throws a UsageError, with file and line, if either is broken. */
export async function loadConfig(home: Home, env: Env): Promise<Config> {
  const user = await readLayer(await readYamlFile(userConfigPath(home)), env);
  const managed = await readLayer(await readYamlFile(managedConfigPath(home)), env);
  const defaults = Object.fromEntries(Object.entries(SETTINGS).map(([key, setting]) => [key, setting.default]));
  const environment = environmentLayer(env);
  const layers = Object.entries({ user, environment, managed });
  const settings: Table = { ...defaults, ...user.known, ...environment.known, ...managed.known };
  for (const stray of [...user.strays.filter(({ meant }) => !(meant in managed.known)), ...managed.strays])
    settings[stray.meant] = withStray(settings[stray.meant], stray);
  return {
    settings: settings as Settings,
    origins: Object.fromEntries(layers.flatMap(([name, { known }]) => Object.keys(known).map((key) => [key, name]))),
    written: merged(user.written, managed.written),
    warnings: layers.flatMap(([, layer]) => layer.warnings),
  };
}

/** A list with a stray key's rules added, so that a guess takes none away; or a switch turned on. */
function withStray(inForce: unknown, { meant, items }: StrayKey): unknown {
  if (!Array.isArray(inForce)) return true;
  return check(SETTINGS[meant as SettingKey].schema, [...inForce, ...items.filter((item) => typeof item === "string")]);
}

function environmentLayer(env: Env): Layer {
  const layer: Layer = { known: {}, written: {}, warnings: [], strays: [] };
  for (const [key, { schema, variable }] of Object.entries<Setting<unknown>>(SETTINGS)) {
    if (!variable || !env[variable]) continue;
    try {
      layer.known[key] = check(schema, env[variable], variable);
    } catch (error) {
      layer.warnings.push(`${causeOf(error)}; ignoring it`);
    }
  }
  return layer;
}

/** The value in force at a dotted key, which may be a whole section; with no key, everything. */
export function effectiveValue(config: Config, key?: string): unknown {
  const tree = Object.entries(config.settings).reduce(
    (whole, [name, value]) => withValueAt(whole, name.split("."), value),
    config.written,
  );
  return writtenAt(tree, key?.split(".") ?? []);
}

/** Checks every known key that a file sets. */
export async function readLayer(file: YamlFile, env: Env): Promise<Layer> {
  const filled = failingAs(UsageError, file.path, () => expanded(file.data, env));
  const layer: Layer = { known: {}, written: filled, warnings: [], strays: [] };
  if (file.text === "") return layer;
  for (const [key, setting] of Object.entries<Setting<unknown>>(SETTINGS)) {
    const keys = key.split(".");
    await requireSections(file, keys);
    const written = writtenAt(setting.isLiteral ? file.data : layer.written, keys);
    if (written === undefined) continue;
    const list = Array.isArray(setting.default) ? stringifiedList(written) : undefined;
    if (list)
      layer.warnings.push(`${await placeOf(file, keys)}: ${key} is a list inside a string; re-save it as a list`);
    const damage = await damageIn(file, keys, writtenAt(file.data, keys));
    if (damage && onlyForbids(key)) throw new UsageError(damage);
    if (damage) layer.warnings.push(damage);
    try {
      layer.known[key] = check(setting.schema, list ?? written, key);
    } catch (error) {
      const message = `${await placeOf(file, keys)}: ${causeOf(error)}`;
      if (setting.ifMalformed === undefined) throw new UsageError(message);
      layer.warnings.push(`${message}; using ${JSON.stringify(setting.ifMalformed)}`);
      layer.known[key] = setting.ifMalformed;
    }
  }
  for (const stray of straySettings(layer.written)) {
    if (onlyForbids(stray.meant)) layer.strays.push(stray);
    layer.warnings.push(await strayWarning(file, stray, onlyForbids(stray.meant)));
  }
  return layer;
}

/** The list in a string such as `'["a", "b"]'`, as early Hermes Agent releases saved lists. */
export function stringifiedList(value: unknown): unknown[] | undefined {
  if (typeof value !== "string" || !/^\s*(?:\[|- )/.test(value)) return undefined;
  const parsed = quietly(() => parseYaml(value));
  return Array.isArray(parsed) ? parsed : undefined;
}

/** Throws unless each key above the last is a section: `approvals: off` must not read as "no such settings". */
async function requireSections(file: YamlFile, keys: readonly string[]): Promise<void> {
  for (let depth = 1; depth < keys.length; depth++) {
    const section = keys.slice(0, depth);
    const value = writtenAt(file.data, section);
    if (value === undefined || isTable(value)) continue;
    throw new UsageError(`${await placeOf(file, section)}: ${section.join(".")}: expected a section of settings`);
  }
}

/** The setting or the variable that forbids installing anything on first use, if one does. */
export function lazyInstallBlocker(settings: Settings, env: Env): string | undefined {
  if (!settings["security.allow_lazy_installs"]) return "security.allow_lazy_installs";
  const { HERMES_DISABLE_LAZY_INSTALLS: disables } = env;
  return disables && parseSwitch(disables) !== false ? "HERMES_DISABLE_LAZY_INSTALLS" : undefined;
}
