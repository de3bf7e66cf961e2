import { join } from "node:path";
import * as v from "valibot";
import { stringifiedList } from "../../../config/load.ts";
import { parseSwitch } from "../../../config/values.ts";
import type { SettingSource, WrittenValue } from "../../../config/written.ts";
import { GATEWAY_SECRETS } from "../../../guards/env/own-secrets.ts";
import { mapped, parseJson, TableSchema } from "../../../platform/data.ts";
import { FormatError } from "../../../platform/errors.ts";
import { MIB, readText } from "../../../platform/read.ts";
import { PAIRING_FOLDERS } from "./_private-files.ts";
import type { ProblemList } from "./_source.ts";
import type { Profile } from "./profile.ts";

/** A messaging platform that a profile's files mention, and all that they say about who may use it. */
export interface Platform {
  readonly name: string;
  /** The setting that shows that the gateway would connect to it. */
  readonly connection: SettingSource | undefined;
  readonly allowAll: WrittenValue | undefined;
  /** How many users have been approved by pairing; undefined if a file could not be read. */
  readonly paired: number | undefined;
  /** Lists of users, groups and roles. */
  readonly lists: readonly WrittenValue[];
  readonly policies: readonly WrittenValue[];
  readonly allowBots: WrittenValue | undefined;
}

/** The platforms that sign in with something other than a secret in `.env`, and the variables that show it. */
const OTHER_SIGN_INS: Readonly<Record<string, readonly string[]>> = { signal: ["SIGNAL_ACCOUNT"], whatsapp: [] };
const SIGN_INS: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({ ...GATEWAY_SECRETS, ...OTHER_SIGN_INS }),
);

const LIST_VARIABLES: readonly string[] = [
  "ALLOWED_USERS",
  "ALLOWED_ROLES",
  "GROUP_ALLOWED_USERS",
  "GROUP_ALLOWED_CHATS",
];
const LIST_KEYS: readonly string[] = ["allow_from", "allowed_users", "group_allow_from", "group_allowed_chats"];

/** The built-in platforms, and those of plugins, which follow the same naming. */
function platformsOf(profile: Profile, problems: ProblemList): Platform[] {
  const approvals = approvalFilesOf(profile, problems);
  const inVariables = profile.dotEnv.flatMap(
    ({ name }) => /^([A-Z\d_]+?)(?:_GROUP)?_(?:ALLOW_ALL_USERS|ALLOWED_USERS)$/.exec(name)?.[1]?.toLowerCase() ?? [],
  );
  const inConfig = profile.everything().flatMap(({ name }) => /^(?:gateway\.)?platforms\.(\w+)$/.exec(name)?.[1] ?? []);
  const names = new Set([
    ...SIGN_INS.keys(),
    ...inVariables,
    ...inConfig,
    ...approvals.map(({ platform }) => platform),
  ]);
  // The first holds for every platform, and the second is how qqbot's variables begin.
  return [...names.difference(new Set(["gateway", "qq"]))].sort().map((name) => {
    const own = approvals.filter(({ platform }) => platform === name);
    const paired = own.map(({ path }) => problems.attempt(path, () => approvedIn(path)));
    const settings = settingsOf(name, profile);
    return {
      ...settings,
      connection: settings.connection ?? own.find((_, index) => paired[index]?.length),
      paired: paired.includes(undefined) ? undefined : new Set(paired.flat()).size,
    };
  });
}

function settingsOf(name: string, profile: Profile): Omit<Platform, "paired"> {
  const prefix = name === "qqbot" ? "QQ" : name.toUpperCase();
  const sections = [name, `platforms.${name}`, `gateway.platforms.${name}`].flatMap((each) => [each, `${each}.extra`]);
  const variable = (suffix: string): WrittenValue[] => profile.variables(`${prefix}_${suffix}`).slice(0, 1);
  const keys = (key: string): WrittenValue[] =>
    sections.flatMap((section) => profile.setting(`${section}.${key}`) ?? []);
  const either = (key: string): WrittenValue[] => [...variable(key.toUpperCase()), ...keys(key)];

  // A token in the shell may be there for other software, so only one in the profile's files counts.
  const signIn = profile.dotEnv.find((each) => SIGN_INS.get(name)?.includes(each.name));
  const enabled = [...profile.dotEnv.filter((each) => each.name === `${prefix}_ENABLED`), ...keys("enabled")];
  const isDisabled = enabled.length > 0 && !enabled.some(isOn);
  const token = keys("token").find(({ value }) => value !== "");
  return {
    name,
    connection: isDisabled ? undefined : (signIn ?? enabled.find(isOn) ?? token),
    allowAll: either("allow_all_users").slice(0, 1).find(isOn),
    lists: [...LIST_VARIABLES.flatMap(variable), ...LIST_KEYS.flatMap(keys)].filter((list) => idsIn(list).length > 0),
    policies: [...either("dm_policy"), ...either("group_policy")],
    allowBots: either("allow_bots")[0],
  };
}

