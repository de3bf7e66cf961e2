// How the settings say who signs a download.

import { resolve } from "node:path";
import * as v from "valibot";
import { expandTilde, type Home } from "../../config/home.ts";
import { FormatError } from "../../platform/errors.ts";

const Text = v.optional(v.pipe(v.string("expected text"), v.regex(/\S/, "expected text")));

/** The keys that name a signer, for the schema of a declaration. */
export const SIGNER_KEYS = { identity: Text, issuer: Text, key: Text, trusted_root: Text } as const;

/** Who signs a file, and where the signature is. */
export type Signing =
  | BundleSigning
  | { readonly kind: "signature"; readonly signature: string; readonly key: string }
  | { readonly kind: "pair"; readonly signature: string; readonly certificate: string; readonly signer: Keyless };

export interface BundleSigning {
  readonly kind: "bundle";
  readonly bundle: string;
  readonly signer: { key: string } | Keyless;
  readonly trustedRoot: string | undefined;
}

interface Keyless {
  readonly identity: string;
  readonly issuer: string;
}

type SigningFields = {
  readonly [Key in "bundle" | "signature" | "certificate" | keyof typeof SIGNER_KEYS]?: string | undefined;
};

/** Reads how a file is signed. Incomplete fields throw a FormatError, so that they cannot pass for unsigned. */
export function signingOf(fields: SigningFields, home: Home): Signing | undefined {
  const { bundle, signature, certificate, identity, issuer } = fields;
  const [key, trustedRoot] = [fields.key, fields.trusted_root].map(
    (path) => path && resolve(home.profile, expandTilde(path, home.user)),
  );
  if (![bundle, signature, certificate, identity, issuer, key, trustedRoot].some(Boolean)) return undefined;
  if (key ? identity || issuer : !identity || !issuer)
    throw new FormatError("name the signer with either key, or identity and issuer");
  const keyless = { identity: identity ?? "", issuer: issuer ?? "" };
  if (bundle && !signature && !certificate)
    return { kind: "bundle", bundle, signer: key ? { key } : keyless, trustedRoot };
  if (trustedRoot) throw new FormatError("trusted_root goes with bundle");
  if (signature && !bundle && key && !certificate) return { kind: "signature", signature, key };
  if (signature && !bundle && !key && certificate) return { kind: "pair", signature, certificate, signer: keyless };
  throw new FormatError("a signer needs either bundle, or signature (with certificate, unless it is a key)");
}
