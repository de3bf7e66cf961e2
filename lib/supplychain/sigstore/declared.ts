// Checks a download against the signer that the settings declare.

import { Absent, type Fetched } from "../../net/http/published.ts";
import { Failure } from "../../platform/errors.ts";
import type { BundleSigning } from "./signing.ts";
import { loadPublicKey, loadTrust, Rejection, type Verified, verifyBundle } from "./verify.ts";

/** The content of a downloaded bundle, signature or certificate. Throws a Rejection if it has none. */
export function signatureIn({ bytes }: Fetched): Buffer {
  if (bytes.toString().trim() === "") throw new Rejection("it is empty");
  return bytes;
}

/** Throws a Rejection unless the declared signer made this bundle for this file. */
export function verifyDeclared(artifact: Buffer, bundle: Buffer, { signer, trustedRoot }: BundleSigning): Verified {
  const expected = "key" in signer ? { key: loadPublicKey(signer.key) } : signer;
  // A pinned key needs no third party to vouch for it, and teams that hold one often keep out of the public log.
  const log = "key" in expected ? "if-present" : "required";
  return verifyBundle({ artifact, bundle, expected, log, trust: loadTrust(trustedRoot) });
}

/** Runs a check, and words a signature that is wrong or missing as one Failure. */
export async function checkingSignature<T>(check: () => Promise<T>): Promise<T> {
  try {
    return await check();
  } catch (error) {
    // Whoever can swap a file can also delete its signature.
    if (error instanceof Absent) throw new Failure(`the signature was rejected: it is missing (${error.message})`);
    throw error instanceof Rejection ? new Failure(`the signature was rejected: ${error.message}`) : error;
  }
}
