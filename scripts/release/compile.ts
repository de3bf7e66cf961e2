import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import * as v from "valibot";
import { writeAtomically } from "../../lib/platform/atomic.ts";
import { check, parseJson } from "../../lib/platform/data.ts";
import { MIB, readTextIfPresent } from "../../lib/platform/read.ts";
import { BUILT_IN_SIGNPOST } from "../../lib/supplychain/feed/feed.ts";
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

/** The hook's watchdog runs on a thread of its own, which looks for its entry point beside the chunks. */
const WATCHDOG: readonly string[] = ["cmd/commands/hook/_watchdog-thread.ts", "--entry-naming=[name].[ext]"];

/** The one platform built with `--aot`, which is experimental and cannot cross-compile: the whole suite runs there. */
const AHEAD_OF_TIME = "linux-x64";

/** What a build depends on, besides Bun. The embedded catalog is in lib/; npm lists what it installed in the last one. */
const BUILD_INPUTS: readonly string[] = [
  "{cmd,lib}/**",
  "scripts/release/*",
  "{package.json,package-lock.json,tsconfig.json,bunfig.toml}",
  "node_modules/.package-lock.json",
];

const MetafileSchema = v.object({ inputs: v.record(v.string(), v.unknown()) });

/** Another platform, and the path of Bun for it. */
interface Foreign {
  readonly target: Target;
  readonly bun: string;
}

/** Compiles `entry` into the executable `outfile` and returns the files that went into it, or throws with the compiler's output. */
export function compile(entry: string, outfile: string, flags: readonly string[]): string[] {
  const scratch = mkdtempSync(join(tmpdir(), "hermes-build-"));
  try {
    const [linked, metafile] = [join(scratch, basename(outfile)), join(scratch, "meta.json")];
    const argv = ["build", "--compile", entry, ...flags, `--metafile=${metafile}`, "--outfile", linked];
    const build = Bun.spawnSync([process.execPath, ...argv], { cwd: PROJECT_ROOT });
    if (!build.success) throw new Error(`Could not compile ${entry}:\n${build.stdout}${build.stderr}`);
    // As the compiler leaves it in Linux's page cache, a binary starts a fifth slower than any installed copy of it.
    writeAtomically(outfile, readFileSync(linked), 0o755);
    const { inputs } = check(MetafileSchema, parseJson(readFileSync(metafile, "utf8")));
    return Object.keys(inputs).map((path) => resolve(PROJECT_ROOT, path));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

interface Extras {
  readonly foreign?: Foreign | undefined;
  /** The path of a feed to build in. */
  readonly feed?: string | undefined;
}

/** Compiles hermes into `outfile`, and returns the source files that went into it. */
export function compileHermes(outfile: string, { foreign, feed }: Extras = {}): string[] {
  const cross = foreign ? [`--target=bun-${foreign.target.name}`, `--compile-executable-path=${foreign.bun}`] : [];
  const mode =
    !foreign && hostTarget().name === AHEAD_OF_TIME ? ["--aot", "--no-compile-function-source"] : ["--bytecode"];
  const assets = feed ? [`--asset=${feed}`] : [];
  const inputs = compile("cmd/main.ts", outfile, [...mode, ...WATCHDOG, ...FLAGS, ...cross, ...assets]);
  // Bytes after the end would spoil a macOS binary's signature.
  if (feed && (foreign?.target ?? hostTarget()).name.startsWith("linux")) addSignpost(outfile, readFileSync(feed));
  return inputs;
}

/** Notes at the end of a binary where its feed lies. */
function addSignpost(binary: string, feed: Buffer): void {
  const start = readFileSync(binary).indexOf(feed);
  if (start < 0) throw new Error(`${binary} does not hold its feed in one piece`);
  appendFileSync(binary, `\n${BUILT_IN_SIGNPOST} ${start} ${feed.length}`);
}

/** Builds dist/hermes and proves that it starts, since a build can succeed and still crash on launch. */
export function buildHermes(): string {
  const binary = join(DIST, hostTarget().executable);
  compileHermes(binary);
  const smoke = Bun.spawnSync([binary, "--version"]);
  if (!smoke.success) throw new Error(`${binary} does not start:\n${smoke.stderr}`);
  return binary;
}

/** Builds dist/hermes, unless this function built that very file from the same inputs. */
export function buildHermesIfChanged(): void {
  const [binary, stampFile] = [join(DIST, hostTarget().executable), join(DIST, ".built-from")];
  // Read before the build, so that an edit during it causes another.
  const digest = digestOfInputs();
  const stamp = (): string => `${digest} ${statSync(binary, { throwIfNoEntry: false })?.mtimeMs}\n`;
  if (readTextIfPresent(stampFile, MIB) === stamp()) return;
  buildHermes();
  writeAtomically(stampFile, stamp(), 0o644);
}

function digestOfInputs(): string {
  const paths = BUILD_INPUTS.flatMap((glob) => [...new Bun.Glob(glob).scanSync({ cwd: PROJECT_ROOT, dot: true })]);
  const files = paths.sort().map((path) => `${path} ${Bun.SHA256.hash(readFileSync(join(PROJECT_ROOT, path)), "hex")}`);
  return Bun.SHA256.hash([Bun.version, Bun.revision, hostTarget().name, ...files].join("\n"), "hex");
}
