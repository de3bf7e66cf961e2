import * as v from "valibot";
import { stringifiedList } from "../config/load.ts";
import type { ProfileFiles } from "../config/profile-files.ts";
import { parseSwitch } from "../config/values.ts";
import { type SettingSource, type UnreadableList, type WrittenValue, wordOf } from "../config/written.ts";
import { GATEWAY_SECRETS } from "../guards/env/own-secrets.ts";
import { mapped } from "../platform/data.ts";
import type { GatewayEnvironment } from "./environment.ts";
import { filesOf, mergedEntries, type PairingStore } from "./pairing/store.ts";

/** All that a profile's gateway goes by. */
export interface GatewayFiles {
  readonly profile: ProfileFiles;
  readonly environment: GatewayEnvironment;
  readonly store: PairingStore;
  readonly problems: UnreadableList;
  readonly globalList: WrittenValue | undefined;
  readonly globalAllowAll: WrittenValue | undefined;
}

/** A list of ids. Only one of `users` bears on a direct message; `members` are users who may write in groups. */
export interface Allowlist extends WrittenValue {
  readonly of: "users" | "members" | "chats" | "roles";
  readonly isVariable: boolean;
}

/** A messaging platform, and all that a profile's files say about who may use it. */
export interface Platform {
  readonly name: string;
  /** The setting that shows that the gateway would connect to it. */
  readonly connection: SettingSource | undefined;
  readonly allowAll: WrittenValue | undefined;
  /** The ids that pairing has approved. */
  readonly paired: readonly string[];
  /** False if a file of approved users could not be read. */
  readonly isPairedWhole: boolean;
  readonly lists: readonly Allowlist[];
  /** Each place that sets the policy, of which the first is in force. */
  readonly dmPolicies: readonly WrittenValue[];
  readonly groupPolicies: readonly WrittenValue[];
  /** The setting that lets bots past the lists, if one does. */
  readonly allowBots: WrittenValue | undefined;
  readonly dmBehavior: WrittenValue | undefined;
}

/** The platforms that sign in with something other than a secret in `.env`, and the variables that show it. */
const OTHER_SIGN_INS: Readonly<Record<string, readonly string[]>> = { signal: ["SIGNAL_ACCOUNT"], whatsapp: [] };

/** The built-in platforms, and the variables with which each signs in. */
export const SIGN_INS: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({ ...GATEWAY_SECRETS, ...OTHER_SIGN_INS }),
);

const LIST_VARIABLES: Readonly<Record<string, Allowlist["of"]>> = {
  ALLOWED_USERS: "users",
  ALLOWED_ROLES: "roles",
  GROUP_ALLOWED_USERS: "members",
  GROUP_ALLOWED_CHATS: "chats",
};
const LIST_KEYS: Readonly<Record<string, Allowlist["of"]>> = {
  allow_from: "users",
  allowed_users: "users",
  group_allow_from: "members",
  group_allowed_chats: "chats",
};

/** The name of one of a platform's variables. Plugins follow the same naming. */
export function variableName(platform: string, suffix: string): string {
  return `${platform === "qqbot" ? "QQ" : platform.toUpperCase().replaceAll("-", "_")}_${suffix}`;
}

/** The sections of config.yaml in which a platform's keys can stand. */
export function sectionsOf(platform: string): string[] {
  return ["", "platforms.", "gateway.platforms.", "gateway."].flatMap((above) => [
    `${above}${platform}`,
    `${above}${platform}.extra`,
  ]);
}

/** Each place in config.yaml that sets one of a platform's keys. */
export function keysOf(platform: string, key: string, { setting }: ProfileFiles): WrittenValue[] {
  // Most platforms have no section, and each is asked for ten keys.
  if (![platform, "platforms", "gateway"].some((top) => setting(top))) return [];
  return sectionsOf(platform).flatMap((section) => setting(`${section}.${key}`) ?? []);
}

export function platformOf(name: string, { profile, environment, store, problems }: GatewayFiles): Platform {
  const variable = (suffix: string): WrittenValue[] => [environment.get(variableName(name, suffix)) ?? []].flat();
  const keys = (key: string): WrittenValue[] => keysOf(name, key, profile);
  const either = (key: string): WrittenValue[] => [...variable(key.toUpperCase()), ...keys(key)];
  const lists = (table: typeof LIST_KEYS, find: typeof keys): Allowlist[] =>
    Object.entries(table).flatMap(([key, of]) =>
      find(key).map((list) => ({ ...list, of, isVariable: find === variable })),
    );

  // A token in the shell may be there for other software, so only one in the profile's files counts.
  const inFiles = [...environment.values()].filter((each) => !each.isEnvironment);
  const signIn = inFiles.find((each) => SIGN_INS.get(name)?.includes(each.name));
  const enabled = [...inFiles.filter((each) => each.name === variableName(name, "ENABLED")), ...keys("enabled")];
  const isDisabled = enabled.length > 0 && !enabled.some(isOn);
  const token = keys("token").find(({ value }) => value !== "");
  const approvals = filesOf(store.merged, name, "approved", problems);
  const approval = approvals.find(({ entries }) => entries.size > 0);
  const [flag] = variable("ALLOW_ALL_USERS");
  return {
    name,
    connection:
      (isDisabled ? undefined : (signIn ?? enabled.find(isOn) ?? token)) ??
      (approval && { path: approval.path, profile: profile.name }),
    allowAll: flag ? ifRaised(flag) : keys("allow_all_users").slice(0, 1).find(isOn),
    paired: [...mergedEntries(approvals).keys()],
    isPairedWhole: approvals.length === store.merged.length,
    lists: [...lists(LIST_VARIABLES, variable), ...lists(LIST_KEYS, keys)].filter((list) => idsIn(list).length > 0),
    dmPolicies: either("dm_policy"),
    groupPolicies: either("group_policy"),
    allowBots: either("allow_bots")
      .slice(0, 1)
      .find((each) => ["all", "mentions"].includes(wordOf(each))),
    dmBehavior: keys("unauthorized_dm_behavior")[0],
  };
}

function isOn({ value }: WrittenValue): boolean {
  return parseSwitch(value) === true;
}

/** An allow-all variable, if the gateway takes it for a yes. It does not take `on`. */
export function ifRaised(flag: WrittenValue): WrittenValue | undefined {
  return ["true", "1", "yes"].includes(wordOf(flag)) ? flag : undefined;
}

/** The platform's own policies that pass on every sender. */
export function openPoliciesOf({ dmPolicies, groupPolicies }: Platform): WrittenValue[] {
  return [...dmPolicies, ...groupPolicies].filter((policy) => wordOf(policy) === "open");
}

const Id = mapped(v.union([v.string(), v.number()]), String);
const Ids = v.fallback(v.union([Id, v.array(v.fallback(Id, ""))]), "");

/** The entries of a list, which YAML, JSON or commas may spell. */
export function idsIn({ value }: WrittenValue): string[] {
  // Bare numbers in brackets are split as text, since parsing would round a long one.
  const numbers = typeof value === "string" ? /^\[([\d\s,]*)\]$/.exec(value)?.[1] : undefined;
  return [v.parse(Ids, numbers ?? stringifiedList(value) ?? value)]
    .flat()
    .flatMap((text) => text.split(","))
    .map((id) => id.trim())
    .filter(Boolean);
}

export function isWildcard(list: WrittenValue): boolean {
  return idsIn(list).includes("*");
}
