import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Bench, Timing } from "./harness.ts";
import { packageLock } from "./lockfiles.ts";
import { findPeer } from "./peers.ts";

/** About as long as a real malware record. Three in four name every version. */
function record(index: number): string {
  const name = `made-up-malware-${index}`;
  const digest = Bun.SHA256.hash(name, "hex");
  const extent = index % 4 ? { ranges: [{ type: "SEMVER", events: [{ introduced: "0" }] }] } : { versions: ["1.0.0"] };
  return JSON.stringify({
    id: `MAL-9998-${index}`,
    modified: "2026-01-01T00:00:00Z",
    summary: `Malicious code in ${name} (npm)`,
    details: `Report ${digest} is about no real package. `.repeat(6),
    affected: [{ package: { ecosystem: "npm", name }, ...extent }],
    database_specific: { origins: [{ source: "benchmark", sha256: digest, ...extent }] },
  });
}

const ZIP_LINES = `
import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as archive:
    for index, line in enumerate(sys.stdin): archive.writestr(f"MAL-9998-{index}.json", line)`;

/** Python writes the archive, because Bun cannot write a ZIP64. */
async function writeExport(path: string, count: number): Promise<string> {
  mkdirSync(dirname(path), { recursive: true });
  const python = Bun.spawn(["python3", "-c", ZIP_LINES, path], { stdin: "pipe" });
  for (let index = 0; index < count; index++) await python.stdin.write(`${record(index)}\n`);
  await python.stdin.end();
  if ((await python.exited) !== 0) throw new Error(`could not write ${path}`);
  return path;
}

export async function benchFeed(bench: Bench): Promise<void> {
  const env = { HERMES_HOME: join(bench.folder, "with-feed") };
  const archive = process.env.BENCH_OSV_EXPORT ?? (await writeExport(join(bench.folder, "all.zip"), 200_000));
  const load = await bench.time({ argv: [bench.hermes, "advisories", "update", "--from", archive], env, runs: 3 });
  bench.report("advisories update, 200,000 records", load, {
    text: "30 s and 400 MB",
    met: load.ms < 30_000 && load.megabytes < 400,
  });

  const lockfile = bench.write("feed/package-lock.json", packageLock(1300));
  const without = await bench.time({ argv: [bench.hermes, "doctor", lockfile] });
  const withFeed = await bench.time({ argv: [bench.hermes, "doctor", lockfile], env });
  const cost = withFeed.ratio / without.ratio;
  bench.report("doctor, 1,300, without a feed", without);
  bench.report("doctor, 1,300, with that feed", withFeed, {
    text: `${cost.toFixed(2)} times without, of 1.5`,
    met: cost <= 1.5,
  });

  const large = bench.write("feed-large/package-lock.json", packageLock(13_000));
  const tenfold = await bench.time({ argv: [bench.hermes, "doctor", large], env, runs: 11 });
  bench.compare("doctor, 13,000, with that feed", tenfold, withFeed, "1,300");

  const scanner = findPeer("osv-scanner");
  if (!scanner) return;
  const cache = join(bench.folder, "scanner");
  await writeExport(join(cache, "osv-scanner", "npm", "all.zip"), 2000);
  const version = /\d[\d.]+/.exec(Bun.spawnSync([scanner, "--version"]).stdout.toString())?.[0];
  const offline = { OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY: cache };
  const scan = (path: string): Promise<Timing> =>
    bench.time({ argv: [scanner, "scan", "--offline", "--lockfile", path], env: offline, runs: 3 });
  bench.compare(`osv-scanner ${version}, 1,300, 2,000 records`, await scan(lockfile), withFeed, "hermes");
  bench.compare(`osv-scanner ${version}, 13,000, 2,000 records`, await scan(large), tenfold, "hermes");
}
