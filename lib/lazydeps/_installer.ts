import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../platform/env.ts";
import { InstallFailure } from "./errors.ts";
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

export function notByName(what: string): InstallFailure {
  return new InstallFailure("unverified", `it needs ${what}, which is not a release on an index`);
}
