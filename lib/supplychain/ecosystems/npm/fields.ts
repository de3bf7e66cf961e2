// The fields of manifests and lockfiles, read as leniently as the package managers read them.

import * as v from "valibot";
import type { Table } from "../../../platform/data.ts";
import { isTable, mapped, TableSchema } from "../../../platform/data.ts";

/** Text or a number, as text: YAML reads a version such as `5.3` as a number. */
export const Scalar: v.GenericSchema<string | number, string> = mapped(v.union([v.string(), v.number()]), String);

/** A dependency table. Old packages hold `[]` or nothing there. */
export const DependencyTable: v.GenericSchema<unknown, Table> = v.fallback(TableSchema, {});

export const DEPENDENCY_SECTIONS = [
  "dependencies",
  "devDependencies",
  "optionalDependencies",
  "peerDependencies",
] as const;

/** Every dependency that a lockfile entry declares, by name. A malformed table only costs the report its "via". */
export function declaredBy(
  dependent: unknown,
  sections: readonly string[] = DEPENDENCY_SECTIONS,
): [name: string, spec: unknown][] {
  const declared: [string, unknown][] = [];
  for (const section of sections) {
    const table = isTable(dependent) ? dependent[section] : undefined;
    if (isTable(table)) for (const name of Object.keys(table)) declared.push([name, table[name]]);
  }
  return declared;
}
