// A target folder outlives the image whose Python filled it, so it bears a stamp that names that Python.
import { existsSync, mkdirSync } from "node:fs";
import { writeAtomically } from "../platform/atomic.ts";
import { upwards } from "../platform/paths.ts";
import { requireWritable } from "./_files.ts";
import { type Job, runInstaller } from "./_installer.ts";
import { InstallFailure } from "./errors.ts";
import { stampFile, stampOf, type Venv } from "./venv.ts";

const PRINT_ABI = `import sys, sysconfig; print("%d.%d:" % sys.version_info[:2] + (sysconfig.get_config_var("EXT_SUFFIX") or ""))`;

/** The stamp for this Python. Throws if the target has another: hermes does not empty a folder that a variable names. */
export async function stampFor(target: Venv, job: Job): Promise<string> {
  const abi = (await runInstaller("python", [target.python, "-I", "-S", "-c", PRINT_ABI], job, {})).stdout.trim();
  const old = stampOf(target);
  if (old && old !== abi)
    throw new InstallFailure(
      "installer",
      `${target.root} was filled for Python ${old}, but this is ${abi}; empty it first`,
    );
  return abi;
}

/** Throws unless a folder can be written, or made. */
export function requireCreatable(folder: string): void {
  requireWritable(upwards(folder).find((each) => existsSync(each)) ?? folder);
}

export function createTarget(target: Venv, stamp: string): void {
  mkdirSync(target.root, { recursive: true });
  writeAtomically(stampFile(target), stamp, 0o644);
}
