// The requirements files that a dependency file pulls in, which are read alike from the disk, the index and history.
import { dirname, resolve } from "node:path";
import { formatOf, NAMED_REQUIREMENTS } from "./formats.ts";
import type { Format, Source } from "./types.ts";

/** A file that only seems to be included is no problem if it turns out to be something else. */
const GUESSED_REQUIREMENTS: Format = {
  ...NAMED_REQUIREMENTS,
  mark: /\S/,
  read(...args) {
    const { problems = [], ...listing } = NAMED_REQUIREMENTS.read(...args);
    return { ...listing, unread: problems, includesAre: "guessed" };
  },
};

/** The path of a file that the one at `from` includes. */
export function includedPath(name: string, from: string): string {
  return resolve(dirname(from), name.replaceAll("\\", "/"));
}

/** How to read the file at `path`, which `includer` includes. */
export function includedFormat(path: string, includer: Source): Format {
  return includer.includesAre === "guessed" ? (formatOf(path) ?? GUESSED_REQUIREMENTS) : NAMED_REQUIREMENTS;
}
