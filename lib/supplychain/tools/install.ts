import { existsSync, lstatSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { UserContext } from "../../config/home.ts";
import { type Home, lockFolder } from "../../config/home.ts";
import { publicForm } from "../../net/http/addresses.ts";
import type { HttpClient } from "../../net/http/client.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { causeOf, errorCode, Failure, FormatError, failingAs, UsageError } from "../../platform/errors.ts";
import { withLock } from "../../platform/lock.ts";
import { describeExit, runProgram } from "../../platform/programs.ts";
import { programIn } from "./_archive.ts";
import { ReleaseFiles } from "./_release.ts";
import { type Provenance, provenanceOf } from "./_signature.ts";
import { isOlder, versionIn } from "./_versions.ts";
import type { Tool } from "./declaration.ts";
import { toolPath } from "./platforms.ts";
import { digestOf, type InstalledTool, inspectTool, type Receipt, receiptPath, writeReceipt } from "./receipts.ts";

interface InstallRequest extends UserContext {
  readonly tool: Tool;
  readonly now: Date;
  readonly client: () => Promise<HttpClient>;
  readonly onProgress: (status: () => string) => void;
  readonly requiresSignature: boolean;
  readonly allowsDowngrade?: boolean | undefined;
  /** Download it again, even over a file that hermes did not install. */
  readonly isForced?: boolean | undefined;
}

interface InstallResult extends InstalledTool {
  readonly isNew: boolean;
  readonly warnings: readonly string[];
}

const PROBE_MS = 10_000;
const WHY_NOT_STARTED: Readonly<Record<string, string>> = {
  ENOEXEC: "it is no program for this system and processor",
  ENOENT: "the interpreter or the C library that it needs is missing",
};

/** Installs a tool: verifies it, tries it, then renames it into place. A failure or a kill leaves the old one intact. */
export async function installTool(request: InstallRequest): Promise<InstallResult> {
  const { tool, home } = request;
  try {
    return await withLock(toolPath(home, tool.name), lockFolder(home), () => install(request));
  } catch (error) {
    if (error instanceof UsageError) throw error;
    const cause = causeOf(error).replace(/database is locked$/, "another hermes is still installing it");
    throw new Failure(`${tool.name} ${tool.version} was not installed: ${cause}`);
  }
}

async function install(request: InstallRequest): Promise<InstallResult> {
  const { tool, home, now } = request;
  const old = inspectTool(home, tool.name);
  const declaration = Bun.SHA256.hash(JSON.stringify(tool), "hex").slice(0, 16);
  const isGoodEnough = old?.receipt.signature === "verified" || (!request.requiresSignature && !tool.signing);
  if (old?.state === "intact" && old.receipt.declaration === declaration && isGoodEnough && !request.isForced)
    return { ...old, isNew: false, warnings: [] };
  requireReplaceable(old, request);

  const release = new ReleaseFiles(await request.client(), request.onProgress);
  const provenanceFor = async (signed: Buffer): Promise<Provenance> =>
    requireEnough(await provenanceOf(signed, tool.signing, release, request), old, request);
  // Checksums are believed, and the archive is fetched, only after their signature has passed.
  const checksums = tool.checksums === undefined ? undefined : await release.small(tool.checksums);
  const ofChecksums = checksums && (await provenanceFor(checksums.bytes));
  const archive = await release.archive(tool, checksums);
  const provenance = ofChecksums ?? (await provenanceFor(archive.bytes));
  const program = await programIn(archive.bytes, tool).catch((error: unknown): never => {
    throw error instanceof FormatError ? new Failure(`the archive was refused: ${error.message}`) : error;
  });

  const sha256 = Bun.SHA256.hash(program, "hex");
  const path = toolPath(home, tool.name);
  return withDraft(path, program, async (draft) => {
    const said = await probe(draft, request);
    if (digestOf(draft) !== sha256) throw new Failure("it rewrote itself when it was started");
    const receipt: Receipt = {
      version: tool.version,
      reported_version: versionIn(said),
      sha256,
      archive_sha256: archive.sha256,
      url: publicForm(archive.url),
      ...provenance,
      declaration,
      installed: now.toISOString(),
    };
    requireNoRollback(receipt, old, request);
    writeReceipt(home, tool.name, receipt, old?.state === "intact" ? old.receipt : undefined);
    renameSync(draft, path);
    writeReceipt(home, tool.name, receipt);
    const warnings = warningsAbout(tool, receipt, said, old);
    return { name: tool.name, path, receipt, state: "intact", isNew: true, warnings };
  });
}

function warningsAbout(
  { name, version }: Tool,
  receipt: Receipt,
  said: string,
  old: InstalledTool | undefined,
): string[] {
  const before = old?.receipt.version ?? version;
  return [
    receipt.signature === "no-verifier" &&
      `the signature of ${name} was NOT checked, because cosign is not installed. Only its SHA-256 was`,
    receipt.reported_version !== undefined &&
      !said.includes(version.replace(/^\D+(?=\d)/, "")) &&
      `${name} ${version} calls itself "${said.slice(0, 80)}"`,
    before !== version &&
      ![before, version].every((each) => /\d/.test(each)) &&
      `${name} ${version} replaced ${before}, and their names do not say which is newer`,
  ].filter((warning) => warning !== false);
}

const DOWNGRADE = "so that would be a downgrade. --allow-downgrade permits it";

function requireReplaceable(
  old: InstalledTool | undefined,
  { tool, home, isForced, allowsDowngrade }: InstallRequest,
): void {
  const path = toolPath(home, tool.name);
  const present = lstatSync(path, { throwIfNoEntry: false });
  if (present?.isDirectory()) throw new Failure(`${path} is a folder`);
  if (present && !old && !isForced)
    throw new Failure(`${path} is there, and hermes did not install it. --force replaces it`);
  if (old && !allowsDowngrade && isOlder(tool.version, old.receipt.version))
    throw new Failure(`${old.receipt.version} is installed, ${DOWNGRADE}`);
}

/** Refuses a program that reports an older version than the installed one. An old release's signature is valid too. */
function requireNoRollback(
  receipt: Receipt,
  old: InstalledTool | undefined,
  { allowsDowngrade }: InstallRequest,
): void {
  const [offered, installed] = [receipt.reported_version, old?.receipt.reported_version];
  if (offered && installed && !allowsDowngrade && isOlder(offered, installed))
    throw new Failure(`it calls itself ${offered} and the installed one ${installed}, ${DOWNGRADE}`);
}

function requireEnough(
  provenance: Provenance,
  old: InstalledTool | undefined,
  { requiresSignature }: InstallRequest,
): Provenance {
  if (provenance.signature === "verified") return provenance;
  const lack =
    provenance.signature === "unsigned"
      ? "no signer is declared for it"
      : "its signature needs cosign, which is not installed";
  if (requiresSignature) throw new Failure(`a verified signature is required, and ${lack}`);
  if (old?.receipt.signature === "verified") throw new Failure(`the earlier install was signed, but now ${lack}`);
  return provenance;
}

/** Runs `work` on a temporary copy of the program, which has its final name and lies near `path` for the rename. */
async function withDraft<T>(path: string, program: Buffer, work: (draft: string) => Promise<T>): Promise<T> {
  const folder = join(dirname(path), `.${basename(path)}.draft`);
  const draft = join(folder, basename(path));
  // We hold the lock, so an old draft is a killed install's.
  rmSync(folder, { recursive: true, force: true });
  try {
    writeAtomically(draft, program, 0o755);
    return await work(draft);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Starts the program once and returns its output. Throws a Failure unless it exited 0. */
async function probe(draft: string, { tool, env }: InstallRequest): Promise<string> {
  const cwd = dirname(draft);
  const options = { cwd, env: { PATH: env.PATH, HOME: cwd, SYSTEMROOT: env.SYSTEMROOT }, timeoutMs: PROBE_MS };
  const failure = (why: string): Failure => new Failure(`it does not start on this machine: ${why}`);
  const ran = await runProgram([draft, ...tool.probe], options).catch((error: unknown): never => {
    throw failure(WHY_NOT_STARTED[errorCode(error) ?? ""] ?? causeOf(error));
  });
  if (ran.code !== 0) throw failure(`\`${[tool.name, ...tool.probe].join(" ")}\` ${describeExit(ran)}`);
  return (ran.stdout || ran.stderr).trim();
}

/** Removes a tool that hermes installed, with its receipt. False if there is no receipt. */
export function removeTool(home: Home, name: string): Promise<boolean> {
  const path = toolPath(home, name);
  return withLock(path, lockFolder(home), () => {
    if (!existsSync(receiptPath(home, name))) return false;
    failingAs(Failure, `could not remove ${path}`, () => {
      rmSync(path, { force: true });
      rmSync(receiptPath(home, name), { force: true });
    });
    return true;
  });
}
