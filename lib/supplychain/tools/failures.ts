// Remembers a failed install for a day. The marker file is shared with Hermes Agent, so that neither keeps retrying.

import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../../config/home.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { quietly } from "../../platform/errors.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

function markerOf({ profile }: Home, name: string): string {
  return join(profile, `.${name}-install-failed`);
}

export function failedLately(home: Home, name: string, now: Date): boolean {
  const stats = statSync(markerOf(home, name), { throwIfNoEntry: false });
  return stats !== undefined && Math.abs(now.getTime() - stats.mtimeMs) < DAY_MS;
}

export function noteFailedInstall(home: Home, name: string, message: string): void {
  const reason = /signature/.test(message)
    ? "cosign_verification_failed"
    : /SHA-256/.test(message)
      ? "checksum_failed"
      : "download_failed";
  // The install's own failure is the one to report.
  quietly(() => writeAtomically(markerOf(home, name), reason, 0o600));
}

export function forgetFailedInstall(home: Home, name: string): void {
  rmSync(markerOf(home, name), { force: true });
}
