// Maven's order of versions, as its ComparableVersion has it since 3.8.7.
import type { VersionOrder } from "../definition.ts";

/** A number, a qualifier, or the `-` that starts a part of less weight. */
type Item = bigint | string;

/** The known qualifiers in order, with "" for a plain release. Any other comes after them, alphabetically. */
const QUALIFIERS: readonly string[] = ["alpha", "beta", "milestone", "rc", "snapshot", "", "sp"];
const SYNONYMS: ReadonlyMap<string, string> = new Map(Object.entries({ ga: "", final: "", release: "", cr: "rc" }));
/** These are short for a qualifier only right before a digit, as in `1.0-M2`. */
const INITIALS: ReadonlyMap<string, string> = new Map(Object.entries({ a: "alpha", b: "beta", m: "milestone" }));

/** A version's parts, without the zeros and release qualifiers at the end of each. */
function partsOf(version: string): Item[][] {
  const hyphenated = version
    .toLowerCase()
    .replace(/(?<![^\d.-])[abm](?=\d)/g, (initial) => INITIALS.get(initial) ?? initial)
    // After a dot, a qualifier starts a part only if it is last or has a number: `1.0.RC1` is `1.0-rc-1`.
    .replace(/\.(?=[^\d.-]+(?:\d|$))/g, "-")
    .replace(/(?<=\d)(?=[^\d.-])|(?<=[^\d.-])(?=\d)/g, "-");
  const parts = hyphenated.split("-").map((part) => {
    const items = part.split(".").map((word) => (/^\d*$/.test(word) ? BigInt(word) : (SYNONYMS.get(word) ?? word)));
    return items.slice(0, items.findLastIndex(Boolean) + 1);
  });
  return parts.slice(0, parts.findLastIndex((part) => part.length > 0) + 1);
}

function itemsOf(version: string): Item[] {
  return partsOf(version).flatMap((part, index) => (index === 0 ? part : ["-", ...part]));
}

/** A qualifier is below a new part, which is below a number. */
function weightOf(item: Item): number {
  if (typeof item === "bigint") return QUALIFIERS.length + 2;
  if (item === "-") return QUALIFIERS.length + 1;
  return QUALIFIERS.includes(item) ? QUALIFIERS.indexOf(item) : QUALIFIERS.length;
}

/** What a version that has ended holds opposite an item of a longer one. */
function paddingFor(item: Item | undefined): Item {
  if (typeof item === "bigint") return 0n;
  return item === "-" ? item : "";
}

export const MAVEN_ORDER: VersionOrder = {
  // Maven orders any text; only a range, a pattern or a property is no version.
  read: (version) => (/^[^\s,*$[\]()<>=^]+(?<!\+)$/.test(version) ? version : undefined),
  compare(a, b) {
    const [left, right] = [itemsOf(a), itemsOf(b)];
    for (let index = 0; index < Math.max(left.length, right.length); index++) {
      const [x, y] = [left[index] ?? paddingFor(right[index]), right[index] ?? paddingFor(left[index])];
      if (x !== y) return weightOf(x) - weightOf(y) || (x < y ? -1 : 1);
    }
    return 0;
  },
};

/** The spelling that versions share exactly when Maven holds them equal, such as `1`, `1.0.0` and `1.0.Final`. */
export function canonicalMavenVersion(version: string): string {
  const parts = partsOf(version).map((part) => part.map((item) => (item === "" ? "ga" : item)).join("."));
  return parts.join("-") || "0";
}

/** Whether a word names one release, as opposed to a range or the newest. */
export function isMavenRelease(version: string): boolean {
  return MAVEN_ORDER.read(version) !== undefined && !/^(?:latest|release)(?:\.[a-z]+)?$/i.test(version);
}
