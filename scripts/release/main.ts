// npm run release [-- [--advisories SOURCE|none] TARGET...]: writes archives, a snapshot of the advisories in them,
// an SBOM, the licences and checksums.txt to dist/release.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { SETTINGS } from "../../lib/config/schema.ts";
import { causeOf, UsageError } from "../../lib/platform/errors.ts";
import { version } from "../../package.json";
import { builtInAdvisories } from "./advisories.ts";
import { archive } from "./archive.ts";
import { compileHermes, DIST, PROJECT_ROOT } from "./compile.ts";
import { renderLicences } from "./licences.ts";
import { fetchRuntime, librariesOf, lockedPackage } from "./materials.ts";
import { renderSbom } from "./sbom.ts";
import { smokeTest } from "./smoke.ts";
import { hostTarget, TARGETS, type Target } from "./targets.ts";

const OUTPUT = join(DIST, "release");
const LICENCES = "THIRD-PARTY-LICENSES.txt";

async function main(args: string[], scratch: string): Promise<void> {
  const options = { advisories: { type: "string", default: SETTINGS["security.osv.export_url"].default } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const targets = choose(positionals);
  rmSync(OUTPUT, { recursive: true, force: true });
  mkdirSync(OUTPUT, { recursive: true });
  const checksums: string[] = [];
  const publish = (name: string, content: string | Uint8Array): void => {
    writeFileSync(join(OUTPUT, name), content);
    checksums.push(`${Bun.SHA256.hash(content, "hex")}  ${name}\n`);
  };

  const advisories = values.advisories === "none" ? undefined : await builtInAdvisories(values.advisories, scratch);
  if (advisories) publish("advisories.snapshot", advisories.snapshot);

  const sources: string[] = [];
  for (const target of targets) {
    const { packed, files, trial } = await release(target, advisories?.feed);
    publish(`hermes-${version}-${target.name}.tar.gz`, packed);
    sources.push(...files);
    console.error(`${target.name.padEnd(17)} ${trial}`);
  }
  const libraries = librariesOf(sources);
  const runtimes = targets.map(({ runtime }) => lockedPackage(runtime));
  publish(`hermes-${version}.cdx.json`, renderSbom(libraries, runtimes));
  publish(LICENCES, renderLicences(libraries));
  // Last, so that a release that failed has nothing to sign.
  writeFileSync(join(OUTPUT, "checksums.txt"), checksums.join(""));
  console.error("Wrote dist/release");
}

function choose(names: readonly string[]): readonly Target[] {
  const known = TARGETS.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new UsageError(`there is no target "${unknown}"; there are ${known.join(", ")}`);
  return TARGETS.filter(({ name }) => names.length === 0 || names.includes(name));
}

async function release(target: Target, feed?: string): Promise<{ packed: Uint8Array; files: string[]; trial: string }> {
  const scratch = mkdtempSync(join(tmpdir(), "hermes-release-"));
  try {
    const binary = join(scratch, target.executable);
    const foreign =
      target.name === hostTarget().name ? undefined : { target, bun: await fetchRuntime(target, scratch) };
    const files = compileHermes(binary, { foreign, feed });
    const trial = smokeTest(binary, target, join(scratch, "home"), feed !== undefined);
    const packed = await archive([
      { name: target.executable, body: readFileSync(binary), mode: 0o755 },
      ...["LICENSE", "NOTICE"].map((name) => ({ name, body: readFileSync(join(PROJECT_ROOT, name)), mode: 0o644 })),
      { name: LICENCES, body: Buffer.from(renderLicences(librariesOf(files))), mode: 0o644 },
    ]);
    return { packed, files, trial };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

const folder = mkdtempSync(join(tmpdir(), "hermes-advisories-"));
await main(process.argv.slice(2), folder).catch((error: unknown) => {
  console.error(`error: ${causeOf(error)}`);
  process.exitCode = error instanceof UsageError ? 2 : 1;
});
rmSync(folder, { recursive: true, force: true });
