import { writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { causeOf, type Env, type Ran, runProgram } from "../platform/mod.ts";
import { Setback } from "./errors.ts";
import type { Feature } from "./features.ts";
import type { Venv } from "./venv.ts";

/** One release to install, and the digests that its file may have. */
export interface Addition {
  readonly name: string;
  readonly version: string;
  readonly hashes: readonly string[];
}

/** uv or pip. Neither step changes the venv. */
export interface Installer {
  /** What it would have to install for these, given what the venv has. With `afresh`, just these, even if they are there. */
  readonly resolve: (specs: readonly string[], afresh?: boolean) => Promise<Addition[]>;
  /** Installs exactly these, by hash, below `prefix`, laid out as in the venv. */
  readonly stage: (additions: readonly Addition[], prefix: string) => Promise<unknown>;
}

export interface Job {
  readonly feature: Feature;
  readonly venv: Venv;
  readonly env: Env;
  readonly userHome: string;
  readonly isOffline: boolean;
  /** A private folder that is removed afterwards. */
  readonly scratch: string;
}

const TIMEOUT_MS = 600_000;

/** Variables that would change what is installed or where. Those that name an index, a proxy or a certificate stay. */
const REDIRECTING =
  /^(?:PYTHON(?:PATH|HOME|STARTUP|USERBASE)|VIRTUAL_ENV|CONDA_PREFIX|PIP_(?:TARGET|PREFIX|ROOT|USER|PYTHON|REQUIREMENT|EDITABLE|NO_DEPS|UPGRADE|FORCE_REINSTALL|IGNORE_INSTALLED|(?:NO|ONLY)_BINARY|DRY_RUN|REPORT)|UV_(?:SYSTEM_PYTHON|PYTHON|PROJECT\w*|WORKING_DIR\w*|OVERRIDE|NO_VERIFY_HASHES|NO_BINARY\w*|LINK_MODE))$/;

/** Runs an installer at the file system's root: it looks for settings, and Python for modules, in and above its folder. */
export async function runInstaller(
  name: string,
  argv: readonly string[],
  { env, venv }: Pick<Job, "env" | "venv">,
): Promise<Ran> {
  const own = { ...Object.fromEntries(Object.entries(env).filter(([key]) => !REDIRECTING.test(key))), NO_COLOR: "1" };
  const ran = await runProgram(argv, { env: own, cwd: parse(venv.root).root, timeoutMs: TIMEOUT_MS }).catch(
    (error: unknown): never => {
      throw new Setback("installer", `${argv[0]} could not be started: ${causeOf(error)}`);
    },
  );
  if (ran.code !== 0) throw new Setback("installer", `${name} ${ran.ending}`, ran.stderr || ran.stdout);
  return ran;
}

export function wheelFlags({ builds }: Feature): string[] {
  return ["--only-binary=:all:", ...builds.map((name) => `--no-binary=${name}`)];
}

/** Writes a requirements file and returns its path. An index's reply goes into it, so nothing but a name and a version may. */
export function requirementsFile(additions: readonly Addition[], { scratch }: Job): string {
  const lines = additions.map(({ name, version, hashes }) => {
    if (!/^[A-Za-z\d][\w.-]* \d[\w.!+-]*$/.test(`${name} ${version}`)) throw notByName(`${name} ${version}`);
    return [`${name}==${version}`, ...hashes.map((hash) => `--hash=sha256:${hash}`)].join(" ");
  });
  const path = join(scratch, "requirements.txt");
  writeFileSync(path, `${lines.join("\n")}\n`);
  return path;
}

export function notByName(what: string): Setback {
  return new Setback("unverified", `it needs ${what.slice(0, 200)}, which is not a release on an index`);
}
