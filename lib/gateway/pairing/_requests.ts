import { createHash, timingSafeEqual } from "node:crypto";
import * as v from "valibot";
import { LenientText, mapped } from "../../platform/data.ts";
import { Moment } from "./store.ts";

const CODE_LIFETIME_SECONDS = 3600;

const HexBytes = v.fallback(v.optional(v.pipe(v.string(), v.regex(/^(?:[\da-f]{2})+$/i))), undefined);

const RequestSchema = v.object({
  user_id: mapped(v.union([v.pipe(v.string(), v.trim(), v.nonEmpty()), v.pipe(v.number(), v.safeInteger())]), String),
  user_name: LenientText,
  created_at: Moment,
  hash: HexBytes,
  salt: HexBytes,
});

/** A stranger's request to be admitted. An old release's has no hash or salt, and cannot be approved. */
export type PairingRequest = v.InferOutput<typeof RequestSchema>;

/** An entry of a pending file, unless it has expired or makes no sense. */
export function liveRequest(entry: unknown, now: number): PairingRequest | undefined {
  const { success, output } = v.safeParse(RequestSchema, entry);
  return success && now - output.created_at <= CODE_LIFETIME_SECONDS ? output : undefined;
}

/** Whether the request was answered with this code. The time that it takes says nothing about the hash. */
export function hasCode({ hash, salt }: PairingRequest, code: string): boolean {
  if (!hash || !salt) return false;
  const stored = Buffer.from(hash, "hex");
  const given = createHash("sha256").update(Buffer.from(salt, "hex")).update(code.trim().toUpperCase()).digest();
  return stored.length === given.length && timingSafeEqual(stored, given);
}