function isOn({ value }: WrittenValue): boolean {
  return parseSwitch(value) === true;
}

const Id = mapped(v.union([v.string(), v.number()]), String);
const Ids = v.fallback(v.union([Id, v.array(v.fallback(Id, ""))]), "");

/** The entries of a list, which YAML, JSON or commas may spell. They are for counting, never for printing. */
export function idsIn({ value }: WrittenValue): string[] {
  return [v.parse(Ids, stringifiedList(value) ?? value)]
    .flat()
    .flatMap((text) => text.split(","))
    .map((id) => id.trim())
    .filter(Boolean);
}

/** The pairing files of approved users. Those of pending requests hold the codes, and are never opened. */
function approvalFilesOf({ home, name }: Profile, problems: ProblemList): (SettingSource & { platform: string })[] {
  return PAIRING_FOLDERS.map((folder) => join(home.profile, folder)).flatMap((folder) =>
    problems.namesIn(folder).flatMap((file) => {
      const platform = /^(\w+)-approved\.json$/.exec(file)?.[1];
      return platform ? [{ platform, path: join(folder, file), profile: name }] : [];
    }),
  );
}

function approvedIn(path: string): string[] {
  const text = readText(path, 16 * MIB);
  try {
    return Object.keys(v.parse(TableSchema, parseJson(text)));
  } catch {
    // The parser's own complaint could quote a user's id.
    throw new FormatError("not a JSON object of approved users");
  }
}

/** A profile's messaging gateway. */
export interface Gateway {
  /** A setting that shows that the profile has a gateway. */
  readonly evidence: SettingSource;
  /** The platforms that are connected, or that let someone in. */
  readonly platforms: readonly Platform[];
  readonly globalList: WrittenValue | undefined;
  readonly globalAllowAll: WrittenValue | undefined;
}

/** A profile's gateway, if it has one. Hermes Agent's defaults do not count: they name every platform, but connect none. */
export function gatewayOf(profile: Profile, root: Profile, problems: ProblemList): Gateway | undefined {
  const evidenceOf = ({ connection, allowAll, lists, policies }: Platform): SettingSource | undefined =>
    connection ?? allowAll ?? lists[0] ?? policies.find(isOpenPolicy);
  const platforms = platformsOf(profile, problems).filter(evidenceOf);
  const globalList = profile.variables("GATEWAY_ALLOWED_USERS").find((list) => idsIn(list).length > 0);
  const globalAllowAll = globalAllowAllOf(profile, root);
  const evidence = platforms.map(evidenceOf)[0] ?? globalList ?? globalAllowAll;
  return evidence && { evidence, platforms, globalList, globalAllowAll };
}

export function isOpenPolicy({ value }: WrittenValue): boolean {
  return typeof value === "string" && value.trim().toLowerCase() === "open";
}

/** The setting that lets everyone in on every platform. The variable wins over config.yaml, even when it says no. */
function globalAllowAllOf(profile: Profile, root: Profile): WrittenValue | undefined {
  const [variable] = profile.variables("GATEWAY_ALLOW_ALL_USERS");
  if (variable) return isOn(variable) ? variable : undefined;
  // A gateway that serves several profiles takes this key from the default profile's config.yaml alone.
  if (profile !== root && switchedOn(root, "multiplex_profiles")) return undefined;
  return switchedOn(profile, "allow_all_users");
}

function switchedOn({ setting }: Profile, key: string): WrittenValue | undefined {
  return [`gateway.${key}`, key].flatMap((each) => setting(each) ?? []).find(isOn);
}
