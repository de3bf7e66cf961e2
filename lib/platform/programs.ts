import { existsSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import type { Env } from "./env.ts";
import { MIB } from "./read.ts";

/** The one script in a folder of hermes' shims. Each shim there is a link to it. */
export const SHIM_SCRIPT = ".hermes-shim";

export function isShimFolder(folder: string): boolean {
  return basename(folder) === "shims" && existsSync(join(folder, SHIM_SCRIPT));
}

/** An environment whose PATH has none of hermes' shims. */
export function withoutShims(env: Env): Env {
  const folders = env.PATH?.split(delimiter) ?? [];
  return folders.some(isShimFolder)
    ? { ...env, PATH: folders.filter((each) => !isShimFolder(each)).join(delimiter) }
    : env;
}

/** A program in these folders or on PATH. A relative entry is passed over, since it would let a checkout supply it, and so are our shims. */
export function findProgram(name: string, env: Env, first: readonly string[] = []): string | undefined {
  const folders = [...first, ...(env.PATH ?? "").split(delimiter)].filter(
    (folder) => isAbsolute(folder) && !isShimFolder(folder),
  );
  return (folders.length > 0 && Bun.which(name, { PATH: folders.join(delimiter) })) || undefined;
}

interface RunOptions {
  readonly env: Env;
  readonly timeoutMs: number;
  readonly cwd?: string | undefined;
  readonly stdin?: string | undefined;
  /** Keeps it from the terminal, which an interactive shell would take over. */
  readonly detached?: boolean;
}

export interface RunResult {
  /** The exit code; null if it did not exit by itself. */
  readonly code: number | null;
  /** Completes "it …", as in "exited with 3". */
  readonly ending: string;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs a program to its end or its deadline, and keeps what it printed. Throws if it cannot be started. */
export async function runProgram(
  argv: readonly string[],
  { env, cwd, timeoutMs, stdin, detached }: RunOptions,
): Promise<RunResult> {
  const started = performance.now();
  const limits = { timeout: Math.max(1, Math.ceil(timeoutMs)), killSignal: "SIGKILL", maxBuffer: 16 * MIB } as const;
  const child = Bun.spawn([...argv], {
    cwd,
    env: withoutShims(env),
    detached,
    stdio: [stdin ? Buffer.from(stdin) : "ignore", "pipe", "pipe"],
    ...limits,
  });
  const [out, err] = [collect(child.stdout), collect(child.stderr)];
  await child.exited;
  // Something that it left behind may hold the pipes open.
  await Promise.race([Promise.all([out.ended, err.ended]), Bun.sleep(300)]);
  const { exitCode: code, signalCode } = child;
  const isLate = signalCode === "SIGKILL" && performance.now() - started >= timeoutMs;
  const ending = isLate
    ? `did not end within ${timeoutMs / 1000} s`
    : code === null
      ? `was killed by ${signalCode}`
      : `exited with ${code}`;
  return { code, ending, stdout: out.text(), stderr: err.text() };
}

/** Gathers a stream, so that what has come so far can be had even if it never ends. */
function collect(stream: ReadableStream<Uint8Array>): { ended: Promise<void>; text: () => string } {
  const chunks: Uint8Array[] = [];
  const read = async (): Promise<void> => {
    for await (const chunk of stream) chunks.push(chunk);
  };
  return { ended: read(), text: () => Buffer.concat(chunks).toString() };
}

/** How a program ended, with the last thing that it said. */
export function describeExit({ ending, stdout, stderr }: RunResult): string {
  const last = (stderr.trim() || stdout.trim()).split("\n").at(-1)?.slice(0, 300);
  return last ? `${ending}: ${last}` : ending;
}

/** The command with the real program in place of a shim, which would vet it again. */
export function pastShims([program = "", ...args]: readonly string[], env: Env): string[] {
  const first = Bun.which(program, { PATH: env.PATH });
  return [(first && isShimFolder(dirname(first)) && findProgram(basename(program), env)) || program, ...args];
}
