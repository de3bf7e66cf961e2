import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Bench } from "./harness.ts";
import { packageLock } from "./lockfiles.ts";

const [PACKAGES, FILES_EACH, REVISIONS] = [2000, 50, 1000];

export async function benchIncident(bench: Bench): Promise<void> {
  for (let index = 0; index < PACKAGES; index++) {
    const folder = `tree/node_modules/package-${index}`;
    bench.write(
      `${folder}/package.json`,
      JSON.stringify({ name: `package-${index}`, version: "1.0.0", description: "x".repeat(1000) }),
    );
    for (let file = 1; file < FILES_EACH; file++)
      bench.write(`${folder}/${["", "lib", "dist", "dist/esm", "types"][file % 5]}/file-${file}.js`, "");
  }
  const tree = join(bench.folder, "tree");
  const find = await bench.time({ argv: ["find", tree], runs: 11 });
  const scan = await bench.time({ argv: [bench.hermes, "doctor", tree], runs: 11 });
  const cost = scan.ms / find.ms;
  bench.report("find, 100,000 installed files", find);
  bench.report("doctor, the same tree", scan, {
    text: `${cost.toFixed(1)} times find, of 3; 2 s`,
    met: cost <= 3 && scan.ms < 2000,
  });

  const lockfile = packageLock(500, { name: "chalk", version: "9.9.9" });
  for (let index = 0; index < 1000; index++) {
    // No two repositories share a package, and one in ten has a finding.
    const own = lockfile.replaceAll("package-", `package${index}-`).replaceAll("9.9.9", index % 10 ? "5.6.2" : "5.6.1");
    bench.write(`estate/${index}/package-lock.json`, own);
    bench.write(`estate/${index}/package.json`, JSON.stringify({ dependencies: { [`package${index}-1`]: "^1.0.0" } }));
  }
  const estate = await bench.time({ argv: [bench.hermes, "doctor", "estate"], exits: 1, runs: 3 });
  bench.report("doctor, 1,000 lockfiles of 500", estate, { text: "200 MB", met: estate.megabytes < 200 });

  const cwd = join(bench.folder, "history");
  await writeHistory(cwd);
  const past = await bench.time({ argv: [bench.hermes, "doctor", ".", "--history"], cwd, exits: 1, runs: 3 });
  bench.report("doctor --history, 1,000 revisions of 1,300", past, {
    text: "15 s and 300 MB",
    met: past.ms < 15_000 && past.megabytes < 300,
  });
}

/** Each revision moves one package on, and ten in the middle pin a malicious one. */
async function writeHistory(cwd: string): Promise<void> {
  mkdirSync(cwd);
  Bun.spawnSync(["git", "init", "--quiet", "--initial-branch=main"], { cwd });
  const git = Bun.spawn(["git", "fast-import", "--quiet"], { cwd, stdin: "pipe" });
  const template = packageLock(1300, { name: "chalk", version: "9.9.9" });
  for (let index = 0; index < REVISIONS; index++) {
    const text = template
      .replaceAll("9.9.9", index >= 500 && index < 510 ? "5.6.1" : `6.0.${index}`)
      .replace("{", `{"revision":${index},`);
    const header = `commit refs/heads/main\ncommitter Bench <bench@example.com> ${1_750_000_000 + index} +0000\ndata 0\n`;
    await git.stdin.write(`${header}M 100644 inline package-lock.json\ndata ${Buffer.byteLength(text)}\n${text}\n`);
  }
  await git.stdin.end();
  if ((await git.exited) !== 0) throw new Error("git fast-import failed");
}
