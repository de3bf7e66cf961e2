import { chmodSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Bench, Timing } from "./harness.ts";
import { commitAll, writeProject, writeSettings } from "./project.ts";

const BATCH_SIZE = 30_000;

/** Commands of the kinds that an agent runs. `#` becomes a number, so that no two lines are alike. */
const TYPICAL: readonly string[] = [
  "ls -la src/module#",
  "git commit -m 'Fix case #' && git push origin topic-#",
  "npm test -- --filter suite# 2>&1 | tail -20",
  "grep -rn 'needle#' src --include='*.ts' | head",
  "find . -name '*.log' -mtime +# -print0 | xargs -0 wc -l",
  "cat notes/#.md > out/#.txt",
  `python3 -c 'import json; print(json.dumps({"n": #}))'`,
  "docker compose -f stack#.yml up -d",
  'for f in a# b#; do cp "$f" "backup/$f"; done',
  "sudo rm -rf build/#",
];

/** What it costs to ask git whether anything is at stake. The commands are only classified. */
async function benchEvidence(bench: Bench): Promise<void> {
  const cwd = join(bench.folder, "repository");
  for (let index = 0; index < 5000; index++)
    utimesSync(bench.write(`repository/src/${index % 100}/${index}.js`, `${index}\n`), 1e9, 1e9);
  commitAll(bench, cwd);
  const check = (text: string): Promise<Timing> => bench.time({ argv: [bench.hermes, "check", "command", text], cwd });
  const [without, weighed] = [await check("git status"), await check("git reset --hard")];
  const added = weighed.ms - without.ms;
  bench.report("check, git's evidence in 5,000 files", weighed, {
    text: `${added.toFixed(1)} ms more, of 30`,
    met: added <= 30,
  });
}

export async function benchGuard(bench: Bench): Promise<void> {
  writeSettings(bench);
  const cwd = writeProject(bench, "guarded");
  const quick = ({ ratio }: Timing): { text: string; met: boolean } => ({ text: "2.5x", met: ratio <= 2.5 });

  const allowed = await bench.time({ argv: [bench.hermes, "guard", "--", "true"], cwd, runs: 101 });
  bench.report("guard -- true", allowed, quick(allowed));
  // Harmless even if it were run: there is no such container.
  const refused = await bench.time({
    argv: [bench.hermes, "guard", "-c", "docker stop hermes-bench-none"],
    cwd,
    exits: 126,
    runs: 101,
  });
  bench.report("guard, a refusal", refused, quick(refused));

  await benchEvidence(bench);

  const real = bench.write("real/npm", readFileSync("/bin/true"));
  chmodSync(real, 0o755);
  for (const name of ["yarn", "pnpm"]) symlinkSync(real, join(dirname(real), name));
  utimesSync(bench.write("package.json", "{}"), 0, 0);
  bench.write("node_modules/.pnpm-workspace-state-v1.json", "");
  const shims = join(bench.folder, "home/.hermes/shims");
  const env = { PATH: `${shims}:${dirname(real)}:/usr/bin:/bin` };
  await bench.time({ argv: [bench.hermes, "hook", "install", "shell"], env, runs: 1 });
  for (const [name = "", ...args] of [
    ["npm", "test"],
    ["yarn", "build"],
    ["pnpm", "test"],
    ["yarn", "storybook"],
  ]) {
    const shimmed = await bench.time({ argv: [join(shims, name), ...args], env });
    bench.report(
      `${name} ${args} through its shim`,
      shimmed,
      args[0] === "storybook" ? undefined : { text: "2.5x", met: shimmed.ratio <= 2.5 },
    );
  }

  const noOps = (count: number): Promise<Timing> =>
    bench.time({ argv: [bench.hermes, "guard", "-c", "true one two && ".repeat(count).concat("true")] });
  const short = await noOps(20);
  bench.report("guard -c, 20 commands", short);
  bench.compare("guard -c, 200 commands", await noOps(200), short, "20 commands");

  const line = (_: unknown, index: number): string =>
    JSON.stringify({ kind: "command", input: TYPICAL[index % TYPICAL.length]?.replaceAll("#", String(index)) });
  const stdin = bench.write("commands.jsonl", Array.from({ length: BATCH_SIZE }, line).join("\n"));
  const batch = await bench.time({ argv: [bench.hermes, "check", "--batch"], stdin, runs: 3 });
  const perSecond = Math.round((BATCH_SIZE / batch.ms) * 1000);
  bench.report("check --batch, 30,000 commands", batch, {
    text: `${perSecond} a second, of 10000`,
    met: perSecond >= 10_000,
  });
}
