// Which hooks folder git's settings name.
import { resolve } from "node:path";
import { quietly } from "../../platform/errors.ts";
import type { Git } from "../../platform/git.ts";
import { isGlobalFolder } from "./_global-folder.ts";

export interface HooksPath {
  readonly value: string;
  /** The file that sets it, or "command line". */
  readonly origin: string;
}

/** Each core.hooksPath that is set. The last one wins. */
export function hooksPaths(git: Git): HooksPath[] {
  const fields = quietly(() => git.records("config", "-z", "--show-origin", "--path", "--get-all", "core.hooksPath"));
  return (fields ?? []).flatMap((value, at, all) =>
    at % 2 === 0 ? [] : { value, origin: (all[at - 1] ?? "").replace(/^file:|:$/g, "") },
  );
}

/** The folder that the global hook hands over to, where that is not the repository's own. */
export function otherHooksFolder(git: Git, root: string): string | undefined {
  const folders = hooksPaths(git).flatMap(({ value }) => (value === "" ? [] : resolve(root, value)));
  return folders.findLast((folder) => !isGlobalFolder(folder));
}
