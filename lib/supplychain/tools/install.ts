import { existsSync, lstatSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Home, lockFolder } from "../../config/mod.ts";
import type { HttpClient } from "../../guards/mod.ts";
import {
  accountOf,
  causeOf,
  type Env,
  Failure,
  FormatError,
  runProgram,
  UsageError,
  withLock,
  writeAtomically,
} from "../../platform/mod.ts";
import { orderFor } from "../osv/mod.ts";
import { publicForm } from "./_addresses.ts";
import { programIn } from "./_archive.ts";
import { Release } from "./_release.ts";
import { type Provenance, provenanceOf } from "./_signature.ts";
import type { Tool } from "./declaration.ts";
import {
  type Installed,
  inspectTool,
  type Receipt,
  receiptPath,
  removeReceipt,
  toolPath,
  writeReceipt,
} from "./receipts.ts";

export interface InstallRequest {
  readonly tool: Tool;
  readonly home: Home;
  readonly env: Env;
  readonly now: Date;
  readonly client: () => Promise<HttpClient>;
  readonly onProgress: (status: () => string) => void;
  readonly requiresSignature: boolean;
  readonly allowsDowngrade?: boolean | undefined;
  /** Download it again, even over a file that hermes did not install. */
  readonly isForced?: boolean | undefined;
}

export interface Outcome extends Installed {
  readonly isNew: boolean;
  readonly warnings: readonly string[];
}

const PROBE_MS = 10_000;

/** Verifies, probes, and only then renames into place. If this throws or is killed, what was installed is as it was. */
export function installTool(request: InstallRequest): Promise<Outcome> {
  const { tool, home } = request;
  return withLock(toolPath(home, tool.name), lockFolder(home), async () => {
    try {
      return await install(request);
    } catch (error) {
      throw error instanceof UsageError
        ? error
        : new Failure(`${tool.name} ${tool.version} was not installed: ${causeOf(error)}`);
    }
  });
}

async function install(request: InstallRequest): Promise<Outcome> {
  const { tool, home, now } = request;
  const old = inspectTool(home, tool.name);
  const declaration = Bun.SHA256.hash(JSON.stringify(tool), "hex").slice(0, 16);
  const isGoodEnough = old?.receipt.signature === "verified" || (!request.requiresSignature && !tool.signing);
  if (old?.state === "intact" && old.receipt.declaration === declaration && isGoodEnough && !request.isForced)
    return { ...old, isNew: false, warnings: [] };
  requireReplaceable(old, request);

  const release = new Release(await request.client(), request.onProgress);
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

  const receipt: Receipt = {
    version: tool.version,
    sha256: Bun.SHA256.hash(program, "hex"),
    archive_sha256: archive.sha256,
    url: publicForm(archive.url),
    ...provenance,
    declaration,
    installed: now.toISOString(),
  };
  const said = await putInPlace(program, receipt, old, request);
  const warnings = [
    ...(provenance.signature === "no-verifier"
      ? [`the signature of ${tool.name} was NOT checked, because cosign is not installed. Only its SHA-256 was`]
      : []),
    ...(/\d\.\d/.test(said) && !said.includes(tool.version.replace(/^v/, ""))
      ? [`${tool.name} ${tool.version} calls itself "${said.slice(0, 80)}"`]
      : []),
  ];
  return { name: tool.name, path: toolPath(home, tool.name), receipt, state: "intact", isNew: true, warnings };
}

function requireReplaceable(
  old: Installed | undefined,
  { tool, home, isForced, allowsDowngrade }: InstallRequest,
): void {
  const path = toolPath(home, tool.name);
  if (!old && !isForced && lstatSync(path, { throwIfNoEntry: false }))
    throw new Failure(`${path} is there, and hermes did not install it. --force replaces it`);
  const { read, compare } = orderFor("npm", "SEMVER");
  const [installed, wanted] = [old?.receipt.version ?? "", tool.version].map(read);
  if (installed && wanted && compare(wanted, installed) < 0 && !allowsDowngrade)
    throw new Failure(
      `${old?.receipt.version} is installed, so that would be a downgrade. --allow-downgrade permits it`,
    );
}

function requireEnough(
  provenance: Provenance,
  old: Installed | undefined,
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

/** Returns what the program said to its probe. */
async function putInPlace(
  program: Buffer,
  receipt: Receipt,
  old: Installed | undefined,
  { tool, home, env }: InstallRequest,
): Promise<string> {
  const path = toolPath(home, tool.name);
  // Beside its place, for the rename, and under its own name. We hold the lock, so an old draft is a killed install's.
  const folder = join(dirname(path), `.${tool.name}.draft`);
  const draft = join(folder, basename(path));
  rmSync(folder, { recursive: true, force: true });
  try {
    writeAtomically(draft, program, 0o755);
    const options = {
      cwd: folder,
      env: { PATH: env.PATH, HOME: folder, SYSTEMROOT: env.SYSTEMROOT },
      timeoutMs: PROBE_MS,
    };
    const probe = await runProgram([draft, ...tool.probe], options).catch((error: unknown): never => {
      throw new Failure(`it does not start on this machine (${causeOf(error)})`);
    });
    if (probe.code !== 0)
      throw new Failure(
        `it does not start on this machine: \`${[tool.name, ...tool.probe].join(" ")}\` ${accountOf(probe)}`,
      );
    writeReceipt(home, tool.name, receipt, old?.state === "intact" ? old.receipt : undefined);
    renameSync(draft, path);
    writeReceipt(home, tool.name, receipt);
    return (probe.stdout || probe.stderr).trim();
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Removes a tool that hermes installed, with its receipt. False if there is no receipt. */
export function removeTool(home: Home, name: string): Promise<boolean> {
  const path = toolPath(home, name);
  return withLock(path, lockFolder(home), () => {
    if (!existsSync(receiptPath(home, name))) return false;
    try {
      rmSync(path, { force: true });
      removeReceipt(home, name);
      return true;
    } catch (error) {
      throw new Failure(`could not remove ${path}: ${causeOf(error)}`);
    }
  });
}
