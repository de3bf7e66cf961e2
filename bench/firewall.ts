// Cold installs with the real package managers, from a registry in this otherwise idle process.
import { existsSync, readFileSync, rmSync } from "node:fs";
import type { Machine } from "../test/support/machine.ts";
import { MANAGERS, type Manager } from "../test/support/managers.ts";
import { serve } from "../test/support/network.ts";
import { type Release, wheelName } from "../test/support/packages.ts";
import { type Registry, startRegistry } from "../test/support/registry.ts";
import { type Bench, median } from "./harness.ts";
import { findPeer } from "./peers.ts";

const RUNS = Number(process.env.BENCH_RUNS ?? 5);
const PACKAGES = 200;
const TOP = "bench-top";
const LEAVES = Array.from({ length: PACKAGES - 1 }, (_, index) => `bench-leaf${index}`);
const HUGE: Release = { name: "bench-huge", version: "1.0.0", wheelSize: 500e6 };

type Goal = (direct: number, guarded: number) => { text: string; met?: boolean };

const times = (direct: number, other: number): string => `${(other / direct).toFixed(2)} times direct`;
const reported: Goal = (direct, guarded) => ({ text: times(direct, guarded) });
const inProportion: Goal = (direct, guarded) => ({
  text: `${times(direct, guarded)}, of 1.15`,
  met: guarded <= 1.15 * direct,
});
const aSecondMore: Goal = (direct, guarded) => ({
  text: `adds ${Math.round(guarded - direct)} ms, of 1000`,
  met: guarded - direct <= 1000,
});

const INSTALLS: readonly (readonly [string, Manager, Goal])[] = [
  ["npm", MANAGERS.npm, inProportion],
  ["pnpm", MANAGERS.pnpm, aSecondMore],
  ["Yarn 1", MANAGERS.yarn, reported],
  ["Yarn 4", MANAGERS.berry, reported],
  ["Bun", MANAGERS.bun, aSecondMore],
  ["uv", MANAGERS.uv, aSecondMore],
  ["pip", MANAGERS.pip, inProportion],
];

/** One way to start a manager. */
interface Route {
  readonly prefix: readonly string[];
  readonly env?: Record<string, string>;
}

export async function benchFirewall(bench: Bench): Promise<void> {
  // The test machines are made there, and so go when the scratch folder does.
  process.env.TMPDIR = bench.folder;
  const deps = Object.fromEntries(LEAVES.map((name) => [name, "1.0.0"]));
  // Under a path, safe-chain would not recognize npm's files.
  using registry = await startRegistry(
    [
      ...[0, 1, 2, 3, 4].flatMap((minor) => [
        { name: TOP, version: `1.${minor}.0`, deps },
        ...LEAVES.map((name) => ({ name, version: `1.${minor}.0` })),
      ]),
      HUGE,
    ],
    { npmAtRoot: true },
  );
  // safe-chain does not start without its lists. Real ones are long, so empty ones flatter it.
  using lists = serve(() => Response.json([], { headers: { etag: '"empty"' } }));
  const peer = findPeer("safe-chain");
  const rival: Route | undefined = peer
    ? {
        prefix: [peer],
        env: {
          SAFE_CHAIN_MALWARE_LIST_BASE_URL: lists.url("127.0.0.1", ""),
          SAFE_CHAIN_NPM_CUSTOM_REGISTRIES: "localhost",
          SAFE_CHAIN_PIP_CUSTOM_REGISTRIES: "localhost",
          // It sets PIP_CONFIG_FILE, with which pip skips the settings in its home and would ask PyPI.
          PIP_INDEX_URL: registry.pypi,
          NODE_EXTRA_CA_CERTS: registry.authority.file,
        },
      }
    : undefined;
  const guard: Route = { prefix: [bench.hermes, "guard", "--"] };

  for (const [title, manager, goal] of INSTALLS) {
    // The registry makes its archives on first use.
    await coldInstall(registry, manager, { prefix: [] });
    const direct: number[] = [];
    const guarded: number[] = [];
    const rivals: number[] = [];
    for (let run = 0; run < RUNS; run++) {
      direct.push(await coldInstall(registry, manager, { prefix: [] }));
      guarded.push(await coldInstall(registry, manager, guard));
      if (rival) rivals.push(await coldInstall(registry, manager, rival));
    }
    bench.note(`${title}, ${PACKAGES} packages, direct`, { ms: median(direct) });
    bench.note("  under guard", { ms: median(guarded) }, goal(median(direct), median(guarded)));
    if (rival) bench.note("  under safe-chain", { ms: median(rivals) }, reported(median(direct), median(rivals)));
  }
  await benchHugeWheel(bench, registry);
}

/** Milliseconds, in a new home. */
async function coldInstall(registry: Registry, manager: Manager, { prefix, env }: Route): Promise<number> {
  const machine = await manager.setUp(registry);
  registry.forget();
  const start = performance.now();
  await machine.must([...prefix, ...manager.add(TOP)], { env });
  const ms = performance.now() - start;
  const missing = LEAVES.find((name) => !registry.fetched(name));
  if (missing) throw new Error(`${[...prefix, manager.name].join(" ")} did not fetch ${missing}`);
  rmSync(machine.root, { recursive: true });
  return ms;
}

async function benchHugeWheel(bench: Bench, registry: Registry): Promise<void> {
  const machine = await MANAGERS.pip.setUp(registry);
  const download = ["pip", "download", "--no-cache-dir", HUGE.name];
  await machine.must(["pip", "index", "versions", HUGE.name]);
  const timing = await watchMemory(machine, [bench.hermes, "guard", "--report", "report.json", "--", ...download]);
  if (!existsSync(machine.path(wheelName(HUGE))) || JSON.parse(machine.read("report.json")).vetted !== 1) {
    throw new Error("The wheel did not come through the firewall");
  }
  bench.note("a 500 MB wheel through the firewall", timing, { text: "100 MB", met: timing.megabytes < 100 });
}

/** The peak of that one process. GNU time would give the largest among its children too. */
async function watchMemory(machine: Machine, argv: string[]): Promise<{ ms: number; megabytes: number }> {
  const start = performance.now();
  const child = machine.spawn(argv);
  let kilobytes = Number.NaN;
  const watch = setInterval(() => {
    try {
      kilobytes = Number(readFileSync(`/proc/${child.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1] ?? kilobytes);
    } catch {
      // It has just ended, and the last reading stands.
    }
  }, 5);
  const [stderr] = await Promise.all([child.stderr.text(), child.stdout.text(), child.exited]);
  clearInterval(watch);
  if (child.exitCode !== 0) throw new Error(`${argv.join(" ")} exited ${child.exitCode}\n${stderr}`);
  return { ms: performance.now() - start, megabytes: (kilobytes * 1024) / 1e6 };
}
