import { distance } from "fastest-levenshtein";
import { AGENT_KEYS, SETTINGS } from "../../../config/schema.ts";
import { lazy } from "../../../platform/lazy.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { issueAt, type PostureIssue } from "./_source.ts";
import type { Profile } from "./profile.ts";

export const MISSPELT_KEY: Check = defineCheck({
  id: "posture.misspelt-key",
  severity: "moderate",
  title: "A security setting is misspelt or misplaced",
  summary:
    "Hermes Agent does not read it, and uses its default instead. hermes still obeys a misplaced rule that forbids.",
  remediation: ["Rename or move the key."],
});

/** Every security key and each section above one, split at the dots. */
const knownKeys: () => string[][] = lazy(() =>
  [...Object.keys(SETTINGS), ...AGENT_KEYS]
    .filter((key) => !/^(?:auxiliary|browser)\./.test(key))
    .map((key) => key.split("."))
    .flatMap((keys) => keys.map((_, depth) => keys.slice(0, depth + 1))),
);

/** Reports keys that resemble a known one. A key that is merely unknown may be a newer Hermes Agent's. */
export function examineSpelling(profile: Profile): PostureIssue[] {
  return profile.everything().flatMap((written) => {
    const detail = mistakeIn(written.keys);
    return detail ? [issueAt(MISSPELT_KEY, written, detail)] : [];
  });
}

function mistakeIn(keys: readonly string[]): string | undefined {
  const [section, key = ""] = [keys.slice(0, -1).join("."), keys.at(-1)];
  const known = knownKeys();
  if (known.some((each) => each.join(".") === keys.join(".")))
    return key.includes(".") ? "is written as one key with dots; nest it instead" : undefined;

  // A whole section that is indented too far.
  if (section === "security" && ["approvals", "terminal"].includes(key))
    return `is in the wrong place; did you mean ${key}?`;

  const siblings = known.filter((each) => each.slice(0, -1).join(".") === section);
  const misspelt = siblings.find((each) => isSlipOf(key, each.at(-1) ?? ""));
  if (misspelt) return `is not a setting; did you mean ${misspelt.join(".")}?`;

  // A word such as `timeout` means something in many sections; only a compound name points at one.
  const couldStray = ["", "security", "approvals"].includes(section) && key.includes("_");
  const misplaced = couldStray && known.find((each) => each.length <= 2 && each.at(-1) === key);
  return misplaced ? `is in the wrong place; did you mean ${misplaced.join(".")}?` : undefined;
}

function isSlipOf(typed: string, known: string): boolean {
  const plain = (word: string): string => word.toLowerCase().replace(/[-_ ]/g, "");
  const sorted = (word: string): string => [...plain(word)].sort().join("");
  const slips = distance(plain(typed), plain(known));
  // Two swapped letters count as two slips, which in a short word would also admit many other words.
  return (
    slips <= Math.max(1, Math.min(3, Math.floor(known.length / 5))) || (slips === 2 && sorted(typed) === sorted(known))
  );
}
