import { join } from "node:path";
import * as v from "valibot";
import type { ProfileFiles } from "../../config/profile-files.ts";
import type { UnreadableList } from "../../config/written.ts";
import { jsonAs, TableSchema } from "../../platform/data.ts";
import { FormatError } from "../../platform/errors.ts";
import { MIB, readTextIfPresent } from "../../platform/read.ts";
import { isMultiplexed } from "../environment.ts";

const OLD_FOLDER = "pairing";
const NEW_FOLDER = "platforms/pairing";

/** The folders in which Hermes Agent, in one version or another, keeps pairing data. */
export const PAIRING_FOLDERS: readonly string[] = [OLD_FOLDER, NEW_FOLDER];

/** Where one profile's gateway keeps its pairing files. */
export interface PairingStore {
  /** The folder that the gateway writes to. */
  readonly active: string;
  /** The folders that it reads. The active one comes first, and wins a clash. */
  readonly merged: readonly string[];
  /** Both folders. An entry that is removed must leave both, or the gateway's next start brings it back. */
  readonly all: readonly string[];
}

export type FileKind = "pending" | "approved";

/** One pairing file, with its entries as they are written, so that fields of later releases survive an edit. */
export interface StoreFile {
  readonly path: string;
  readonly entries: ReadonlyMap<string, unknown>;
}

export function storeOf(profile: ProfileFiles, root: ProfileFiles, problems: UnreadableList): PairingStore {
  const [older, newer] = [join(profile.home.profile, OLD_FOLDER), join(profile.home.profile, NEW_FOLDER)];
  const all = [older, newer];
  if (isMultiplexed(profile, root)) return { active: older, merged: [older], all };
  return problems.namesIn(older).length > 0
    ? { active: older, merged: all, all }
    : { active: newer, merged: [newer, older], all };
}

export function pathIn(folder: string, platform: string, kind: FileKind): string {
  return join(folder, `${platform}-${kind}.json`);
}

/** The platforms that have a file of this kind in any of the folders. */
export function platformsIn(folders: readonly string[], kind: FileKind, problems: UnreadableList): string[] {
  const suffix = `-${kind}.json`;
  const names = folders.flatMap((folder) => problems.namesIn(folder));
  const own = names.filter((name) => name.endsWith(suffix) && !/^[_.]/.test(name));
  return [...new Set(own.map((name) => name.slice(0, -suffix.length)))].sort();
}

/** Reads a file. One that is missing or empty has no entries. */
export function readStoreFile(path: string): StoreFile {
  const table = jsonAs(TableSchema, readTextIfPresent(path, 16 * MIB)?.trim() || "{}");
  // The parser's own complaint could quote a user's id or a code.
  if (!table) throw new FormatError("not a JSON object, so the gateway ignores it; fix or remove it");
  return { path, entries: new Map(Object.entries(table)) };
}

/** A platform's files of one kind. A broken one is left out, and added to `problems`. */
export function filesOf(
  folders: readonly string[],
  platform: string,
  kind: FileKind,
  problems: UnreadableList,
): StoreFile[] {
  return folders
    .map((folder) => pathIn(folder, platform, kind))
    .flatMap((path) => problems.attempt(path, () => readStoreFile(path)) ?? []);
}

/** The entries of several files as one, in which the earlier file wins. */
export function mergedEntries(files: readonly StoreFile[]): Map<string, unknown> {
  return new Map(files.toReversed().flatMap(({ entries }) => [...entries]));
}

/** Seconds since the epoch, within what a date can hold. */
export const Moment = v.pipe(v.number(), v.minValue(0), v.maxValue(8e12));
