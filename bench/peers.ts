// The programs that hermes is measured against. One on PATH is used; otherwise it is installed beside the test tools.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_ROOT } from "../scripts/release/compile.ts";

const PEERS = {
  "cc-safety-net": {
    program: "node_modules/.bin/cc-safety-net",
    install: "npm install --no-audit --no-fund --ignore-scripts cc-safety-net@2.4.5 --prefix",
  },
  "osv-scanner": {
    program: "bin/osv-scanner",
    install: "micromamba create --yes --quiet --override-channels --channel conda-forge osv-scanner=2.2.2 --prefix",
  },
  "safe-chain": {
    program: "node_modules/.bin/safe-chain",
    install: "npm install --no-audit --no-fund --ignore-scripts @aikidosec/safe-chain@1.5.20 --prefix",
  },
} as const;

/** The program's path. If it cannot be had, this says so and the benchmark goes on without it. */
export function findPeer(name: keyof typeof PEERS): string | undefined {
  const folder = join(PROJECT_ROOT, ".ci/tools", name);
  const path = Bun.which(name) ?? join(folder, PEERS[name].program);
  const [installer = "", ...args] = PEERS[name].install.split(" ");
  if (!existsSync(path) && Bun.which(installer)) {
    console.error(`Installing ${name} with ${installer}…`);
    Bun.spawnSync([installer, ...args, folder], { stdio: ["ignore", "ignore", "inherit"] });
  }
  if (existsSync(path)) return path;
  console.error(`${name} is left out: it is not on PATH, and ${installer} did not install it`);
  return undefined;
}
