/** Programs that start other programs, and how each is told what to start. */

import { nameTable } from "../../platform/name-table.ts";
import { fd, find } from "./find.ts";
import { git } from "./git.ts";
import type { Launcher } from "./launch.ts";
import { PREFIXES } from "./prefixes.ts";
import { REMOTES } from "./remote.ts";
import { SCANNERS } from "./scanners.ts";
import { TOOLCHAINS } from "./toolchains.ts";
import { WRAPPERS } from "./wrappers.ts";
import { parallel, xargs } from "./xargs.ts";

const OTHERS = { "find gfind": find, "fd fdfind": fd, "xargs gxargs": xargs, "parallel env_parallel": parallel, git };

const TABLES: readonly Readonly<Record<string, Launcher>>[] = [
  WRAPPERS,
  PREFIXES,
  TOOLCHAINS,
  SCANNERS,
  REMOTES,
  OTHERS,
];
const launchersOf = nameTable(TABLES, (table) => table);

export function launcherOf(program: string): Launcher | undefined {
  return launchersOf(program).at(-1)?.value;
}
