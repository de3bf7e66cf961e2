import { assignedSecrets } from "./assignments.ts";
import { type Block, blocksIn } from "./blocks.ts";
import { pgpassPasswords, positionalSecrets } from "./positional.ts";
import { privateKeys } from "./private-keys.ts";
import { wordStarts } from "./search.ts";
import { type Detector, HIDDEN, type Secret } from "./secret.ts";
import { bearerTokens, urlCredentials, vendorTokens } from "./tokens.ts";

const DETECTORS: readonly Detector[] = [
  privateKeys,
  urlCredentials,
  vendorTokens,
  assignedSecrets,
  bearerTokens,
  positionalSecrets,
  pgpassPasswords,
];

/** The secrets in a text, in order, and the blocks of lines that some lie in. Secrets that overlap become one. */
export function scanText(text: string): { secrets: Secret[]; blocks: Block[] } {
  const merged: Secret[] = [];
  const starts = wordStarts(text);
  const blocks = blocksIn(text, starts);
  const found = DETECTORS.flatMap((detect) => detect(text, starts)).concat(blocks.flatMap(({ secrets }) => secrets));
  for (const secret of found.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (!last || secret.start >= last.end) merged.push(secret);
    else {
      const isInside = secret.end <= last.end && (secret.mask !== HIDDEN || !last.mask.includes("..."));
      merged[merged.length - 1] = {
        from: Math.min(last.from, secret.from),
        start: last.start,
        end: Math.max(last.end, secret.end),
        mask: isInside ? last.mask : HIDDEN,
      };
    }
  }
  return { secrets: merged, blocks };
}

/** The text up to `end`, with the secrets that lie within it masked. */
export function masked(text: string, secrets: readonly Secret[], end: number = text.length): string {
  let result = "";
  let at = 0;
  for (const secret of secrets) {
    if (secret.end > end) break;
    result += text.slice(at, secret.start) + secret.mask;
    at = secret.end;
  }
  return result + text.slice(at, end);
}
