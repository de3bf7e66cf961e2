import { readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { writeAtomically } from "../../lib/platform/mod.ts";
import { copyWithDirectImports } from "./direct-imports.ts";

export const PROJECT_ROOT: string = join(import.meta.dir, "../..");

const STAGED = "dist/source";

const FLAGS: readonly string[] = [
  "--compile",
  "--aot",
  "--minify",
  "--format=esm",
  "--splitting",
  "--compile-exec-argv=--use-system-ca",
  // hermes runs inside untrusted checkouts: nothing in the working directory may configure or extend it.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  "--disallow-code-generation-from-strings=strict",
];

/** Compiles `entry` into the executable `outfile`, or throws with the compiler's output. */
export function compile(entry: string, outfile: string, flags: readonly string[] = FLAGS): void {
  const linked = join(dirname(outfile), "linked", basename(outfile));
  const build = Bun.spawnSync([process.execPath, "build", ...flags, entry, "--outfile", linked], {
    cwd: PROJECT_ROOT,
  });
  if (!build.success) throw new Error(`Could not compile ${entry}:\n${build.stdout}${build.stderr}`);
  // As the compiler leaves it in Linux's page cache, a binary starts a fifth slower than any installed copy of it.
  writeAtomically(outfile, readFileSync(linked), 0o755);
  rmSync(dirname(linked), { recursive: true });
}

/** Builds dist/hermes and proves that it starts, since a build can succeed and still crash on launch. */
export function buildHermes(): string {
  const binary = join(PROJECT_ROOT, "dist", process.platform === "win32" ? "hermes.exe" : "hermes");
  copyWithDirectImports(PROJECT_ROOT, join(PROJECT_ROOT, STAGED));
  compile(`${STAGED}/cmd/main.ts`, binary);
  rmSync(join(PROJECT_ROOT, STAGED), { recursive: true });
  const smoke = Bun.spawnSync([binary, "--version"]);
  if (!smoke.success) throw new Error(`${binary} does not start:\n${smoke.stderr}`);
  return binary;
}
