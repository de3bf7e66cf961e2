// The command-line tests run against the compiled binary, so it is built first.
import { buildHermes } from "./release/compile.ts";

buildHermes();
const tests = Bun.spawnSync([process.execPath, "test", "--timeout=120000", ...process.argv.slice(2)], {
  stdio: ["ignore", "inherit", "inherit"],
});
process.exit(tests.exitCode ?? 1);
