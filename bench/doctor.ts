import type { Bench, Timing } from "./harness.ts";
import { packageLock, pnpmLock, uvLock, yarnLock } from "./lockfiles.ts";
import { PACKAGES, writeProject, writeSettings } from "./project.ts";

export async function benchDoctor(bench: Bench): Promise<void> {
  writeSettings(bench);
  const scan = (path: string, exits = 0): Promise<Timing> =>
    bench.time({ argv: [bench.hermes, "doctor", path], exits, runs: 101 });

  const project = writeProject(bench, "npm");
  const base = await scan(project);
  bench.report("doctor, a project with 1,316 in package-lock.json", base, {
    text: "4x and 100 MB",
    met: base.ratio <= 4 && base.megabytes < 100,
  });
  const planted = packageLock(PACKAGES, { name: "backslash", version: "0.2.1" });
  const found = await scan(writeProject(bench, "found", planted), 1);
  bench.report("doctor, the same with a finding", found, { text: "5x", met: found.ratio <= 5 });
  bench.report("doctor, the same and the host", await bench.time({ argv: [bench.hermes, "doctor"], cwd: project }));
  for (const [name, make] of Object.entries({ "pnpm-lock.yaml": pnpmLock, "yarn.lock": yarnLock, "uv.lock": uvLock }))
    bench.report(`doctor, 1,316 in ${name}`, await scan(bench.write(name, make(PACKAGES))));
  const tenfold = await scan(writeProject(bench, "large", packageLock(10 * PACKAGES)));
  const growth = tenfold.ms / base.ms;
  bench.report("doctor, 13,160 in package-lock.json", tenfold, {
    text: `${growth.toFixed(1)} times 1,316, of 10`,
    met: growth <= 10,
  });
}
