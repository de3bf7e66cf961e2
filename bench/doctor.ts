import type { Bench, Timing } from "./harness.ts";
import { packageLock, pnpmLock, uvLock, yarnLock } from "./lockfiles.ts";

const PACKAGES = 1300;

export async function benchDoctor(bench: Bench): Promise<void> {
  const scan = (name: string, text: string, exits = 0): Promise<Timing> =>
    bench.time({ argv: [bench.hermes, "doctor", bench.write(name, text)], exits });
  const quick = (timing: Timing): { text: string; met: boolean } => ({
    text: "5x and 100 MB",
    met: timing.ratio <= 5 && timing.megabytes < 100,
  });

  const base = await scan("npm/package-lock.json", packageLock(PACKAGES));
  bench.report("doctor, 1,300 in package-lock.json", base, quick(base));
  const found = await scan("found/package-lock.json", packageLock(PACKAGES, { name: "chalk", version: "5.6.1" }), 1);
  bench.report("doctor, the same with a finding", found, quick(found));
  for (const [name, make] of Object.entries({ "pnpm-lock.yaml": pnpmLock, "yarn.lock": yarnLock, "uv.lock": uvLock })) {
    bench.report(`doctor, 1,300 in ${name}`, await scan(name, make(PACKAGES)));
  }
  const tenfold = await scan("large/package-lock.json", packageLock(10 * PACKAGES));
  const growth = tenfold.ms / base.ms;
  bench.report("doctor, 13,000 in package-lock.json", tenfold, {
    text: `${growth.toFixed(1)} times 1,300, of 10`,
    met: growth <= 10,
  });
}
