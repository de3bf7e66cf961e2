// The snapshots that `security.advisory_snapshots` names, and how one is fetched.

import * as v from "valibot";
import type { Home } from "../../config/home.ts";
import type { Settings } from "../../config/schema.ts";
import { WebAddress } from "../../config/values.ts";
import { publicForm } from "../../net/http/addresses.ts";
import type { HttpClient } from "../../net/http/client.ts";
import { fetchPublished, type Limits, SMALL_FILE } from "../../net/http/published.ts";
import { check } from "../../platform/data.ts";
import { ExpectedError, Failure, FormatError, failingAs, UsageError } from "../../platform/errors.ts";
import { type BundleSigning, SIGNER_KEYS, signingOf } from "../sigstore/signing.ts";
import { MAX_SNAPSHOT_BYTES } from "./snapshot.ts";

export const SNAPSHOT_LIMITS: Limits = { maxBytes: MAX_SNAPSHOT_BYTES, timeoutMs: 1_800_000 };

// Strict, because a misspelt `trusted_root` would change whom the check trusts.
const Written = v.strictObject({ url: WebAddress, bundle: v.optional(WebAddress), ...SIGNER_KEYS });

/** Where a snapshot is, and who must have signed it. */
export interface SnapshotDeclaration {
  /** It may hold a password or a token, so only its `publicForm` is shown. */
  readonly url: string;
  readonly signing: BundleSigning;
}

/** Reads `security.advisory_snapshots`. Throws a UsageError that names the entry, if one is invalid or unsigned. */
export function declaredSnapshots(settings: Settings, home: Home): SnapshotDeclaration[] {
  return settings["security.advisory_snapshots"].map((entry, index) =>
    failingAs(UsageError, `security.advisory_snapshots, entry ${index + 1}`, () => {
      const written = check(Written, entry);
      const signing = written.bundle === undefined ? undefined : signingOf(written, home);
      if (signing?.kind !== "bundle")
        throw new FormatError("a snapshot must be signed: give bundle, with either key, or identity and issuer");
      return { url: written.url, signing };
    }),
  );
}

/** Downloads a snapshot, and returns it once its signature has passed. Else throws a Failure with its address and the cause. */
export async function fetchSnapshot({ url, signing }: SnapshotDeclaration, client: HttpClient): Promise<Buffer> {
  const { bytes } = await fetchPublished(client, { url, ...SNAPSHOT_LIMITS });
  // Only now, so that an update without snapshots never loads the Sigstore libraries.
  const { checkingSignature, signatureIn, verifyDeclared } = await import("../sigstore/declared.ts");
  try {
    await checkingSignature(async () => {
      const bundle = await fetchPublished(client, { url: signing.bundle, ...SMALL_FILE });
      verifyDeclared(bytes, signatureIn(bundle), signing);
    });
    return bytes;
  } catch (error) {
    throw error instanceof ExpectedError ? new Failure(`${publicForm(url)}: ${error.message}`) : error;
  }
}
