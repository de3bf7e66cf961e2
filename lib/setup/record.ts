// setup.json: what `setup` has turned on.

import { rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import type { Home } from "../config/home.ts";
import { lockFolder } from "../config/home.ts";
import { writeAtomically } from "../platform/atomic.ts";
import { check, parseJson } from "../platform/data.ts";
import { causeOf, Failure, quietly } from "../platform/errors.ts";
import { withLock } from "../platform/lock.ts";
import { MIB, readTextIfPresent } from "../platform/read.ts";

const Step = v.object({
  name: v.string(),
  /** Whether it was off before, so that undoing turns it off again. */
  isOwn: v.boolean(),
  /** False for one that failed, and may be half done. */
  isOn: v.boolean(),
  /** The profile whose settings it went into. */
  profile: v.string(),
  /** The folders that it had to make. */
  folders: v.optional(v.array(v.string()), []),
});
const Stored = v.object({ v: v.literal(1, "it is from a newer hermes; upgrade hermes"), steps: v.array(Step) });

export type SetupStep = v.InferOutput<typeof Step>;

export function setupRecordPath({ root }: Home): string {
  return join(root, "setup.json");
}

/** The steps that have been taken, oldest first; undefined if setup has not run. */
export function stepsTaken(home: Home): SetupStep[] | undefined {
  const path = setupRecordPath(home);
  try {
    const text = readTextIfPresent(path, MIB);
    return text === undefined ? undefined : check(Stored, parseJson(text)).steps;
  } catch (error) {
    throw new Failure(
      `${path}: ${causeOf(error)}. If it is damaged, delete it and run setup again; hook uninstall then removes what is on now`,
    );
  }
}

/** Replaces the record, under its lock. With undefined, it is removed. */
export function updateSteps(
  home: Home,
  change: (steps: SetupStep[] | undefined) => SetupStep[] | undefined,
): Promise<void> {
  const path = setupRecordPath(home);
  return withLock(path, lockFolder(home), () => {
    const steps = change(stepsTaken(home));
    if (steps) writeAtomically(path, `${JSON.stringify({ v: 1, steps }, null, 2)}\n`, 0o600);
    else rmSync(path, { force: true });
  });
}

/** Forgets a protection that the user has removed, so that it is not reported as broken. */
export async function forgetStep(home: Home, name: string): Promise<void> {
  if (quietly(() => stepsTaken(home))) await updateSteps(home, (steps) => steps?.filter((step) => step.name !== name));
}
