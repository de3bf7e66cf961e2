// Runs the binary as a child, where it has not yet taken the launcher's place or cannot.
import { spawn } from "node:child_process";
import { basename } from "node:path";
import { ensureBinary } from "./binary.mjs";

const [, command = "hermes", ...args] = process.argv;
const child = spawn(ensureBinary(), args, { stdio: "inherit", argv0: basename(command) });
process.on("SIGTERM", () => child.kill("SIGTERM"));
process.on("SIGHUP", () => child.kill("SIGHUP"));
// The terminal sends Ctrl-C to the child too.
process.on("SIGINT", () => {});

child.on("error", (error) => {
  console.error(`error: could not start hermes: ${error.message}`);
  process.exit(4);
});
child.on("exit", (code, signal) => {
  process.exitCode = code ?? 4;
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
});
