// npm test [-- FILE...]: builds the binary that the command-line tests run, unless it is current, and runs the tests.
import { buildHermesIfChanged } from "./release/compile.ts";

buildHermesIfChanged();
const tests = Bun.spawnSync([process.execPath, "test", "--parallel", "--timeout=120000", ...process.argv.slice(2)], {
  stdio: ["ignore", "inherit", "inherit"],
});
process.exit(tests.exitCode ?? 1);
