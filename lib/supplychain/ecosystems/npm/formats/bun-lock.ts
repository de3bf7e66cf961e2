import * as v from "valibot";
import { check, checkRows, isTable, parseJsonc, scalarText, TableSchema } from "../../../../platform/data.ts";
import { FormatError } from "../../../../platform/errors.ts";
import { matchLines } from "../../../inventory/lines.ts";
import { refuseNewerFormat } from "../../../inventory/soundness.ts";
import type { Entry, Format, Graph } from "../../../inventory/types.ts";
import { splitAtVersion } from "../../../package.ts";
import { declaredBy } from "../fields.ts";
import { lockedPackages } from "../locked.ts";
import { requestedPackage } from "../spec.ts";

const Lockfile = v.object({
  lockfileVersion: v.number(),
  workspaces: v.optional(TableSchema, {}),
  packages: v.optional(TableSchema, {}),
});

/** `["name@version", "tarball URL or empty", {dependencies}, "integrity"]`; other origins leave the URL out. */
const Row = v.tupleWithRest([v.string()], v.unknown());
type Row = v.InferOutput<typeof Row>;

/** The most names of a key's chain to follow, since each costs a look-up of all that comes before it. */
const MAX_CHAIN = 100;

export const bunLock: Format = {
  name: "bun-lock",
  ecosystem: "npm",
  role: "lock",
  endings: ["bun.lock"],
  read(text) {
    const { lockfileVersion, workspaces, packages } = check(Lockfile, parseJsonc(text));
    refuseNewerFormat(lockfileVersion, 3);
    const rows = checkRows(Row, packages);
    return {
      entries: rows.flatMap(([key, row]) => entriesOf(key, row)),
      lines: () => matchLines(text, /"([^"\n]*)"\s*:\s*\[\s*"[^"\n]+@/g),
      graph: () => graphOf(new Map(rows), Object.values(workspaces)),
    };
  },
};

function entriesOf(key: string, [resolution, address]: Row): Entry[] {
  if (resolution.endsWith("@root:")) return [];
  const [name, spec] = splitAtVersion(resolution);
  if (!spec) throw new FormatError(`${key}: "${resolution}" is not name@version`);
  const stated = requestedPackage(name, spec);
  const packages =
    typeof address === "string" && stated.origin === "registry"
      ? lockedPackages(stated.name, stated.version, address, () => "registry")
      : [stated];
  return packages.map((each) => ({ ...each, key }));
}

function graphOf(rows: ReadonlyMap<string, Row>, workspaces: readonly unknown[]): Graph {
  // A key is the chain of names that leads to the package; the longest chain that exists wins.
  const find = (from: string, dependent: unknown): string[] => {
    const chain = from.match(/(?:@[^/]+\/)?[^/]+/g)?.slice(0, MAX_CHAIN) ?? [];
    const prefixes = [...chain.map((_, dropped) => `${chain.slice(0, chain.length - dropped).join("/")}/`), ""];
    return declaredBy(dependent).flatMap(
      ([name]) => prefixes.map((prefix) => prefix + name).find((key) => rows.has(key)) ?? [],
    );
  };
  return {
    direct: workspaces.flatMap((member) => find(isTable(member) ? scalarText(member.name) : "", member)),
    dependencies: new Map([...rows].map(([key, row]) => [key, find(key, row.find(isTable))])),
  };
}
