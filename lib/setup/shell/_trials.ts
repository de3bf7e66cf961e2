// Tries the shims for real, in front of a stand-in that installs nothing.

import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { HookSite, Trial } from "../../hooks/target.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { causeOf } from "../../platform/errors.ts";
import { findProgram, runProgram, SHIM_SCRIPT } from "../../platform/programs.ts";
import { namesIn } from "../../platform/read.ts";
import { shortPath } from "../protection.ts";
import type { Shell } from "./startup-files.ts";
import { hasLine } from "./startup-files.ts";

const TIMEOUT_MS = 20_000;
const MALWARE = "hermes-made-up-malware";
const STAND_IN = '#!/bin/sh\necho "ran${HTTPS_PROXY:+ behind the firewall}"\n';

/** What is typed, and what must come of it. */
const SAMPLES: readonly (readonly [words: string, expected: string])[] = [
  ["--version", "ran"],
  ["install hermes-made-up-package", "ran behind the firewall"],
  [`install ${MALWARE}@1.0.0`, "refused"],
];

/** Runs the shim as `npm`, in a home of its own that lists a made-up package. So nothing is logged, and nobody is asked. */
export async function tryShim(folder: string, isQuick = false): Promise<Trial[]> {
  const scratch = mkdtempSync(join(tmpdir(), "hermes-trial-"));
  try {
    const affected = [{ package: { ecosystem: "npm", name: MALWARE }, versions: ["1.0.0"] }];
    writeAtomically(join(scratch, "advisories/TRIAL-1.json"), JSON.stringify({ id: "TRIAL-1", affected }), 0o600);
    writeAtomically(join(scratch, "bin/npm"), STAND_IN, 0o700);
    symlinkSync(join(folder, SHIM_SCRIPT), join(scratch, "npm"));
    const env = {
      PATH: join(scratch, "bin"),
      HOME: scratch,
      HERMES_HOME: scratch,
      HERMES_MANAGED_DIR: join(scratch, "none"),
      HERMES_OFFLINE: "1",
    };
    const trials = SAMPLES.slice(0, isQuick ? 1 : undefined).map(async ([words, expected]) => {
      const answer = await runProgram([join(scratch, "npm"), ...words.split(" ")], {
        env,
        cwd: scratch,
        timeoutMs: TIMEOUT_MS,
      }).then(
        ({ code, stdout, stderr }) =>
          code === 126 && stdout === "" ? "refused" : stdout.trim() || (stderr.split("\n")[0] ?? ""),
        causeOf,
      );
      return { input: `npm ${words}`, answer, isRight: answer === expected };
    });
    return await Promise.all(trials);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Starts a new interactive shell, without the shims on its PATH, and looks whether its start-up files put them first. */
export async function tryShell({ name, files: [file] }: Shell, folder: string, site: HookSite): Promise<Trial[]> {
  const { env, home } = site;
  const shell = findProgram(name, env);
  // A fish that has never run would fill the home with its files.
  if (!shell || (name === "fish" && namesIn(dirname(dirname(file))).length <= 1)) return [];
  const argv = [shell, "-i", "-c", `/bin/sh -c 'echo; echo "first on PATH: \${PATH%%:*}"'`];
  const ran = await runProgram(argv, { env, cwd: home.user, timeoutMs: TIMEOUT_MS, detached: true });
  const [answer = `it ${ran.ending} before it could be asked`] = /^first on PATH: .*/m.exec(ran.stdout) ?? [];
  const isRight = answer === `first on PATH: ${folder}`;
  const advice = `. If ${shortPath(file, site)} stops before hermes' line, as at a return, an exec or a syntax error, move the line above that`;
  return [{ input: `a new ${name}`, answer: isRight || !hasLine(file) ? answer : answer + advice, isRight }];
}
