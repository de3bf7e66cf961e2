// When the feed is due for a refresh in the background, and how the last one went.

import { join } from "node:path";
import * as v from "valibot";
import { type Home, lockFolder } from "../../config/home.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { jsonAs } from "../../platform/data.ts";
import { causeOf, quietly } from "../../platform/errors.ts";
import { isLockHeld, withLock } from "../../platform/lock.ts";
import { MIB, readTextIfPresent } from "../../platform/read.ts";
import { feedPath, osvFolder } from "./feed.ts";
import { Feeds } from "./feeds.ts";

const VERSION = 1;
const MINUTE_MS = 60_000;
/** The wait after a failure, which doubles with each further one. */
const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [15 * MINUTE_MS, 6 * 60 * MINUTE_MS];
/** Long enough to outlast a process that only looks at the lock. */
const LOCK_PATIENCE_MS = 1000;
const MAX_FAILURE_LENGTH = 1000;

const StateSchema = v.object({
  v: v.literal(VERSION),
  /** When it ended, or else began, in milliseconds. */
  time: v.pipe(v.number(), v.minValue(0), v.maxValue(8.64e15)),
  failure: v.optional(v.string()),
  /** How many have failed in a row. */
  failures: v.pipe(v.number(), v.integer(), v.minValue(0)),
});
const NewerStateSchema = v.object({ v: v.pipe(v.number(), v.gtValue(VERSION)) });

type State = Omit<v.InferOutput<typeof StateSchema>, "v">;

interface Refresh {
  /** When it ended, or began if it is running. */
  readonly time: Date;
  readonly failure: string | undefined;
  readonly isRunning: boolean;
}

/** The latest refresh in the background; undefined if there has been none. A later update by hand clears its failure. */
export function lastRefresh(home: Home): Refresh | undefined {
  // Asked first: one that ends in between must not look as if it had been cut short.
  const wasRunning = isRunning(home);
  const state = stateOf(home, fetchTimes(home));
  if (state === "newer") {
    const failure = `a newer hermes wrote ${statePath(home)}; upgrade hermes`;
    return { time: new Date(Bun.file(statePath(home)).lastModified), failure, isRunning: false };
  }
  const running = wasRunning || isRunning(home);
  return state && { time: new Date(state.time), failure: running ? undefined : state.failure, isRunning: running };
}

/** Whether a refresh should start: the feed is missing or `maxAgeMs` old, none is running, and none has just failed. */
export function isRefreshDue(home: Home, maxAgeMs: number, now: Date): boolean {
  return dueAfter(home, maxAgeMs, now) !== undefined && !isRunning(home);
}

/** Runs `update` if a refresh is still due, and keeps its outcome. Throws if another one is running. */
export function runRefresh(
  home: Home,
  maxAgeMs: number,
  clock: () => Date,
  update: () => Promise<void>,
): Promise<void> {
  const keep = (state: Omit<State, "time">): void =>
    writeAtomically(statePath(home), `${JSON.stringify({ v: VERSION, time: clock().getTime(), ...state })}\n`, 0o600);
  const refresh = async (): Promise<void> => {
    const earlier = dueAfter(home, maxAgeMs, clock());
    if (!earlier) return;
    const failures = earlier.failures + 1;
    // This stays if the process is killed.
    keep({ failure: "it was cut short", failures });
    try {
      await update();
      keep({ failures: 0 });
    } catch (error) {
      const { redact } = await import("../../redact/redact.ts");
      keep({ failure: redact(causeOf(error)).slice(0, MAX_FAILURE_LENGTH), failures });
    }
  };
  return withLock(statePath(home), lockFolder(home), refresh, LOCK_PATIENCE_MS);
}

/** The failures that a refresh would follow; undefined if none is due. */
function dueAfter(home: Home, maxAgeMs: number, now: Date): Pick<State, "failures"> | undefined {
  // A time far ahead comes from a wrong clock, and must not put off every refresh until then.
  const isWithin = (spanMs: number, time: number): boolean => Math.abs(now.getTime() - time) < spanMs;
  const times = fetchTimes(home);
  if (maxAgeMs === 0 || (times.length > 0 && times.every((time) => isWithin(maxAgeMs, time)))) return undefined;
  const state = stateOf(home, times);
  if (state === "newer") return undefined;
  if (!state) return { failures: 0 };
  // After a success, what is still old is an ecosystem that the mirror does not have.
  const afterSuccess = times.length > 0 ? maxAgeMs : 0;
  const afterFailure = Math.min(FIRST_WAIT_MS * 2 ** (state.failures - 1), LONGEST_WAIT_MS);
  return isWithin(state.failures > 0 ? afterFailure : afterSuccess, state.time) ? undefined : state;
}

/** When each ecosystem was last updated; none, if the user's feed is damaged. A refresh cannot mend the other feeds. */
function fetchTimes(home: Home): number[] {
  const feeds = new Feeds(home);
  const { fetchTimes: times, problems } = feeds;
  feeds.close();
  return problems.some(({ path }) => path === feedPath(home)) ? [] : times;
}

/** What the state file says; undefined if it is missing or damaged. */
function stateOf(home: Home, fetched: readonly number[]): State | "newer" | undefined {
  const text = quietly(() => readTextIfPresent(statePath(home), MIB));
  if (jsonAs(NewerStateSchema, text)) return "newer";
  const state = jsonAs(StateSchema, text);
  const updated = Math.max(...fetched);
  return state && state.failures > 0 && updated > state.time ? { time: updated, failures: 0 } : state;
}

function isRunning(home: Home): boolean {
  return isLockHeld(statePath(home), lockFolder(home));
}

function statePath(home: Home): string {
  return join(osvFolder(home), "refresh.json");
}
