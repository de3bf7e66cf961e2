// `terminal.container_disk`, which only some storage drivers can keep a container to.

import * as v from "valibot";
import { jsonAs } from "../platform/data.ts";
import { describeExit, runProgram } from "../platform/programs.ts";
import type { SandboxRequest } from "./types.ts";

/** What Hermes Agent's installer writes into the settings, so that nobody has chosen it. */
const STOCK_MEGABYTES = 51_200;
const INFO_MS = 20_000;
/** The trial may have to pull the image. */
const TRIAL_MS = 600_000;

const Storage = v.union([
  v.pipe(
    v.object({ store: v.object({ graphDriverName: v.string() }) }),
    v.transform(({ store }) => store.graphDriverName),
  ),
  v.pipe(
    v.object({ Driver: v.string() }),
    v.transform(({ Driver }) => Driver),
  ),
]);

/** These either keep to a size or refuse it. Others, such as containerd's `overlayfs`, take it and do nothing. */
const WITH_QUOTAS = /^(?:overlay2?|btrfs|zfs|devicemapper)$/;

/** The flags for the limit, or none and a warning if the engine cannot enforce it. `pulling` is its policy for the image. */
export async function diskLimit(
  engine: string,
  pulling: readonly string[],
  { settings, env, warn }: SandboxRequest,
): Promise<string[]> {
  const megabytes = Math.ceil(settings["terminal.container_disk"]);
  if (megabytes <= 0) return [];
  const flags = ["--storage-opt", `size=${megabytes}m`];
  const without = (why: string): string[] => {
    if (megabytes !== STOCK_MEGABYTES) warn(`terminal.container_disk is not enforced: ${why}`);
    return [];
  };
  const info = await runProgram([engine, "info", "--format", "{{json .}}"], { env, timeoutMs: INFO_MS });
  const driver = jsonAs(Storage, info.stdout);
  if (driver === undefined) return without("the engine did not say which storage driver it has");
  if (!WITH_QUOTAS.test(driver)) return without(`the storage driver ${driver} has no quotas`);
  // Only a trial shows whether the file system below has quotas turned on.
  const create = [engine, "create", "--network=none", ...flags, ...pulling, settings["terminal.docker_image"], "true"];
  const trial = await runProgram(create, { env, timeoutMs: TRIAL_MS });
  if (trial.code !== 0) return without(`a trial with the storage driver ${driver} ${describeExit(trial)}`);
  await runProgram([engine, "rm", "--volumes", trial.stdout.trim()], { env, timeoutMs: INFO_MS });
  return flags;
}
