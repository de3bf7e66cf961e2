import { join } from "node:path";
import type { Bench } from "./harness.ts";

/** A venv as full as Hermes Agent's, with the feature in it. It has no Python, and needs none. */
export async function benchDeps(bench: Bench): Promise<void> {
  const others = Array.from({ length: 200 }, (_, index) => `package_${index}-1.0`);
  for (const name of ["edge_tts-7.2.7", ...others]) {
    const folder = `venv/lib/python3.11/site-packages/${name}.dist-info`;
    bench.write(`${folder}/METADATA`, "Metadata-Version: 2.1\nRequires-Dist: package-1>=1\nRequires-Dist: package-2\n");
    bench.write(`${folder}/RECORD`, "");
  }
  bench.write("venv/pyvenv.cfg", "home = /usr/bin\n");
  const timing = await bench.time({
    argv: [bench.hermes, "deps", "ensure", "tts.edge", "--venv", join(bench.folder, "venv")],
  });
  bench.report("deps ensure, already installed", timing, { text: "3x", met: timing.ratio <= 3 });
}
