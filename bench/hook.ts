import { hookCommand } from "../lib/hooks/target.ts";
import type { Bench, Timing } from "./harness.ts";
import { findPeer } from "./peers.ts";
import { writeProject, writeSettings } from "./project.ts";

/** Each is only text in a payload; nothing runs it. */
const CALLS: readonly (readonly [string, string, Readonly<Record<string, string>>])[] = [
  ["a command that passes", "Bash", { command: "git status --short && npm test 2>&1 | tail -20" }],
  ["a refused command", "Bash", { command: "git push --force origin main" }],
  ["a read", "Read", { file_path: "src/index.ts" }],
  ["a write", "Write", { file_path: "src/index.ts", content: "export {};\n" }],
];

export async function benchHook(bench: Bench): Promise<void> {
  writeSettings(bench);
  const cwd = writeProject(bench, "hooked");
  const payload = (tool_name: string, tool_input: Readonly<Record<string, string>>): string =>
    bench.write(
      "call.json",
      JSON.stringify({ hook_event_name: "PreToolUse", session_id: "bench", cwd, tool_name, tool_input }),
    );
  const argv = [bench.hermes, "hook", "run", "claude"];
  const rival = findPeer("cc-safety-net");
  // On this Bun, so that the runtimes are not what is compared.
  const timeRival = (program: string, stdin: string): Promise<Timing> =>
    bench.time({ argv: [process.execPath, program, "hook", "--coding-cli"], cwd, stdin, runs: 11 });

  for (const [name, tool, input] of CALLS) {
    const stdin = payload(tool, input);
    const timing = await bench.time({ argv, cwd, stdin, runs: 101 });
    bench.report(`hook run, ${name}`, timing, { text: "2.5x", met: timing.ratio <= 2.5 });
    if (rival) bench.compare("  cc-safety-net", await timeRival(rival, stdin), timing, "hermes");
  }
  const script = (lines: number): string =>
    payload("Bash", { command: Array.from({ length: lines }, (_, n) => `grep -n x src/${n}.ts | head`).join("\n") });
  const short = await bench.time({ argv, cwd, stdin: script(20) });
  bench.report("hook run, a script of 20 lines", short);
  const long = await bench.time({ argv, cwd, stdin: script(200) });
  bench.compare("hook run, a script of 200 lines", long, short, "20 lines");
  if (rival) bench.compare("  cc-safety-net", await timeRival(rival, script(200)), long, "hermes");

  const install = payload("Bash", { command: "npm install left-pad@1.3.0" });
  bench.report("hook run, an install", await bench.time({ argv, cwd, stdin: install }));
  const installed = ["/bin/sh", "-c", hookCommand(bench.hermes, ...argv.slice(1))];
  bench.report(
    "hook run, through sh and env",
    await bench.time({ argv: installed, cwd, stdin: payload("Bash", { command: "git status" }) }),
  );
}
