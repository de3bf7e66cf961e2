import * as v from "valibot";
import { check, checkRows, isTable, parseYaml, scalarText, TableSchema } from "../../../../platform/data.ts";
import { FormatError } from "../../../../platform/errors.ts";
import { matchLines } from "../../../inventory/lines.ts";
import { missingTail, overlooked, refuseNewerFormat } from "../../../inventory/soundness.ts";
import type { Entry, Format, Graph, Listing } from "../../../inventory/types.ts";
import { type Package, splitAtVersion } from "../../../package.ts";
import { exactVersion } from "../../semver.ts";
import { declaredBy, Scalar } from "../fields.ts";
import { lockedPackages } from "../locked.ts";
import { npmPackage, requestedPackage } from "../spec.ts";

const Document = v.looseObject({
  lockfileVersion: Scalar,
  importers: v.nullish(TableSchema),
  packages: v.nullish(TableSchema),
  snapshots: v.nullish(TableSchema),
});
type Document = v.InferOutput<typeof Document>;

const Row = v.object({
  name: v.optional(v.string()),
  version: v.optional(Scalar),
  resolution: v.optional(v.object({ type: v.optional(v.string()), tarball: v.optional(v.string()) }), {}),
});

export const pnpmLock: Format = {
  name: "pnpm-lock",
  ecosystem: "npm",
  role: "lock",
  // With `gitBranchLockfile`, the branch is part of the name.
  fileName: /^pnpm-lock(?:\..+)?\.yaml$/,
  endings: ["pnpm-lock.yaml", "pnpm-lock.*.yaml"],
  read(text) {
    const parsed = parseYaml(text);
    const values = (Array.isArray(parsed) ? parsed : [parsed]).filter((value) => value !== null);
    if (values.length === 0) throw new FormatError("empty");
    const documents = values.map((value) => check(Document, value));
    const parts = documents.map(readDocument);
    const count = documents.reduce((sum, { packages }) => sum + Object.keys(packages ?? {}).length, 0);
    return {
      entries: parts.flatMap(({ entries }) => entries),
      problems: overlooked(text, /resolution: \{.*/g, count),
      cut: parts.at(-1)?.cut,
      lacks: parts.at(-1)?.lacks,
      lines: () => matchLines(text, /^ {1,4}["']?(?=[^\s#])([^"'\n]*?)["']?:(?: \{.*)? *$/gm),
      graph: () => graphOf(documents),
      members: documents.flatMap((document) => Object.keys(document.importers ?? {})),
    };
  },
};

type Truncation = Pick<Listing, "cut" | "lacks">;

function readDocument(document: Document): Truncation & { entries: Entry[] } {
  refuseNewerFormat(document.lockfileVersion, 9);
  const entries = checkRows(Row, document.packages).flatMap(([key, row]) =>
    packagesOf(key, row).map((each) => ({ ...each, key })),
  );
  return { entries, ...truncationOf(document, entries) };
}

/** Splits a key: `name@1.0.0(peer@2)` since version 9, `/name@1.0.0(peer@2)` in 6, and `/name/1.0.0_peer@2` in 5. */
function splitKey(key: string): [name: string, spec: string] | undefined {
  const plain = withoutPeers(key);
  const [, name, version] =
    /^(?:[\w.+-]+(?::\d+)?)?\/((?:@[^/]+\/)?[^/@]+)[/@](\d+\.\d+\.\d+[^/_]*)(?:_.*)?$/.exec(plain) ?? [];
  if (name !== undefined && version !== undefined) return [name, version];
  const [bare, spec] = splitAtVersion(plain);
  return spec ? [bare, spec] : undefined;
}

function withoutPeers(key: string): string {
  return key.includes("(") ? key.slice(0, key.indexOf("(")) : key;
}

function packagesOf(key: string, { name, version, resolution }: v.InferOutput<typeof Row>): Package[] {
  const [keyName, spec = ""] = splitKey(key) ?? [];
  const realName = name ?? keyName ?? (key.startsWith("file:") ? key.slice(key.lastIndexOf("/") + 1) : undefined);
  if (realName === undefined) throw new FormatError(`"${key}" is not a package key`);
  if (resolution.type === "git") return [npmPackage(realName, version, "git")];
  if (resolution.type === "directory" || key.startsWith("file:")) return [npmPackage(realName, version, "local")];
  // Runtimes, such as the Node.js that pnpm downloads.
  if (resolution.type !== undefined) return [npmPackage(realName, version, "url")];
  const pinned = exactVersion(spec);
  if (resolution.tarball) {
    return lockedPackages(realName, version ?? pinned, resolution.tarball, (origin) => (pinned ? "registry" : origin));
  }
  if (pinned) return [npmPackage(realName, version ?? pinned, "registry")];
  const stated = requestedPackage(realName, spec);
  if (stated.origin === "registry" && !(version ?? stated.version)) throw new FormatError(`"${key}" has no version`);
  return [npmPackage(stated.name, version ?? stated.version, stated.origin)];
}

/** The version or key that each dependency resolved to. */
function referencesOf(dependent: unknown): [name: string, reference: string][] {
  const resolved = declaredBy(dependent, ["dependencies", "devDependencies", "optionalDependencies"]);
  return resolved.map(([name, value]) => [name, scalarText(isTable(value) ? value.version : value)]);
}

function importersOf(document: Document): unknown[] {
  return document.importers ? Object.values(document.importers) : [document];
}

function truncationOf(document: Document, entries: readonly Entry[]): Truncation {
  const fromRegistry = (dependent: unknown): string[] =>
    referencesOf(dependent).flatMap(([name, reference]) =>
      /^\d+\.|^(?:undefined|null)$/.test(reference) ? [name] : [],
    );
  const direct = importersOf(document).flatMap(fromRegistry);
  if (entries.length === 0 && direct.length > 0) return { cut: "it has dependencies but no packages" };
  const packages = Object.values(document.packages ?? {});
  if (Number.parseInt(document.lockfileVersion, 10) >= 9) {
    const isWhole = Object.keys(document.snapshots ?? {}).length >= packages.length;
    return isWhole ? {} : { cut: "its closing snapshots section is missing or incomplete" };
  }
  const names = entries.flatMap(({ key, name }) => (key.startsWith("/") ? [name] : []));
  return names.length < entries.length
    ? {}
    : { lacks: missingTail(names, [...direct, ...packages.flatMap(fromRegistry)]) };
}

function graphOf(documents: readonly Document[]): Graph {
  const direct: string[][] = [];
  const dependencies = new Map<string, string[]>();
  for (const document of documents) {
    const packages = document.packages ?? {};
    const entryKey = (key: string): string => (document.snapshots ? withoutPeers(key) : key);
    const find = (dependent: unknown): string[] =>
      referencesOf(dependent).flatMap(([name, reference]) => {
        const candidates = [`${name}@${reference}`, `/${name}@${reference}`, `/${name}/${reference}`, reference];
        return candidates.map(entryKey).find((key) => Object.hasOwn(packages, key)) ?? [];
      });
    direct.push(importersOf(document).flatMap(find));
    for (const [key, row] of Object.entries(document.snapshots ?? packages)) {
      dependencies.set(entryKey(key), [...(dependencies.get(entryKey(key)) ?? []), ...find(row)]);
    }
  }
  return { direct: direct.flat(), dependencies };
}
