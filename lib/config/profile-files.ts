import { basename, join } from "node:path";
import type { Env } from "../platform/env.ts";
import { lazy } from "../platform/lazy.ts";
import { readEnvFile } from "./env-file.ts";
import type { Home, UserContext } from "./home.ts";
import { managedConfigPath, userConfigPath } from "./load.ts";
import { SettingsFile, type WrittenKey } from "./settings-file.ts";
import type { UnreadableList, WrittenValue } from "./written.ts";

/** What one profile's config.yaml and `.env` say, and where. */
export interface ProfileFiles {
  /** Undefined for the default profile. */
  readonly name: string | undefined;
  readonly home: Home;
  /** False if one of its files could not be read. What seems to be unset then proves nothing. */
  readonly isWhole: boolean;
  readonly config: SettingsFile | undefined;
  /** The variables of its `.env` that have a value. */
  readonly dotEnv: readonly WrittenValue<string>[];
  /** The names that its `.env` sets to nothing. */
  readonly blanks: ReadonlySet<string>;
  /** The environment, if that speaks for this profile. */
  readonly shell: Env;
  /** The administrator's value for a dotted key, or else the profile's. */
  readonly setting: (key: string) => WrittenKey | undefined;
  /** Every key in force in either file. */
  readonly everything: () => WrittenKey[];
  /** Each place that sets a variable. The `.env` comes first, since Hermes Agent lets it win. */
  readonly variables: (name: string) => WrittenValue<string>[];
}

/** Reads the files of the profile at `home`, which need not be the user's active one. */
export async function readProfileFiles(
  home: Home,
  { env, home: active }: UserContext,
  problems: UnreadableList,
): Promise<ProfileFiles> {
  const name = home.profile === home.root ? undefined : basename(home.profile);
  const [configPath, envPath] = [userConfigPath(home), join(home.profile, ".env")];
  const managed = await SettingsFile.read(managedConfigPath(home), env, problems);
  const config = await SettingsFile.read(configPath, env, problems, name);
  const assigned = problems.attempt(envPath, () => readEnvFile(envPath, env, name));
  const dotEnv = assigned?.filter(({ value }) => value) ?? [];
  // The shell speaks only for the profile that it would start, and only if that has been set up.
  const shell: Env = home.profile === active.profile && (config || assigned) ? env : {};
  return {
    name,
    home,
    isWhole: !problems.all.some(({ path }) => path === configPath || path === envPath),
    config,
    dotEnv,
    blanks: new Set(assigned?.filter(({ value }) => !value).map((each) => each.name)),
    shell,
    setting: (key) => managed?.at(key.split(".")) ?? config?.at(key.split(".")),
    everything: lazy(() => [
      ...(managed?.everything() ?? []),
      ...(config?.everything() ?? []).filter(({ keys }) => !managed?.at(keys)),
    ]),
    variables: (variable) =>
      [dotEnv.find((each) => each.name === variable), inShell(variable, shell, home)].filter((each) => !!each),
  };
}

/** A variable of the environment, if it is set. It has no file, so it is reported at the profile's folder. */
export function inShell(name: string, env: Env, home: Home): WrittenValue<string> | undefined {
  const value = env[name]?.trim();
  return value ? { name, value, path: home.profile, isEnvironment: true } : undefined;
}
