import { closeSync, constants, fstatSync, openSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import type { Home } from "../../config/home.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { check, parseJson } from "../../platform/data.ts";
import { causeOf, Failure, failingAs, isMissing, quietly } from "../../platform/errors.ts";
import { MIB, namesIn, readChunks, readTextIfPresent } from "../../platform/read.ts";
import { DAY_MS } from "../../platform/time.ts";
import { toolPath } from "./platforms.ts";

const Receipt = v.object({
  version: v.string(),
  /** The version that the program itself printed, if any. */
  reported_version: v.optional(v.string()),
  /** The digests of the installed file and of the download that it came from. */
  sha256: v.string(),
  archive_sha256: v.string(),
  url: v.string(),
  /** `no-verifier`: it has a signature that nothing here could check. `unsigned`: no signer is declared. */
  signature: v.picklist(["verified", "no-verifier", "unsigned"]),
  signer: v.optional(v.string()),
  issuer: v.optional(v.string()),
  /** A digest of the declaration, to tell when that has changed. */
  declaration: v.string(),
  installed: v.string(),
});

export type Receipt = v.InferOutput<typeof Receipt>;

const Stored = v.object({
  v: v.literal(1, "a newer hermes wrote it; upgrade hermes"),
  ...Receipt.entries,
  /** The old binary's receipt, kept during a replacement so that whichever binary a crash leaves has one. */
  previous: v.optional(Receipt),
});

export interface InstalledTool {
  readonly name: string;
  readonly path: string;
  readonly receipt: Receipt;
  readonly state: "intact" | "changed" | "missing";
}

export function receiptPath({ profile }: Home, name: string): string {
  return join(profile, "tool-receipts", `${name}.json`);
}

export function installedNames({ profile }: Home): string[] {
  const folder = join(profile, "tool-receipts");
  return failingAs(Failure, folder, () => namesIn(folder)).flatMap((file) => /^([^.].*)\.json$/.exec(file)?.[1] ?? []);
}

/** Compares an installed tool with its receipt; undefined if it has none. Throws a Failure if either cannot be read. */
export function inspectTool(home: Home, name: string): InstalledTool | undefined {
  const path = toolPath(home, name);
  let reading = receiptPath(home, name);
  try {
    const text = readTextIfPresent(reading, MIB);
    if (text === undefined) return undefined;
    const { v: _, previous, ...latest } = check(Stored, parseJson(text));
    reading = path;
    const digest = digestOf(path);
    const receipt = [latest, previous].find((each) => each && each.sha256 === digest);
    return {
      name,
      path,
      receipt: receipt ?? latest,
      state: receipt ? "intact" : digest === undefined ? "missing" : "changed",
    };
  } catch (error) {
    const remedy = reading === path ? "" : `. tools remove ${name} clears the way for a new install`;
    throw new Failure(`${reading}: ${causeOf(error)}${remedy}`);
  }
}

/** A file's SHA-256 in hex, or undefined if there is no such file. */
export function digestOf(path: string): string | undefined {
  let fd: number;
  try {
    fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
  try {
    if (!fstatSync(fd).isFile()) return "not a file";
    const hasher = new Bun.SHA256();
    for (const chunk of readChunks(fd)) hasher.update(chunk);
    return hasher.digest("hex");
  } finally {
    closeSync(fd);
  }
}

export function writeReceipt(home: Home, name: string, receipt: Receipt, previous?: Receipt): void {
  writeAtomically(receiptPath(home, name), `${JSON.stringify({ v: 1, ...receipt, previous }, null, 2)}\n`, 0o600);
}

/** The file that remembers a failed install for a day. It is shared with Hermes Agent, so that neither keeps retrying. */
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
