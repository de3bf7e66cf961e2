import { statSync } from "node:fs";
import { quietly } from "../../platform/errors.ts";
import { MIB, readText } from "../../platform/read.ts";

/** The size limit for a possible key whose name does not mark it as one. An RSA key of 16,384 bits takes 13 KB. */
const MAX_KEY_BYTES = 16_384;
const ANY_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY|^PuTTY-User-Key-File/m;
/** The start of a file that is a key, or a cloud service account's, unlike source code that mentions one. */
const WHOLE_KEY =
  /^\s*(?:-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File|\{[^{]*"private_key": ?"-----BEGIN PRIVATE KEY-----\\nMI)/;

/** Whether a file holds a private key. The content decides: a `.pem` may be a certificate, and a key has any name. */
export function holdsPrivateKey(path: string): boolean {
  const [pattern, maxBytes] = /\.(?:pem|key|p8|ppk)$/i.test(path) ? [ANY_KEY, MIB] : [WHOLE_KEY, MAX_KEY_BYTES];
  // Merely opening a device or a pipe can have effects.
  const stats = quietly(() => statSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() === true && stats.size > 0 && pattern.test(quietly(() => readText(path, maxBytes)) ?? "");
}
