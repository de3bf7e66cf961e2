import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import * as v from "valibot";
import { check, parseJson, writeAtomically } from "../../lib/platform/mod.ts";
import { copyWithDirectImports } from "./direct-imports.ts";
import { hostTarget, type Target } from "./targets.ts";

export const PROJECT_ROOT: string = join(import.meta.dir, "../..");
export const DIST: string = join(PROJECT_ROOT, "dist");

const FLAGS: readonly string[] = [
  "--minify",
  "--format=esm",
  "--splitting",
  "--compile-exec-argv=--use-system-ca",
  // hermes runs inside untrusted checkouts: nothing in the working directory may configure or extend it.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  "--disallow-code-generation-from-strings=strict",
];

/** `--aot` is experimental and cannot cross-compile, so it is used only where the whole test suite runs on it. */
const AHEAD_OF_TIME = "linux-x64";

const MetafileSchema = v.object({ inputs: v.record(v.string(), v.unknown()) });

/** Another platform, and the path of Bun for it. */
interface Foreign {
  readonly target: Target;
  readonly bun: string;
}

/** Compiles `entry`, from the folder `cwd`, into the executable `outfile`, or throws with the compiler's output. */
export function compile(cwd: string, entry: string, outfile: string, flags: readonly string[]): void {
  const linked = join(cwd, "linked", basename(outfile));
  const build = Bun.spawnSync([process.execPath, "build", "--compile", ...flags, entry, "--outfile", linked], { cwd });
  if (!build.success) throw new Error(`Could not compile ${entry}:\n${build.stdout}${build.stderr}`);
  // As the compiler leaves it in Linux's page cache, a binary starts a fifth slower than any installed copy of it.
  writeAtomically(outfile, readFileSync(linked), 0o755);
}

/** Compiles hermes into `outfile`, and returns the source files that went into it. */
export function compileHermes(outfile: string, foreign?: Foreign): string[] {
  mkdirSync(DIST, { recursive: true });
  // The compiler runs inside this folder, so its random name does not reach the binary.
  const staged = mkdtempSync(join(DIST, "source-"));
  try {
    copyWithDirectImports(PROJECT_ROOT, staged);
    const cross = foreign ? [`--target=bun-${foreign.target.name}`, `--compile-executable-path=${foreign.bun}`] : [];
    const mode = !foreign && hostTarget().name === AHEAD_OF_TIME ? "--aot" : "--bytecode";
    compile(staged, "cmd/main.ts", outfile, [mode, ...FLAGS, ...cross, "--metafile=meta.json"]);
    const { inputs } = check(MetafileSchema, parseJson(readFileSync(join(staged, "meta.json"), "utf8")));
    return Object.keys(inputs).map((path) => resolve(staged, path));
  } finally {
    rmSync(staged, { recursive: true, force: true });
  }
}

/** Builds dist/hermes and proves that it starts, since a build can succeed and still crash on launch. */
export function buildHermes(): string {
  const binary = join(DIST, hostTarget().executable);
  compileHermes(binary);
  const smoke = Bun.spawnSync([binary, "--version"]);
  if (!smoke.success) throw new Error(`${binary} does not start:\n${smoke.stderr}`);
  return binary;
}
