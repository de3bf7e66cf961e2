/** Sigstore signatures, checked in this process and without a network. */

export { loadPublicKey, loadTrust } from "./trust.ts";
export { type Expected, Rejection, type Verified, verifyBundle, verifySignature } from "./verify.ts";
