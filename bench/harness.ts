import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { columns } from "../lib/platform/prose.ts";

/** One command to time as a whole process. */
export interface Job {
  readonly argv: readonly string[];
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** A file to read as standard input. */
  readonly stdin?: string;
  /** Any other exit code means that the job did not do the work being timed. */
  readonly exits?: number;
  readonly runs?: number;
}

export interface Timing {
  readonly ms: number;
  readonly megabytes: number;
  /** Against the empty program or another base, timed in turn with the job. */
  readonly ratio: number;
}

/** A benchmark's scratch folder, its stopwatch and its table of results. */
export class Bench {
  readonly hermes: string;
  readonly folder: string;
  readonly #empty: string;
  readonly #rows: string[][] = [];
  #missed = false;

  constructor(hermes: string, empty: string, folder: string) {
    this.hermes = hermes;
    this.#empty = empty;
    this.folder = folder;
  }

  /** Writes a file in the scratch folder and returns its path. */
  write(name: string, content: string | Uint8Array): string {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, content, { mode: 0o600 });
    return path;
  }

  /** Medians. Each run is set against one of `base` just before it, so that a busy moment slows both. */
  async time(job: Job, base: Job = { argv: [this.#empty] }): Promise<Timing> {
    const own: number[] = [];
    const other: number[] = [];
    const megabytes = await this.#peakMemory(job);
    for (let run = 0; run < (job.runs ?? 41); run++) {
      other.push(await this.#once(base));
      own.push(await this.#once(job));
    }
    return { ms: median(own), megabytes, ratio: median(own.map((ms, run) => ms / (other[run] ?? Number.NaN))) };
  }

  /** Through GNU time, because a child's own figure starts from this process's. */
  async #peakMemory(job: Job): Promise<number> {
    const time = Bun.which("time");
    const report = join(this.folder, "peak");
    await this.#once(
      time ? { ...job, argv: [time, "--quiet", "--format=%M", `--output=${report}`, ...job.argv] } : job,
    );
    return time ? (Number(readFileSync(report, "utf8")) * 1024) / 1e6 : Number.NaN;
  }

  /** Adds a row. A `goal` that is not met fails the benchmark. */
  report(name: string, { ms, ratio, megabytes }: Timing, goal?: { text: string; met: boolean }): void {
    const verdict = goal ? `${goal.text}: ${goal.met ? "met" : "MISSED"}` : "";
    this.#rows.push([name, `${ms.toFixed(1)} ms`, `${ratio.toFixed(2)}x`, `${megabytes.toFixed(0)} MB`, verdict]);
    this.#missed ||= goal?.met === false;
  }

  /** Adds a row for a job that its suite timed by itself. A `goal` without `met` is only a remark. */
  note(
    name: string,
    { ms, megabytes }: { ms: number; megabytes?: number },
    goal?: { text: string; met?: boolean },
  ): void {
    const verdict = goal?.met === undefined ? "" : `: ${goal.met ? "met" : "MISSED"}`;
    const peak = megabytes === undefined ? "" : `${megabytes.toFixed(0)} MB`;
    this.#rows.push([name, `${ms.toFixed(1)} ms`, "", peak, `${goal?.text ?? ""}${verdict}`]);
    this.#missed ||= goal?.met === false;
  }

  /** Adds a row that is measured against another, such as a peer's or one at ten times the size. */
  compare(name: string, timing: Timing, base: Timing, baseName: string): void {
    this.report(name, timing);
    this.#rows.at(-1)?.splice(-1, 1, `${(timing.ms / base.ms).toFixed(1)} times ${baseName}`);
  }

  /** Prints the table, and returns whether every goal was met. */
  finish(): boolean {
    console.log(columns([["", "median", "vs empty", "peak", "goal"], ...this.#rows]).join("\n"));
    return !this.#missed;
  }

  async #once({ argv, cwd, env, stdin, exits = 0 }: Job): Promise<number> {
    const start = performance.now();
    const child = Bun.spawn([...argv], {
      cwd: cwd ?? this.folder,
      env: { HOME: join(this.folder, "home"), PATH: process.env.PATH, HERMES_OFFLINE: "1", ...env },
      stdio: [stdin ? Bun.file(stdin) : "ignore", "ignore", "ignore"],
      // A new session has no terminal, so nothing waits at a prompt.
      detached: true,
    });
    const code = await child.exited;
    const ms = performance.now() - start;
    if (code !== exits) throw new Error(`${argv.join(" ")} exited ${code}, not ${exits}`);
    return ms;
  }
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
