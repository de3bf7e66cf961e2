import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { UserContext } from "../../config/home.ts";
import { causeOf, Failure } from "../../platform/errors.ts";
import { describeExit, findProgram, runProgram } from "../../platform/programs.ts";
import { checkingSignature, signatureIn, verifyDeclared } from "../sigstore/declared.ts";
import type { Signing } from "../sigstore/signing.ts";
import { loadPublicKey, Rejection, type Verified, verifySignature } from "../sigstore/verify.ts";
import type { ReleaseFiles } from "./_release.ts";
import { inspectTool, type Receipt } from "./receipts.ts";

/** The outcome of a signature check. A rejection is thrown instead, so that no caller can carry on past it. */
export type Provenance = Pick<Receipt, "signature" | "signer" | "issuer">;

/** Checks the signature over `signed`. Throws a Failure if it is rejected, or if its files cannot be had. */
export async function provenanceOf(
  signed: Buffer,
  signing: Signing | undefined,
  release: ReleaseFiles,
  host: UserContext,
): Promise<Provenance> {
  if (!signing) return { signature: "unsigned" };
  const verified = await checkingSignature(() => verifiedBy(signing, signed, release, host));
  return verified ? { signature: "verified", ...verified } : { signature: "no-verifier" };
}

/** Verifies the signature and returns its signer. Undefined if that needs cosign and none is installed. */
async function verifiedBy(
  signing: Signing,
  artifact: Buffer,
  release: ReleaseFiles,
  host: UserContext,
): Promise<Verified | undefined> {
  const fetched = async (url: string): Promise<Buffer> => signatureIn(await release.small(url));
  switch (signing.kind) {
    case "bundle":
      return verifyDeclared(artifact, await fetched(signing.bundle), signing);
    case "signature":
      return verifySignature(artifact, await fetched(signing.signature), loadPublicKey(signing.key));
    case "pair":
      return byCosign(
        { artifact, signature: await fetched(signing.signature), certificate: await fetched(signing.certificate) },
        signing,
        host,
      );
  }
}

const COSIGN_MS = 60_000;
const UNREACHABLE =
  /dial tcp|i\/o timeout|TUF remote mirror|proxyconnect|TLS handshake|tls: |connection reset|giving up after/;
/** A shell's codes for a program that it could not run, as when cosign is a version manager's stale shim. */
const NOT_RUN: readonly (number | null)[] = [null, 126, 127];

/** Verifies a signature and certificate with cosign, which asks the transparency log when the certificate was used. */
async function byCosign(
  files: Readonly<Record<"artifact" | "signature" | "certificate", Buffer>>,
  { signer: { identity, issuer } }: Signing & { kind: "pair" },
  { home, env }: UserContext,
): Promise<Verified | undefined> {
  const own = inspectTool(home, "cosign");
  if (own?.state === "changed") throw new Failure(`${own.path} has changed since it was installed, so it was not run`);
  const cosign = own?.state === "intact" ? own.path : findProgram("cosign", env);
  if (cosign === undefined) return undefined;
  const folder = mkdtempSync(join(tmpdir(), "hermes-cosign-"));
  try {
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
    const options = {
      signature: join(folder, "signature"),
      certificate: join(folder, "certificate"),
      "certificate-identity": identity,
      "certificate-oidc-issuer": issuer,
    };
    const argv = [
      cosign,
      "verify-blob",
      ...Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]),
      join(folder, "artifact"),
    ];
    // cosign reads any of its flags from a variable, --insecure-ignore-tlog too.
    const plain = Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("COSIGN_")));
    const ran = await runProgram(argv, { env: plain, cwd: folder, timeoutMs: COSIGN_MS }).catch(
      (error: unknown): never => {
        throw new Failure(`${cosign} could not be started: ${causeOf(error)}`);
      },
    );
    // A cosign that cannot finish is not "no verifier": blocking its way to the log would switch the check off.
    if (NOT_RUN.includes(ran.code) || (ran.code !== 0 && UNREACHABLE.test(ran.stderr)))
      throw new Failure(`the signature could not be checked: cosign ${describeExit(ran)}`);
    if (ran.code !== 0) throw new Rejection(`cosign ${describeExit(ran)}`);
    return { signer: identity, issuer };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
