import { join } from "node:path";
import * as v from "valibot";
import { type Home, lockFolder } from "../config/home.ts";
import { writeAtomically } from "../platform/atomic.ts";
import { jsonAs } from "../platform/data.ts";
import { Failure, failingAs } from "../platform/errors.ts";
import { withLock } from "../platform/lock.ts";
import { MIB, readTextIfPresent } from "../platform/read.ts";
import { DAY_MS } from "../platform/time.ts";
import { StoppedCall } from "./stopped-call.ts";

export const PASS_MINUTES = 10;
/** How far apart the hooks that see one and the same call may start. */
const SAME_CALL_MS = 30_000;
const MAX_STOPPED = 9;
/** A hook has to answer within its deadline. */
const LOCK_PATIENCE_MS = 4000;

const Time = v.pipe(v.string(), v.isoTimestamp());
const Pass = v.object({
  digest: v.string(),
  given: Time,
  /** Its first use, and each hook that has let that call through. */
  used: v.optional(v.object({ time: Time, callId: v.optional(v.string()), hooks: v.array(v.string()) })),
});
const Stored = v.object({ v: v.literal(1), stopped: v.array(StoppedCall), passes: v.array(Pass) });
const Newer = v.object({ v: v.pipe(v.number(), v.minValue(2)) });

type Pass = v.InferOutput<typeof Pass>;
type Stored = v.InferOutput<typeof Stored>;

/** The way by which a call came. An agent may put one call before two hooks: its own, and Claude Code's. */
interface Route {
  readonly hook: string;
  /** The agent's id for the call, if it sends one. */
  readonly callId: string | undefined;
}

/** The calls that were stopped for want of a person, and the passes that let one of them through once. */
export class Passes {
  readonly #path: string;
  readonly #locks: string;
  readonly #now: Date;

  constructor(home: Home, now: Date) {
    this.#path = join(home.profile, "approvals", "passes.json");
    this.#locks = lockFolder(home);
    this.#now = now;
  }

  /** The calls that a person may allow, newest first. */
  waiting(): StoppedCall[] {
    return this.#read().stopped;
  }

  /** Keeps a call for a person to see, in place of an earlier try of it. */
  keep(call: StoppedCall): Promise<void> {
    return this.#update((stored) => {
      stored.stopped = [call, ...without(call, stored.stopped)].slice(0, MAX_STOPPED);
    });
  }

  /** Gives a call its pass. Passes for the same call do not add up. */
  give(call: StoppedCall): Promise<void> {
    return this.#update((stored) => {
      stored.stopped = without(call, stored.stopped);
      stored.passes = [...without(call, stored.passes), { digest: call.digest, given: this.#now.toISOString() }];
    });
  }

  /** Spends a call's pass. "shared" means that another hook has just spent it on this very call. */
  async use({ digest }: StoppedCall, route: Route): Promise<"spent" | "shared" | undefined> {
    const passIn = ({ passes }: Stored): Pass | undefined =>
      passes.find((pass) => pass.digest === digest && admits(pass, route));
    if (!passIn(this.#read())) return undefined;
    return this.#update((stored) => {
      const pass = passIn(stored);
      if (!pass) return undefined;
      pass.used ??= { time: this.#now.toISOString(), callId: route.callId, hooks: [] };
      return pass.used.hooks.push(route.hook) === 1 ? "spent" : "shared";
    });
  }

  #update<T>(change: (stored: Stored) => T): Promise<T> {
    const work = (): T => {
      const stored = this.#read();
      const result = change(stored);
      writeAtomically(this.#path, `${JSON.stringify(stored)}\n`, 0o600);
      return result;
    };
    return withLock(this.#path, this.#locks, work, LOCK_PATIENCE_MS);
  }

  /** What is stored and has not lapsed. A damaged file counts as empty, which allows nothing. */
  #read(): Stored {
    const text = failingAs(Failure, this.#path, () => readTextIfPresent(this.#path, 8 * MIB));
    if (jsonAs(Newer, text)) throw new Failure(`${this.#path} is from a newer hermes. Upgrade this one`);
    const { stopped = [], passes = [] } = jsonAs(Stored, text) ?? {};
    return {
      v: 1,
      stopped: stopped.filter(({ time }) => this.#isWithin(DAY_MS, time)),
      passes: passes.filter(({ given, used }) =>
        used ? this.#isWithin(SAME_CALL_MS, used.time) : this.#isWithin(PASS_MINUTES * 60_000, given),
      ),
    };
  }

  /** Whether a time is recent. It may lie a little ahead, as another process may have started after this one. */
  #isWithin(spanMs: number, time: string): boolean {
    const age = this.#now.getTime() - Date.parse(time);
    return age > -SAME_CALL_MS && age < spanMs;
  }
}

/** Whether a pass is unused, or was used by what can only be the same call at another hook. */
function admits({ used }: Pass, { hook, callId }: Route): boolean {
  if (!used) return true;
  return !used.hooks.includes(hook) && (!callId || !used.callId || callId === used.callId);
}

function without<T extends { digest: string }>({ digest }: StoppedCall, items: readonly T[]): T[] {
  return items.filter((item) => item.digest !== digest);
}
