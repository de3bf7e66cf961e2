import { join } from "node:path";
import * as v from "valibot";
import { jsonAs } from "../../../platform/data.ts";
import { MIB, readBytes } from "../../../platform/read.ts";
import { type CacheReader, namesBelow } from "../cache.ts";
import { registryTarball } from "./spec.ts";

/** A line of the index, after its digest. One without `integrity` deletes the earlier ones of its key. */
const IndexEntry = v.object({ key: v.string(), integrity: v.nullish(v.string()) });

/** Reads `_cacache/index-v5`. Only a tarball counts: a package's metadata is fetched without its code. */
export const readNpmCache: CacheReader = (folder, attempt) =>
  namesBelow(folder, attempt).flatMap((names) => {
    const path = join(folder, ...names);
    const lines = attempt(path, () => readBytes(path, 16 * MIB).toString())?.split("\n") ?? [];
    // As npm does, it passes over a line that an interrupted write has cut.
    const entries = lines.flatMap((line) => jsonAs(IndexEntry, line.slice(line.indexOf("\t") + 1)) ?? []);
    return [...new Map(entries.map(({ key, integrity }) => [key, integrity]))].flatMap(([key, integrity]) => {
      const release = integrity ? registryTarball(key.replace(/^.*?(?=https?:\/\/)/, "")) : undefined;
      return release ? [{ ...release, path }] : [];
    });
  });
