import { readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { HERMES, type Machine, ROOT } from "./machine.ts";

/** Runs shell text in a sandbox. Approval is off, so that it is the sandbox that stops things. */
export function inSandbox(machine: Machine, text: string, flags: string[] = [], options = {}) {
  const backend = flags.some((flag) => flag.startsWith("--sandbox")) ? [] : ["--sandbox"];
  return machine.run([HERMES, "guard", "--yolo", ...backend, ...flags, "-c", text], options);
}

/** Those of the shell commands that succeed in one sandbox. */
export async function succeeding(machine: Machine, commands: string[], flags: string[] = [], options = {}) {
  const text = commands.map((command, at) => `if (${command}) >/dev/null 2>&1; then echo ${at}; fi`).join("\n");
  const { code, stdout, stderr } = await inSandbox(machine, text, flags, options);
  if (code !== 0) throw new Error(`the sandbox exited ${code}\n${stderr}`);
  return stdout
    .split("\n")
    .filter(Boolean)
    .map((at) => commands[Number(at)]);
}

export const PRIVATE_KEY = "-----BEGIN OPENSSH PRIVATE KEY-----\nplanted\n-----END OPENSSH PRIVATE KEY-----\n";

/** The flags for a sandbox that shows the real package managers, which lie behind scripts on the machine's PATH. */
export function sandboxFor(machine: Machine) {
  const programs = readdirSync(machine.path("~/bin")).map((name) => machine.read(`~/bin/${name}`).split("'")[1] ?? "");
  const roots = programs.filter((path) => path.startsWith("/") && !path.startsWith(machine.root));
  const shown = [join(ROOT, ".ci/tools"), ...roots.map((path) => dirname(dirname(realpathSync(path))))];
  const paths = new Set(shown.map((path) => realpathSync(path)).filter((path) => !path.startsWith("/usr")));
  return ["--sandbox", ...[...paths, join(ROOT, ".ci/tools")].flatMap((path) => ["--allow-read", path])];
}

/** A loopback port that nothing listens on just now. */
export function freePort() {
  using listener = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  return listener.port;
}

/** What a running program prints, up to and with this text. */
export async function untilPrinted(child: ReturnType<Machine["spawn"]>, text: string) {
  let printed = "";
  for await (const chunk of child.stdout.values({ preventCancel: true })) {
    printed += Buffer.from(chunk).toString();
    if (printed.includes(text)) return printed;
  }
  throw new Error(`it ended without printing ${text}:\n${printed}\n${await child.stderr.text()}`);
}
