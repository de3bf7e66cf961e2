import { mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { builtInAdvisories } from "../scripts/release/advisories.ts";
import { compileHermes } from "../scripts/release/compile.ts";
import type { Bench, Job, Timing } from "./harness.ts";
import { ONCE_HIJACKED, packageLock } from "./lockfiles.ts";
import { findPeer } from "./peers.ts";
import { PACKAGES, writeSettings } from "./project.ts";

const RECORDS = 240_000;

/**
 * About as long as a real malware record, with a name that compresses no better, and a time of its own.
 * Nine in ten name every version, and one in four has an alias. A few name other releases of packages in the lockfile.
 */
function record(index: number): string {
  const digest = Bun.SHA256.hash(String(index), "hex");
  const number = (at: number): number => Number.parseInt(digest.slice(at, at + 8), 16);
  const word = (at: number): string => (1e4 + (number(at) % 3000) * 7919).toString(36);
  const name = ONCE_HIJACKED[index / 10] ?? `${word(0)}-${word(8)}-${word(16)}${number(24) % 100}`;
  const extent = index % 10 ? { ranges: [{ type: "SEMVER", events: [{ introduced: "0" }] }] } : { versions: ["1.0.0"] };
  return JSON.stringify({
    id: `MAL-9998-${index}`,
    modified: new Date(Date.UTC(2026, 0, 1) - (number(32) % 1e8) * 1000).toISOString(),
    aliases: index % 4 ? [] : [`GHSA-${digest.slice(40, 44)}-${digest.slice(44, 48)}-${digest.slice(48, 52)}`],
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
  writeSettings(bench);
  const env = { HERMES_HOME: writeSettings(bench, "with-feed") };
  const archive = process.env.BENCH_OSV_EXPORT ?? (await writeExport(join(bench.folder, "all.zip"), RECORDS));
  const load = await bench.time({ argv: [bench.hermes, "advisories", "update", "--from", archive], env, runs: 3 });
  bench.report("advisories update, 240,000 records", load, {
    text: "30 s and 400 MB",
    met: load.ms < 30_000 && load.megabytes < 400,
  });

  const snapshot = join(bench.folder, "advisories.snapshot");
  const exported = await bench.time({ argv: [bench.hermes, "advisories", "export", "-o", snapshot], env, runs: 1 });
  const size = statSync(snapshot).size / 1e6;
  bench.report("advisories export", exported, { text: `${size.toFixed(2)} MB, of 5`, met: size <= 5 });
  const fed = { HERMES_HOME: join(bench.folder, "with-snapshot") };
  const read = await bench.time({
    argv: [bench.hermes, "advisories", "update", "--from", snapshot],
    env: fed,
    runs: 3,
  });
  bench.report("advisories update, that snapshot", read, {
    text: "3 s and 150 MB",
    met: read.ms < 3000 && read.megabytes < 150,
  });

  const lockfile = bench.write("feed/package-lock.json", packageLock(PACKAGES));
  const release = join(bench.folder, "release");
  compileHermes(release, { feed: (await builtInAdvisories(snapshot, bench.folder)).feed });
  const scan = (hermes: string, home = {}): Job => ({ argv: [hermes, "doctor", lockfile], env: home, runs: 201 });
  const withFeed = await bench.time(scan(bench.hermes, env));
  bench.report("doctor, 1,316, with a feed", withFeed);
  for (const [name, job] of [
    ["that feed", scan(bench.hermes, env)],
    ["it built in", scan(release)],
  ] as const) {
    const { ratio, ...timing } = await bench.time(job, scan(bench.hermes));
    bench.note(`doctor, 1,316, with ${name}`, timing, {
      text: `${ratio.toFixed(2)} times without, of 1.15`,
      met: ratio <= 1.15,
    });
  }
  const guard = (hermes: string): Job => ({ argv: [hermes, "guard", "--", "true"], runs: 201 });
  const { ratio, ...guarded } = await bench.time(guard(release), guard(bench.hermes));
  bench.note("guard -- true, with it built in", guarded, { text: `${ratio.toFixed(2)} times without` });

  const large = bench.write("feed-large/package-lock.json", packageLock(10 * PACKAGES));
  const tenfold = await bench.time({ argv: [bench.hermes, "doctor", large], env, runs: 11 });
  bench.compare("doctor, 13,160, with that feed", tenfold, withFeed, "1,316");

  const scanner = findPeer("osv-scanner");
  if (!scanner) return;
  const cache = join(bench.folder, "scanner");
  await writeExport(join(cache, "osv-scanner", "npm", "all.zip"), 2000);
  const version = /\d[\d.]+/.exec(Bun.spawnSync([scanner, "--version"]).stdout.toString())?.[0];
  const offline = { OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY: cache };
  const peer = (path: string): Promise<Timing> =>
    bench.time({ argv: [scanner, "scan", "--offline", "--lockfile", path], env: offline, runs: 3 });
  bench.compare(`osv-scanner ${version}, 1,316, 2,000 records`, await peer(lockfile), withFeed, "hermes");
}
