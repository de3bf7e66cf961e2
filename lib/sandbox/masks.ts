// What stands in for each secret file. Git must never take a mask for the user's work.

import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { causeOf, quietly } from "../platform/errors.ts";
import { isWithin, upwards } from "../platform/paths.ts";
import { textOf } from "./_files.ts";
import { callsOf, writtenAmong } from "./calls.ts";
import { trace } from "./layout.ts";
import type { LayoutBuilder } from "./layout-builder.ts";
import { hostGit, type Repository, repositoryAt } from "./repository.ts";
import { mayTrack, type TrackedFile, trackedFiles } from "./tracked.ts";
import type { SandboxRequest } from "./types.ts";

/** The most tracked files in one repository's hidden folders, since each takes a mount. */
const MAX_IN_HIDDEN_FOLDERS = 200;

const PACKS = /\b(?:pack|publish)\b/;

/** What the command sees at `path` is not what the host has there. */
export interface Masked {
  readonly path: string;
  /** Whether it is a regular file, which git could read. */
  readonly isText: boolean;
  readonly isTracked: boolean;
}

export interface Masking {
  readonly masked: readonly Masked[];
  /** Why a repository was made read-only, if one was. */
  readonly frozen: readonly string[];
}

/** The repositories around a path whose work trees lie in `trees` and whose git folders are shown, nearest first. */
export function repositoriesAround({ layout }: LayoutBuilder, path: string, trees: readonly string[]): Repository[] {
  if (path.includes("/.git/")) return [];
  return [...upwards(dirname(path))]
    .filter((folder) => trees.some((tree) => isWithin(folder, tree)))
    .flatMap((folder) => repositoryAt(folder) ?? [])
    .filter(({ own }) => layout.shows(own));
}

/** Decides about the builder's masks, with one question to each repository that holds any. */
export function settleMasks(builder: LayoutBuilder, trees: readonly string[]): Masking {
  const { layout, masks } = builder;
  for (const path of masks.keys()) if (!layout.shows(path)) masks.delete(path);
  const folders = layout.mounts().flatMap(({ kind, path }) => (kind === "hidden" ? path : []));
  const held = [...masks.keys(), ...folders].flatMap((path) =>
    repositoriesAround(builder, path, trees).map((repository) => ({ path, repository })),
  );
  const tracked = new Set<string>();
  const frozen: string[] = [];
  for (const group of Map.groupBy(held, ({ repository }) => repository.root).values()) {
    const repository = group[0]?.repository;
    const paths = group.map(({ path }) => path);
    if (!repository || !mayTrack(repository, paths)) continue;
    try {
      const files = trackedFiles(hostGit(builder, repository), repository, paths);
      if (files.filter(({ path }) => !masks.has(path)).length > MAX_IN_HIDDEN_FOLDERS)
        throw new Error(`it tracks more than ${MAX_IN_HIDDEN_FOLDERS} files in hidden folders`);
      const isOpen = showsHistory(builder, repository);
      for (const file of files) if (!tracked.has(file.path)) settle(builder, file, isOpen);
      for (const { path } of files) tracked.add(path);
    } catch (error) {
      // Git would take the files of a hidden folder for deleted.
      if (!paths.some((path) => folders.includes(path)) || !layout.isWritable(repository.own)) continue;
      layout.lock(repository.own);
      frozen.push(causeOf(error));
    }
  }
  refuseWrites(builder, tracked);
  const masked = [...folders, ...masks.keys()].map((path) => ({
    path,
    isText: masks.get(path)?.kind === "text",
    isTracked: tracked.has(path),
  }));
  return { masked, frozen };
}

/** The null device takes a write and drops it. Where the command shows that it writes, a read-only file refuses instead. */
function refuseWrites(builder: LayoutBuilder, tracked: ReadonlySet<string>): void {
  const { request, masks, hints } = builder;
  for (const path of writtenAmong(request, [...masks.keys()])) {
    const name = builder.named(path);
    const advice = `To change it, add --allow-write ${name}`;
    const isNull = masks.get(path)?.kind === "null";
    if (isNull && (tracked.has(path) || packs(request))) {
      request.warn(`what is written to ${name} is dropped, since the sandbox masks it. ${advice}`);
      continue;
    }
    if (isNull) masks.set(path, { kind: "text", path, text: "" });
    hints.push(`The sandbox masks ${name}. ${advice}`);
  }
}

/** Whether the command makes a package of the project, which takes any regular file as it is shown. */
function packs(request: SandboxRequest): boolean {
  return callsOf(request, PACKS).some(
    ({ program, args }) => /^(?:p?npm|yarn|bun)$/.test(program) && args.some((word) => PACKS.test(word)),
  );
}

/** Whether the command can ask git for whatever the index names. */
function showsHistory({ layout }: LayoutBuilder, { own, common }: Repository): boolean {
  const objects = join(common, "objects");
  const borrowed = textOf(join(objects, "info/alternates")).match(/^[^#\n].*/gm) ?? [];
  const places = [
    join(own, "index"),
    objects,
    ...borrowed.map((path) => (path[0] === "/" ? path : join(objects, path))),
  ];
  return places.every((path) => layout.shows(trace(path).landing));
}

/** Shows as much of a tracked file as the history does. An edit that git does not have stays hidden. */
function settle(builder: LayoutBuilder, file: TrackedFile, isHistoryShown: boolean): void {
  const { layout, masks } = builder;
  const { path, isExecutable } = file;
  const mask = masks.get(path);
  const isDeleted = quietly(() => lstatSync(path, { throwIfNoEntry: false }) === undefined);
  if (!mask && (layout.shows(path) || isDeleted)) return;
  masks.set(path, mask ?? { kind: "null", path });
  if (!isHistoryShown || isAlwaysHidden(builder, path) || trace(path).links.length > 0) return;
  if (file.isUnchanged()) {
    masks.delete(path);
    if (!mask) layout.add({ kind: "read", path });
    return;
  }
  if (mask?.kind !== "text" && packs(builder.request)) {
    builder.request.warn(
      `${builder.named(path)} is left out of the package, since you edited it; --allow-read shows it`,
    );
    return;
  }
  const stored = file.storedText();
  if (stored === undefined) return;
  const text = mask?.kind === "text" ? paddedLike(stored, mask.text) : stored;
  masks.set(path, { kind: "text", path, text, isExecutable });
}

/** What the user denied by name, and the credential stores of a home, even if a repository tracks them. */
function isAlwaysHidden(builder: LayoutBuilder, path: string): boolean {
  const { paths } = builder;
  const rules = paths.protections("read", path, "/").map(({ rule }) => rule);
  return (
    rules.includes("path.denied") ||
    rules.includes("path.hermes-secrets") ||
    paths.places.existing().some((place) => isWithin(path, place) && builder.isSecret(place))
  );
}

/** Git takes a file of another size for changed without a look, and `git stash` would then try to replace it. */
function paddedLike(stored: string, text: string): string {
  return text + "\n".repeat(Math.max(0, Buffer.byteLength(stored) - Buffer.byteLength(text)));
}
