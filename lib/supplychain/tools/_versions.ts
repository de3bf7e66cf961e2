import { orderFor } from "../ecosystems/table.ts";

/** Whether `version` comes before `other`. False if either has no number in it. */
export function isOlder(version: string, other: string): boolean {
  // Python's order tells apart what semver cannot, such as 1.2.3.4 and 1.0rc1.
  for (const { read, compare } of [orderFor("npm", "SEMVER"), orderFor("PyPI", "ECOSYSTEM")]) {
    const [first, second] = [version, other].map((each) => read(each.replace(/^\D+/, "")));
    const order = first && second ? compare(first, second) : 0;
    if (order !== 0) return order < 0;
  }
  return false;
}

/** The first thing like a version that a program printed. */
export function versionIn(output: string): string | undefined {
  return /(?<!\d)\d{1,15}(?:\.\d{1,15}){1,5}/.exec(output)?.[0];
}
