import { afterAll } from "bun:test";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const ROOT = join(import.meta.dir, "../..");
/** HERMES_TEST_BINARY tries another build, such as a release's. */
export const HERMES = process.env.HERMES_TEST_BINARY ?? join(ROOT, "dist/hermes");

const made: string[] = [];

/** Registered by the preload, so that it runs after each file of a parallel run and at the end of a serial one. */
export function cleanUpAfterAll() {
  afterAll(() => {
    for (const folder of made) rmSync(folder, { recursive: true, force: true });
  });
}

type Files = Record<string, string | Uint8Array | object>;
type Options = { env?: Record<string, string | undefined>; cwd?: string; stdin?: string | Uint8Array };

/** A new home with a project folder in it. A file's name is relative to the project, or starts with `~/`. */
export class Machine {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "hermes-test-")));
  readonly home = join(this.root, "home");
  readonly project = join(this.home, "project");
  readonly env: Record<string, string | undefined> = {
    HOME: this.home,
    PATH: process.env.PATH,
    HERMES_OFFLINE: "1",
    HERMES_MANAGED_DIR: join(this.home, "managed"),
    HERMES_SSHD_CONFIG: join(this.home, "ssh/sshd_config"),
  };

  constructor(files: Files = {}) {
    made.push(this.root);
    mkdirSync(this.project, { recursive: true });
    this.write(files);
  }

  path(name: string) {
    return name.startsWith("~/") ? join(this.home, name.slice(2)) : resolve(this.project, name);
  }

  write(files: Files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      const isRaw = typeof content === "string" || content instanceof Uint8Array;
      writeFileSync(this.path(name), isRaw ? content : `${JSON.stringify(content, null, 2)}\n`);
    }
    return this;
  }

  read(name: string) {
    return readFileSync(this.path(name), "utf8");
  }

  /** Remembers the files at the project's top, so that `restore` can bring them back and remove any others. */
  snapshot() {
    const names = () =>
      readdirSync(this.project, { withFileTypes: true }).flatMap((each) => (each.isFile() ? each.name : []));
    const files = Object.fromEntries(names().map((name) => [name, this.read(name)]));
    return {
      restore: () => {
        for (const name of names()) rmSync(this.path(name));
        this.write(files);
      },
    };
  }

  /** Starts a program in a session of its own, so that it has no terminal. */
  spawn(argv: string[], { env, cwd = ".", stdin }: Options = {}) {
    return Bun.spawn(argv, {
      cwd: this.path(cwd),
      env: { ...this.env, ...env },
      stdio: [stdin === undefined ? "ignore" : Buffer.from(stdin), "pipe", "pipe"],
      detached: true,
    });
  }

  async run(argv: string[], options: Options = {}) {
    const child = this.spawn(argv, options);
    const [stdout, stderr] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    return {
      code: child.exitCode,
      signal: child.signalCode,
      stdout,
      stderr,
      json: () => JSON.parse(stdout),
    };
  }

  /** Runs a program that has to succeed, and returns what it printed. */
  async must(argv: string[], options: Options = {}) {
    const { code, stdout, stderr } = await this.run(argv, options);
    if (code !== 0) throw new Error(`${argv.join(" ")} exited ${code}\n${stdout}\n${stderr}`);
    return stdout;
  }

  /** Runs the compiled binary. A string is split at its spaces. */
  hermes(args: string | string[], options: Options = {}) {
    return this.run([HERMES, ...(typeof args === "string" ? args.split(" ") : args)], options);
  }

  /** Runs a program on a real pseudo-terminal. */
  terminal(argv: string[], { env }: Options = {}) {
    let screen = "";
    const closed = Promise.withResolvers<void>();
    const child = Bun.spawn(argv, {
      cwd: this.project,
      env: { ...this.env, TERM: "xterm", ...env },
      terminal: {
        cols: 120,
        rows: 40,
        data: (_, data) => {
          screen += Buffer.from(data).toString();
        },
        exit: () => closed.resolve(),
      },
    });
    return {
      type: (text: string) => child.terminal?.write(text),
      async waitFor(text: string) {
        for (let tries = 0; !screen.includes(text); tries++) {
          if (tries > 2000) throw new Error(`never saw ${JSON.stringify(text)} in ${JSON.stringify(screen)}`);
          await Bun.sleep(10);
        }
      },
      async end() {
        await child.exited;
        await Promise.race([closed.promise, Bun.sleep(1000)]);
        child.terminal?.close();
        return { code: child.exitCode, signal: child.signalCode, screen };
      },
    };
  }
}
