// Which stray keys of config.yaml are hermes' own. Hermes Agent has hundreds of keys there, and they must stay quiet.

import { type Table, valueAt } from "../platform/data.ts";
import { type StrayKey, strayKeys } from "./rule-lists.ts";
import type { SettingKey } from "./schema.ts";
import { writtenAt } from "./tree.ts";
import { parseSwitch } from "./values.ts";

const BLOCKLIST_SWITCH: SettingKey = "security.website_blocklist.enabled";

/** The rules that only forbid. These count wherever they have strayed. */
const FORBIDDING: readonly string[] = [
  "approvals.deny",
  "approvals.ask",
  "security.deny_read_paths",
  "security.deny_write_paths",
  BLOCKLIST_SWITCH,
  "security.website_blocklist.domains",
  "security.website_blocklist.shared_files",
  "security.osv.private_packages",
] satisfies SettingKey[];

/** The rules that permit. Nothing is permitted on a guess. */
const PERMITTING: readonly SettingKey[] = [
  "command_allowlist",
  "security.acked_advisories",
  "security.scoped_acks",
  "security.firewall.age_exempt",
  "security.sandbox.allow_hosts",
];

/** Names that mean something in many sections, so they are ours only in a file that has our section for them. */
const COMMON_WORDS: readonly string[] = ["enabled", "domains", "shared_files", "allow_hosts"];

const KEYS: readonly string[] = [...FORBIDDING, ...PERMITTING];
const OWN_SECTIONS: ReadonlySet<string> = new Set(KEYS.flatMap((key) => key.split(".").slice(0, -1)));

export function onlyForbids(key: string): boolean {
  return FORBIDDING.includes(key);
}

/** The stray keys that hold a rule which is not also in its right place, as it is when a YAML alias leads there. */
export function straySettings(data: Table): StrayKey[] {
  return strayKeys(data, KEYS, (...place) => couldMean(data, ...place)).filter(({ meant, items }) => {
    const inPlace = [writtenAt(data, meant.split("."))].flat();
    if (meant === BLOCKLIST_SWITCH) return inPlace[0] === undefined && parseSwitch(items[0]) === true;
    const isRule = (item: unknown): boolean => typeof item === "string" || meant === "security.scoped_acks";
    return items.some((item) => isRule(item) && !inPlace.some((each) => Bun.deepEquals(each, item)));
  });
}

function couldMean(data: Table, meant: string, sections: readonly string[], isBeside: boolean): boolean {
  // One indent too many puts a key under whichever section comes before it, but under no more than one.
  if (!sections.slice(1).every((section) => OWN_SECTIONS.has(section))) return false;
  const [name = "", section] = meant.split(".").reverse();
  if (section !== undefined && sections.at(-1) === section) return true;
  if (isBeside) return true;
  const isInOwn = sections.every((each) => OWN_SECTIONS.has(each));
  if (!COMMON_WORDS.includes(name)) return isInOwn || name.includes("_");
  return isInOwn && valueAt(data, ...meant.split(".").slice(0, -1)) !== undefined;
}
