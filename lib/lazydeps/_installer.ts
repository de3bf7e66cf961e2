import { writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { join, parse } from "node:path";
import { pathToFileURL } from "node:url";
import type { Env } from "../platform/env.ts";
import { causeOf } from "../platform/errors.ts";
import { MIB } from "../platform/read.ts";
import { spelled } from "../supplychain/package.ts";
import { InstallFailure } from "./errors.ts";
import type { Venv } from "./venv.ts";

/** One release to install, and the digests that its file may have. */
export interface Addition {
  readonly name: string;
  readonly version: string;
  readonly hashes: readonly string[];
  /** Its file, if it was built here. */
  readonly wheel?: string;
}

/** uv or pip. Neither step changes the venv. */
export interface Installer {
  /** What it would have to install for these, given what the venv has. With `afresh`, just these, even if they are there. */
  readonly resolve: (specs: readonly string[], afresh?: boolean) => Promise<Addition[]>;
  /** Installs exactly these, by hash, below `folder`: laid out as in the venv, or flat as in a target. */
  readonly stage: (additions: readonly Addition[], folder: string, layout?: "prefix" | "target") => Promise<unknown>;
}

export interface Job {
  readonly venv: Venv;
  readonly env: Env;
  readonly userHome: string;
  readonly isOffline: boolean;
  /** A private folder that is removed afterwards. */
  readonly scratch: string;
  /** The throwaway venv of a build, to work on in the venv's place. */
  readonly buildVenv?: Venv;
  /** The one package to take as source. Only for a `buildVenv` whose Python refuses to build. */
  readonly sourceOf?: string;
}

export function wheelFlags({ sourceOf }: Job): string[] {
  // Without isolation no build tool is fetched, and without a cache no earlier build stands in.
  const forSource = sourceOf ? [`--no-binary=${sourceOf}`, "--no-build-isolation", "--no-cache-dir"] : [];
  return ["--only-binary=:all:", ...forSource];
}

export function requireHashes(additions: Addition[]): Addition[] {
  const unhashed = additions.find(({ hashes }) => hashes.length === 0);
  if (unhashed)
    throw new InstallFailure(
      "unverified",
      `the index gives no SHA-256 for ${spelled(unhashed)}, and the installer is too old to work one out`,
    );
  return additions;
}

/** Writes a requirements file and returns its path. An index's reply goes into it, so nothing but a name and a version may. */
export function requirementsFile(additions: readonly Addition[], { scratch }: Job): string {
  const lines = additions.map(({ name, version, hashes, wheel }) => {
    if (!/^[A-Za-z\d][\w.-]* \d[\w.!+-]*$/.test(`${name} ${version}`)) throw notByName(`${name} ${version}`);
    const release = wheel ? `${name} @ ${pathToFileURL(wheel)}` : `${name}==${version}`;
    return [release, ...hashes.map((hash) => `--hash=sha256:${hash}`)].join(" ");
  });
  const path = join(scratch, "requirements.txt");
  writeFileSync(path, `${lines.join("\n")}\n`);
  return path;
}

export function notByName(what: string): InstallFailure {
  return new InstallFailure("unverified", `it needs ${what}, which is not a release on an index`);
}

const TIMEOUT_MINUTES = 10;
const NO_RETRIES: Env = { UV_HTTP_RETRIES: "0", PIP_RESUME_RETRIES: "0" };

/** Variables that steer Python or an installer. Each release adds some, so all go but those that are known to be safe. */
const STEERING = /^(?:PIP_|_PIP_|UV_|PYTHON|VIRTUAL_ENV$|CONDA_PREFIX$)/i;
const UV_PASSED_ON =
  /^UV_(?:(?:DEFAULT_|EXTRA_)?INDEX(?:_\w+)?|FIND_LINKS|INSECURE_HOST|KEYRING_PROVIDER|CREDENTIALS_DIR|NATIVE_TLS|SYSTEM_CERTS|HTTP_\w+|CONCURRENT_\w+|OFFLINE|CACHE_DIR|NO_CACHE|CONFIG_FILE|NO_(?:SYSTEM_)?CONFIG|(?:BUILD_)?CONSTRAINT|EXCLUDE_NEWER)$/;

/**
 * Runs a program beside a watcher that kills their process group when its input closes. The kernel closes that
 * however hermes ends, so not even SIGKILL leaves an installer or a build running.
 */
const WATCHDOG: readonly string[] = [
  "/bin/sh",
  "-c",
  'exec 3<&0; { read -r _ <&3; kill -s KILL 0; } >/dev/null 2>&1 & exec "$@" </dev/null 3<&-',
  "hermes",
];

export interface RunOutput {
  readonly stdout: string;
  readonly stderr: string;
}

function environmentFor({ env, scratch, buildVenv }: Job, settings: Env): Env {
  const kept = Object.entries(env).filter(([name]) => !STEERING.test(name) || UV_PASSED_ON.test(name));
  const given: Env = { ...NO_RETRIES, ...Object.fromEntries(kept), ...settings };
  return {
    ...given,
    // The installer cannot tell that these are build tools.
    ...(buildVenv && {
      UV_CONSTRAINT: given.UV_BUILD_CONSTRAINT,
      PIP_CONSTRAINT: given.PIP_BUILD_CONSTRAINT ?? given.PIP_CONSTRAINT,
    }),
    PIP_CONFIG_FILE: devNull,
    TMPDIR: scratch,
    NO_COLOR: "1",
  };
}

/** Runs an installer at the file system's root: it looks for settings, and Python for modules, in and above its folder. */
export async function runInstaller(name: string, argv: readonly string[], job: Job, settings: Env): Promise<RunOutput> {
  const isWatched = process.platform !== "win32";
  let child: Bun.Subprocess<"pipe", "pipe", "pipe">;
  try {
    child = Bun.spawn([...(isWatched ? WATCHDOG : []), ...argv], {
      cwd: parse(job.venv.root).root,
      env: environmentFor(job, settings),
      stdio: ["pipe", "pipe", "pipe"],
      detached: isWatched,
      timeout: TIMEOUT_MINUTES * 60_000,
      killSignal: "SIGKILL",
      maxBuffer: 16 * MIB,
    });
  } catch (error) {
    throw new InstallFailure("installer", `${name} could not be started: ${causeOf(error)}`);
  }
  const started = performance.now();
  const released = child.exited.then(() => child.stdin.end());
  const [stdout, stderr] = await Promise.all([child.stdout.text(), child.stderr.text(), released]);
  if (child.exitCode === 0) return { stdout, stderr };
  const isLate = performance.now() - started >= TIMEOUT_MINUTES * 60_000;
  const ending = child.exitCode === null ? `was killed by ${child.signalCode}` : `exited with ${child.exitCode}`;
  throw new InstallFailure(
    "installer",
    `${name} ${isLate ? `took over ${TIMEOUT_MINUTES} minutes` : ending}`,
    stderr || stdout,
  );
}
