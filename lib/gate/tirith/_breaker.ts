import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import type { Home } from "../../config/home.ts";
import { quietly } from "../../platform/errors.ts";
import { appendRecord, readRecords } from "../../platform/records.ts";

const LIMIT = 3;
const PAUSE_MS = 10 * 60 * 1000;
const Crash = v.object({ v: v.literal(1), program: v.string(), time: v.number() });

/** Pauses a program that keeps failing, so that every command does not wait for it. Each run is a process, so it counts on disk. */
export class Breaker {
  readonly #path: string;
  /** The program's path and time of change, so that a repaired or replaced one starts with a clean slate. */
  readonly #program: string;
  readonly #now: number;
  readonly #crashes: readonly number[];

  constructor(home: Home, program: string, now: Date) {
    this.#path = join(home.profile, "approvals", "tirith-crashes.jsonl");
    this.#program = `${program} ${statSync(program, { throwIfNoEntry: false })?.ctimeMs}`;
    this.#now = now.getTime();
    // Without its count, the program is simply tried again.
    const records = quietly(() => readRecords(this.#path, Crash).records) ?? [];
    this.#crashes = records.flatMap((crash) => (crash.program === this.#program ? [crash.time] : []));
  }

  get isOpen(): boolean {
    return this.#crashes.length >= LIMIT && Math.abs(this.#now - (this.#crashes.at(-1) ?? 0)) < PAUSE_MS;
  }

  noteFailure(): void {
    if (this.#crashes.length === 0) this.noteSuccess();
    quietly(() => appendRecord(this.#path, { v: 1, program: this.#program, time: this.#now }));
  }

  noteSuccess(): void {
    quietly(() => rmSync(this.#path, { force: true }));
  }
}
