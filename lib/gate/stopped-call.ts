import * as v from "valibot";
import type { Finding } from "../guards/verdict.ts";
import { redact } from "../redact/redact.ts";

/** An agent's call that needs a person's approval, as it is stored and shown. It holds no secret. */
export const StoppedCall = v.object({
  /** Covers all else, before masking. A pass holds for a call with the same digest. */
  digest: v.string(),
  time: v.pipe(v.string(), v.isoTimestamp()),
  agent: v.string(),
  folder: v.string(),
  /** Completes the sentence "<agent> wants to …". */
  act: v.string(),
  /** All that would be approved, with secrets masked. */
  text: v.string(),
  isMasked: v.boolean(),
  reasons: v.array(v.object({ rule: v.string(), key: v.string(), message: v.string() })),
});

export type StoppedCall = v.InferOutput<typeof StoppedCall>;

/** What an agent wants to do, secrets and all. */
export interface Request {
  readonly agent: string;
  readonly folder: string;
  readonly act: string;
  /** Writes the call out in full, with each of its values put through `mask`. */
  readonly write: (mask: (value: string) => string) => string;
}

/** The most that a person is asked to read. */
const MAX_CHARACTERS = 20_000;
const MAX_LINES = 400;
const MAX_REASONS = 20;

/** What parts one command, word or setting from the next. */
const SEPARATORS = [..."\n\r\t ;|&<>(`"];

/**
 * The record of a request that these findings stopped. Undefined if a person could not see all that they would approve:
 * it is too long, or a mask would hide more than a single value, as with a command between the markers of a private key.
 */
export function stoppedCall(request: Request, findings: readonly Finding[], now: Date): StoppedCall | undefined {
  const { agent, folder, act, write } = request;
  const whole = write(String);
  if (whole.length > MAX_CHARACTERS || countOf("\n", whole) >= MAX_LINES) return undefined;
  const text = redact(write(redact));
  if (SEPARATORS.some((separator) => countOf(separator, text) < countOf(separator, whole))) return undefined;
  const reasons = new Map(
    findings.map(({ rule, key, message }) => [
      `${rule} ${message}`,
      { rule, key: redact(key), message: redact(message) },
    ]),
  );
  if (reasons.size > MAX_REASONS) return undefined;
  return {
    // With the findings in it, a pass lifts only the questions that the person saw.
    digest: Bun.SHA256.hash(JSON.stringify([agent, folder, act, whole, findings]), "hex"),
    time: now.toISOString(),
    agent,
    folder: redact(folder),
    act: redact(act),
    text,
    isMasked: text !== whole,
    reasons: [...reasons.values()],
  };
}

function countOf(character: string, text: string): number {
  return text.split(character).length - 1;
}
