import { statSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import type { Home, RunContext } from "../../../config/home.ts";
import { loadConfig, stringifiedList, userConfigPath } from "../../../config/load.ts";
import { type ProfileFiles, readProfileFiles } from "../../../config/profile-files.ts";
import type { Settings } from "../../../config/schema.ts";
import { unquotedComplaint, type WrittenKey } from "../../../config/settings-file.ts";
import type { WrittenValue } from "../../../config/written.ts";
import { gatewayFilesOf } from "../../../gateway/gateway.ts";
import type { GatewayFiles } from "../../../gateway/platform.ts";
import { PathGuard } from "../../../guards/path/guard.ts";
import type { Env } from "../../../platform/env.ts";
import { lazy } from "../../../platform/lazy.ts";
import type { ProblemList } from "./_source.ts";

/** The machine that is examined, with the active profile's settings. */
export interface ExaminedHost extends RunContext {
  readonly settings: Settings;
  readonly now: Date;
  /** Undefined where there are no POSIX accounts and modes. */
  readonly uid: number | undefined;
}

/** One profile's files, with the settings and the guard that follow from them. */
export interface Profile extends ProfileFiles {
  readonly isActive: boolean;
  readonly settings: Settings;
  readonly paths: () => PathGuard;
  /** What its gateway would run with. */
  readonly gateway: GatewayFiles;
  /** The text items of a list setting, each named by itself, with `${VAR}` left as it is written. */
  readonly items: (key: string) => WrittenValue<string>[];
}

/** The default profile and every named one, whether or not they have files. */
export async function readProfiles(host: ExaminedHost, problems: ProblemList): Promise<Profile[]> {
  const { root, profile: active } = host.home;
  const parent = join(root, "profiles");
  const named = problems
    .namesIn(parent)
    .map((name) => join(parent, name))
    .filter((folder) => problems.attempt(folder, () => statSync(folder, { throwIfNoEntry: false })?.isDirectory()));
  const profiles: Profile[] = [];
  for (const folder of new Set([root, ...named, active]))
    profiles.push(await readProfile({ ...host.home, profile: folder }, profiles[0], host, problems));
  return profiles;
}

async function readProfile(
  home: Home,
  root: Profile | undefined,
  host: ExaminedHost,
  problems: ProblemList,
): Promise<Profile> {
  const isActive = home.profile === host.home.profile;
  const files = await readProfileFiles(home, host, problems);
  const settings = (isActive ? undefined : await settingsOf(home, host.env, problems)) ?? host.settings;
  const isWhole = files.isWhole && !problems.all.some(({ path }) => path === userConfigPath(home));
  return {
    ...files,
    isActive,
    isWhole,
    gateway: gatewayFilesOf({ ...files, isWhole }, root ?? files, problems),
    settings,
    paths: lazy(() => new PathGuard({ ...host, home, settings })),
    items: (key) => itemsOf(files.setting(key)),
  };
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
