// npm run bench [SUITE...]: times the compiled binary as a whole process, against an empty compiled Bun program.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildHermes, compile } from "../scripts/release/compile.ts";
import { benchDeps } from "./deps.ts";
import { benchDoctor } from "./doctor.ts";
import { benchFeed } from "./feed.ts";
import { benchFirewall } from "./firewall.ts";
import { benchGuard } from "./guard.ts";
import { Bench } from "./harness.ts";
import { benchHook } from "./hook.ts";
import { benchIncident } from "./incident.ts";
import { benchRedact } from "./redact.ts";
import { benchSandbox } from "./sandbox.ts";

const SUITES: Readonly<Record<string, (bench: Bench) => Promise<void>>> = {
  deps: benchDeps,
  doctor: benchDoctor,
  feed: benchFeed,
  firewall: benchFirewall,
  guard: benchGuard,
  hook: benchHook,
  incident: benchIncident,
  redact: benchRedact,
  sandbox: benchSandbox,
};

const folder = mkdtempSync(join(tmpdir(), "hermes-bench-"));
try {
  const empty = join(folder, "empty");
  writeFileSync(`${empty}.ts`, "");
  compile(`${empty}.ts`, empty, ["--bytecode", "--minify", "--format=esm"]);
  const bench = new Bench(buildHermes(), empty, folder);
  bench.report("empty compiled Bun program", await bench.time({ argv: [empty] }));
  const chosen = process.argv.slice(2);
  for (const name of chosen.length > 0 ? chosen : Object.keys(SUITES)) {
    const suite = SUITES[name];
    if (!suite) throw new Error(`Unknown suite ${name}; there are ${Object.keys(SUITES).join(", ")}`);
    await suite(bench);
  }
  process.exitCode = bench.finish() ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
