import { noteEffort } from "./effort.ts";
import type { Env } from "./env.ts";
import { causeOf, Failure, FormatError, quietly } from "./errors.ts";
import { findProgram } from "./programs.ts";
import { decodeText, MIB } from "./read.ts";

const MAX_OUTPUT = 512 * MIB;

/** Git waits for ever on a FIFO in the place of one of its files. */
const [PATIENCE_MS, HISTORY_PATIENCE_MS] = [30_000, 30 * 60_000];
const WALKS_HISTORY: readonly string[] = ["log", "rev-list", "--batch-check"];
const STALLED = "git does not answer; one of its files may be a FIFO, or on a disk that has stalled";
/** After one such wait, git is not asked again. */
let hasStalled = false;

const SAFETY_FLAGS: readonly string[] = [
  // It names a program to run.
  "core.fsmonitor=false",
  // A partial clone would fetch what it lacks.
  "protocol.allow=never",
  // A commit can hold a folder that is laid out as a repository, with its own settings and history.
  "safe.bareRepository=explicit",
].flatMap((setting) => ["-c", setting]);

/** Decodes part of a name. Bytes that are not UTF-8 are spelled out, or two files could end up as one. */
function decoded(latin1: string): string {
  const text = Buffer.from(latin1, "latin1").toString();
  if (!text.includes("\uFFFD")) return text;
  return latin1.replace(/[\x80-\xff]/g, (byte) => `\uFFFD${byte.charCodeAt(0).toString(16)}`);
}

/** The user's git, for reading a repository that is not trusted. It starts nothing else and opens no connection. */
export class Git {
  readonly #cwd: string;
  readonly #env: Env;
  readonly #deadline: number | undefined;
  readonly #blobs = new Map<string, Buffer>();
  /** Objects that a partial clone has left on the server. */
  readonly #absent = new Set<string>();

  /** Keeps all of `env`: in a hook, GIT_INDEX_FILE and GIT_DIR say what is being committed. A `deadline` is by `performance.now()`. */
  constructor(cwd: string, env: Env, deadline?: number) {
    this.#deadline = deadline;
    this.#cwd = cwd;
    this.#env = { ...env, GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", GIT_OPTIONAL_LOCKS: "0" };
  }

  /** What git prints. Throws a Failure in git's own words if it fails. */
  bytes(args: readonly string[], stdin = ""): Buffer {
    const git = findProgram("git", { PATH: "/usr/bin:/bin", ...this.#env });
    if (git === undefined) throw new Failure("git is not installed, or not on PATH");
    if (hasStalled) throw new Failure(STALLED);
    const patience = args.some((arg) => WALKS_HISTORY.includes(arg)) ? HISTORY_PATIENCE_MS : PATIENCE_MS;
    const timeout = this.#deadline === undefined ? patience : Math.ceil(this.#deadline - performance.now());
    if (timeout <= 0) throw new Failure("git takes too long");
    const limits = { timeout, killSignal: "SIGKILL", maxBuffer: MAX_OUTPUT } as const;
    const options = { cwd: this.#cwd, env: this.#env, stdin: Buffer.from(stdin), ...limits };
    noteEffort();
    const argv = [git, ...SAFETY_FLAGS, "--no-replace-objects", ...args];
    const { success, stdout, stderr, exitedDueToTimeout } = Bun.spawnSync(argv, options);
    if (success) return stdout;
    hasStalled = !!exitedDueToTimeout && this.#deadline === undefined;
    if (hasStalled) throw new Failure(STALLED);
    throw new Failure(/^(?:fatal|error): (.*)/m.exec(stderr.toString())?.[1] ?? `git ${args[0]} failed`);
  }

  line(...args: readonly string[]): string {
    return this.bytes(args).toString().replace(/\n$/, "");
  }

  /** Like {@link line}, but undefined if git fails, as it does for a setting or a revision that is not there. */
  lineIfAny(...args: readonly string[]): string | undefined {
    return quietly(() => this.line(...args));
  }

  /** The records of output that was asked for with `-z`. */
  records(...args: readonly string[]): string[] {
    const records = this.bytes(args)
      .toString("latin1")
      .replace(/[\x80-\xff]+/g, decoded)
      .split("\0");
    return records.slice(0, -1);
  }

  /** Those of the paths that an ignore rule covers, tracked or not. */
  ignored(paths: readonly string[]): Set<string> {
    const output = quietly(() => this.bytes(["check-ignore", "--no-index", "--stdin", "-z"], paths.join("\0")));
    return new Set(output?.toString().split("\0"));
  }

  /** Reads many blobs with one process, for {@link text} to return. Whatever fails here fails again there, by name. */
  prefetch(ids: readonly string[]): void {
    if (ids.length < 2 || this.#readBatch(ids)) return;
    // One absent object ends the whole batch, and a process for each blob would take minutes in a large repository.
    this.#noteAbsent("--no-walk", "HEAD");
    this.#readBatch(ids);
  }

  /** Lets go of what {@link prefetch} has read. */
  forget(): void {
    this.#blobs.clear();
  }

  /** The sizes of blobs. Those that a partial clone lacks are left out, and are not asked for again. */
  sizesOf(ids: readonly string[]): Map<string, number> {
    const ask = (): string =>
      this.bytes(
        ["cat-file", "--batch-check"],
        [...new Set(ids).difference(this.#absent)].map((id) => `${id}\n`).join(""),
      ).toString();
    let lines: string;
    try {
      lines = ask();
    } catch {
      this.#noteAbsent("--all");
      lines = ask();
    }
    return new Map([...lines.matchAll(/^(\w+) blob (\d+)$/gm)].map(([, id = "", size]) => [id, Number(size)]));
  }

  #noteAbsent(...revisions: readonly string[]): void {
    const objects = this.lineIfAny("rev-list", "--objects", "--quiet", "--missing=print", ...revisions, "--");
    for (const [id] of objects?.matchAll(/(?<=^\?)\w+$/gm) ?? []) this.#absent.add(id);
  }

  #readBatch(ids: readonly string[]): boolean {
    const wanted = [...new Set(ids).difference(this.#absent)];
    const output = quietly(() => this.bytes(["cat-file", "--batch"], wanted.map((id) => `${id}\n`).join("")));
    if (!output) return false;
    // Each answer is "ID blob SIZE\nCONTENT\n", or "ID missing\n".
    for (let at = 0, end = output.indexOf("\n"); end >= 0; end = output.indexOf("\n", at)) {
      const [id = "", , size] = output.toString("latin1", at, end).split(" ");
      at = end + 1 + (size === undefined ? 0 : Number(size) + 1);
      if (size === undefined) this.#absent.add(id);
      else this.#blobs.set(id, output.subarray(end + 1, at - 1));
    }
    return true;
  }

  /** A blob as text, exactly as it is stored: no filter runs. Throws a FormatError if it cannot be read. */
  text(id: string, maxBytes: number): string {
    if (this.#absent.has(id))
      throw new FormatError("git does not have its content; a partial clone leaves that on the server");
    let bytes: Buffer;
    try {
      bytes = this.#blobs.get(id) ?? this.bytes(["cat-file", "blob", id]);
    } catch (error) {
      throw new FormatError(`git cannot read it (${causeOf(error)})`);
    }
    if (bytes.length > maxBytes) throw new FormatError(`larger than the limit of ${maxBytes / MIB} MiB`);
    return decodeText(bytes);
  }
}
