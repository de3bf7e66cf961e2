import { isTable, valueAt } from "../../../../platform/data.ts";
import { jsonPath } from "../../../inventory/lines.ts";
import type { Entry } from "../../../inventory/types.ts";
import { splitAtVersion } from "../../../package.ts";
import { requestedPackage } from "../spec.ts";

export const MAX_DEPTH = 10;

/** The exact versions that the override or catalog table at `path` forces. Its keys are selectors, such as `a>b@1` or `a/@s/b`. */
export function forcedVersions(file: unknown, path: readonly string[], seen: Set<unknown> = new Set()): Entry[] {
  const table = valueAt(file, ...path);
  // YAML aliases can put one table in millions of places.
  if (!isTable(table) || path.length >= MAX_DEPTH || seen.has(table)) return [];
  seen.add(table);
  return Object.entries(table).flatMap(([selector, spec]) => {
    if (typeof spec !== "string") return forcedVersions(file, [...path, selector], seen);
    const steps =
      (selector === "." ? (path.at(-1) ?? "") : selector)
        .split(/>(?=[@a-z])/i)
        .at(-1)
        ?.split("/") ?? [];
    const [name] = splitAtVersion(steps.slice(steps.at(-2)?.startsWith("@") ? -2 : -1).join("/"));
    const forced = requestedPackage(name, spec);
    return forced.version === null ? [] : [{ ...forced, key: jsonPath(...path, selector) }];
  });
}
