import { existsSync } from "node:fs";
import { Failure } from "../../lib/platform/errors.ts";
import { PROJECT_ROOT } from "./compile.ts";
import { hostTarget, type Target } from "./targets.ts";

/** Where Debian's libc6-arm64-cross puts its libraries. */
const ARM_ROOT = "/usr/aarch64-linux-gnu";

const TRIALS: readonly { args: readonly string[]; exits: number; prints: string }[] = [
  { args: ["--help"], exits: 0, prints: "doctor" },
  { args: ["doctor", "examples/compromised"], exits: 1, prints: "chalk@5.6.1" },
  { args: ["check", "command", "git push --force"], exits: 3, prints: "git.force-push" },
  { args: ["check", "url", "http://10.0.0.1/"], exits: 1, prints: "block" },
  { args: ["guard", "--", "git", "--version"], exits: 0, prints: "git version" },
];

const FEED_TRIAL = { args: ["advisories", "list"], exits: 0, prints: "OSV feed of" };

/** Tries a binary if this machine can run it, and says how it went. Throws if it misbehaves. */
export function smokeTest(binary: string, target: Target, home: string, hasFeed: boolean): string {
  const emulator = target.name === hostTarget().name ? [] : emulatorFor(target);
  if (!emulator) return "built, not run";
  const env = { PATH: process.env.PATH, HOME: home, HERMES_HOME: home, HERMES_OFFLINE: "1" };
  for (const { args, exits, prints } of hasFeed ? [...TRIALS, FEED_TRIAL] : TRIALS) {
    const { exitCode, stdout, stderr } = Bun.spawnSync([...emulator, binary, ...args], { cwd: PROJECT_ROOT, env });
    if (exitCode !== exits || !stdout.includes(prints))
      throw new Failure(`on ${target.name}, hermes ${args.join(" ")} exited ${exitCode}:\n${stdout}${stderr}`);
  }
  return emulator.length > 0 ? "passed under QEMU" : "passed";
}

function emulatorFor({ name }: Target): string[] | undefined {
  const qemu = name === "linux-arm64" && existsSync(ARM_ROOT) && Bun.which("qemu-aarch64");
  return qemu ? [qemu, "-L", ARM_ROOT] : undefined;
}
