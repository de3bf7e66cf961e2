// NuGet's versions: SemVer 2 with one to four numbers, in any case.
import type { VersionOrder } from "../definition.ts";
import { leadingNumbers } from "../definition.ts";

const VERSION = /^v?(\d+(?:\.\d+){0,3})(?:-([\da-z-]+(?:\.[\da-z-]+)*))?(?:\+[\da-z.-]+)?$/i;

/** A version as NuGet normalises it, in lower case: `1.01` is `1.1.0`, and so is `1.1.0.0+abc`. Undefined if it is none. */
export function normalisedVersion(version: string): string | undefined {
  const [, release, label] = VERSION.exec(version.trim()) ?? [];
  if (release === undefined) return undefined;
  const numbers = `${release}.0.0.0`.split(".").slice(0, 4).map(BigInt);
  const labels = label?.toLowerCase().split(".").map(identifierOf);
  return `${numbers.slice(0, numbers[3] ? 4 : 3).join(".")}${labels ? `-${labels.join(".")}` : ""}`;
}

type Identifier = bigint | string;

function identifierOf(word: string): Identifier {
  return /^\d+$/.test(word) ? BigInt(word) : word;
}

/** The four numbers and the prerelease labels of a normalised version. */
function partsOf(version: string): [numbers: Identifier[], labels: Identifier[]] {
  const [release, label] = version.split(/-(.*)/);
  return [`${release}.0`.split(".").slice(0, 4).map(BigInt), label?.split(".").map(identifierOf) ?? []];
}

/** A number is below a word, and a list below a longer one that it begins. */
function compareLists(a: readonly Identifier[], b: readonly Identifier[]): number {
  const at = a.findIndex((each, index) => each !== b[index]);
  const [x, y] = [a[at], b[at]];
  if (x === undefined || y === undefined) return a.length - b.length;
  return Number(typeof x === "string") - Number(typeof y === "string") || (x < y ? -1 : 1);
}

export const NUGET_ORDER: VersionOrder = {
  read: (version) => normalisedVersion(version) ?? normalisedVersion(leadingNumbers(version) ?? ""),
  compare(a, b) {
    const [[numbers, labels], [otherNumbers, otherLabels]] = [partsOf(a), partsOf(b)];
    return (
      compareLists(numbers, otherNumbers) ||
      Number(labels.length === 0) - Number(otherLabels.length === 0) ||
      compareLists(labels, otherLabels)
    );
  },
};
