import { join } from "node:path";
import * as v from "valibot";
import { Moment } from "./store.ts";

const MAX_FAILURES = 5;
const LOCKOUT_SECONDS = 3600;

type Limits = ReadonlyMap<string, unknown>;

export function limitsPathIn(folder: string): string {
  return join(folder, "_rate_limits.json");
}

/** The time at which a platform's lockout ends, if it is in one. */
export function lockedUntil(limits: Limits, platform: string, now: number): number | undefined {
  const end = limits.get(`_lockout:${platform}`);
  return v.is(Moment, end) && now < end ? end : undefined;
}

/** The platforms that have ever been locked out. */
export function lockedPlatforms(limits: Limits): string[] {
  return [...limits.keys()].flatMap((key) => /^_lockout:(.+)/s.exec(key)?.[1] ?? []);
}

const Count = v.fallback(v.pipe(v.number(), v.minValue(0)), 0);

/** The limits after one more wrong code. The last that is allowed starts the lockout, and the count anew. */
export function afterFailure(limits: Limits, platform: string, now: number): { limits: Limits; triesLeft: number } {
  const key = `_failures:${platform}`;
  const failures = v.parse(Count, limits.get(key)) + 1;
  if (failures < MAX_FAILURES)
    return { limits: new Map(limits).set(key, failures), triesLeft: MAX_FAILURES - failures };
  return { limits: new Map(limits).set(key, 0).set(`_lockout:${platform}`, now + LOCKOUT_SECONDS), triesLeft: 0 };
}
