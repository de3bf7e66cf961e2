import { statSync } from "node:fs";
import { basename, join } from "node:path";
import * as v from "valibot";
import type { Home, RunContext } from "../../../config/home.ts";
import { loadConfig, managedConfigPath, stringifiedList, userConfigPath } from "../../../config/load.ts";
import type { Settings } from "../../../config/schema.ts";
import { PathGuard } from "../../../guards/path/guard.ts";
import type { Env } from "../../../platform/env.ts";
import { lazy } from "../../../platform/lazy.ts";
import { readEnvFile } from "./_env-file.ts";
import { SettingsFile, unquotedComplaint, type WrittenKey } from "./_settings-file.ts";
import type { ProblemList, WrittenValue } from "./_source.ts";

/** The machine that is examined, with the active profile's settings. */
export interface ExaminedHost extends RunContext {
  readonly settings: Settings;
  readonly now: Date;
  /** Undefined where there are no POSIX accounts and modes. */
  readonly uid: number | undefined;
}

/** What one profile's files say. */
export interface Profile {
  /** Undefined for the default profile. */
  readonly name: string | undefined;
  readonly home: Home;
  readonly isActive: boolean;
  /** False if one of its files could not be read. What seems to be unset then proves nothing. */
  readonly isWhole: boolean;
  readonly settings: Settings;
  readonly config: SettingsFile | undefined;
  readonly dotEnv: readonly WrittenValue<string>[];
  readonly paths: () => PathGuard;
  /** The administrator's value for a dotted key, or else the profile's. */
  readonly setting: (key: string) => WrittenKey | undefined;
  /** The text items of a list setting, each named by itself, with `${VAR}` left as it is written. */
  readonly items: (key: string) => WrittenValue<string>[];
  /** Every key in force in either file. */
  readonly everything: () => WrittenKey[];
  /** Each place that sets a variable. The `.env` comes first, since Hermes Agent lets it win. */
  readonly variables: (name: string) => WrittenValue<string>[];
}

/** The default profile and every named one, whether or not they have files. */
export async function readProfiles(host: ExaminedHost, problems: ProblemList): Promise<Profile[]> {
  const { root, profile: active } = host.home;
  const parent = join(root, "profiles");
  const named = problems
    .namesIn(parent)
    .map((name) => join(parent, name))
    .filter((folder) => problems.attempt(folder, () => statSync(folder, { throwIfNoEntry: false })?.isDirectory()));
  const managed = await SettingsFile.read(managedConfigPath(host.home), host.env, problems);
  const profiles: Profile[] = [];
  for (const folder of new Set([root, ...named, active]))
    profiles.push(await readProfile({ ...host.home, profile: folder }, managed, host, problems));
  return profiles;
}

async function readProfile(
  home: Home,
  managed: SettingsFile | undefined,
  host: ExaminedHost,
  problems: ProblemList,
): Promise<Profile> {
  const name = home.profile === home.root ? undefined : basename(home.profile);
  const isActive = home.profile === host.home.profile;
  const [configPath, envPath] = [userConfigPath(home), join(home.profile, ".env")];
  const config = await SettingsFile.read(configPath, host.env, problems, name);
  const dotEnv = problems.attempt(envPath, () => readEnvFile(envPath, host.env, name));
  const settings = (isActive ? undefined : await settingsOf(home, host.env, problems)) ?? host.settings;
  // The shell speaks only for the profile that it would start, and only if that has been set up.
  const shell: Env = isActive && (config || dotEnv) ? host.env : {};

  const setting = (key: string): WrittenKey | undefined => managed?.at(key.split(".")) ?? config?.at(key.split("."));
  return {
    name,
    home,
    isActive,
    isWhole: !problems.all.some(({ path }) => path === configPath || path === envPath),
    settings,
    config,
    dotEnv: dotEnv ?? [],
    paths: lazy(() => new PathGuard({ ...host, home, settings })),
    setting,
    items: (key) => itemsOf(setting(key)),
    everything: lazy(() => [
      ...(managed?.everything() ?? []),
      ...(config?.everything() ?? []).filter(({ keys }) => !managed?.at(keys)),
    ]),
    variables: (variable) =>
      [dotEnv?.find((each) => each.name === variable), inShell(variable, shell, home)].filter((each) => !!each),
  };
}

/** A variable of the environment, if it is set. It has no file, so it is reported at the profile's folder. */
export function inShell(name: string, env: Env, home: Home): WrittenValue<string> | undefined {
  const value = env[name]?.trim();
  return value ? { name, value, path: home.profile, isEnvironment: true } : undefined;
}

async function settingsOf(home: Home, env: Env, problems: ProblemList): Promise<Settings | undefined> {
  try {
    return (await loadConfig(home, env)).settings;
  } catch (error) {
    problems.add(userConfigPath(home), unquotedComplaint(error, userConfigPath(home)));
    return undefined;
  }
}

const Items = v.fallback(v.array(v.fallback(v.pipe(v.string(), v.trim()), "")), []);

/** The text items of a list, which a variable spells as JSON. */
export function itemsOf(list: WrittenKey | WrittenValue | undefined): WrittenValue<string>[] {
  if (!list) return [];
  const lineOf = (index: number): WrittenValue["line"] =>
    "lineOfItem" in list ? () => list.lineOfItem(index) : list.line;
  return v
    .parse(Items, stringifiedList(list.value) ?? list.value)
    .flatMap((value, index) => (value ? [{ ...list, name: value, value, line: lineOf(index) }] : []));
}

const Word = v.fallback(v.pipe(v.string(), v.trim(), v.toLowerCase()), "");

/** A value as a lower-case word; empty if it is unset or not text. */
export function wordOf(written: WrittenValue | undefined): string {
  return v.parse(Word, written?.value);
}
