// What a shim starts: `hermes _shim BUN_BE_BUN=… BUN_OPTIONS=… SHIM ARG…`. It reads no settings unless there is a package to vet.

import { basename } from "node:path";
import type { Env } from "../../../lib/platform/env.ts";
import { quietly } from "../../../lib/platform/errors.ts";
import { becomeProgram, inheritedDescriptors } from "../../../lib/platform/exec.ts";
import { realProgram } from "../../../lib/setup/shell/real-program.ts";
import type { Messages } from "../../cli/output.ts";

/** Becomes the real package manager, or runs it behind the firewall. */
export async function runShim(words: readonly string[], given: Env, messages: Messages): Promise<number> {
  const [first = "", second = "", shim = "", ...args] = words;
  const descriptors = inheritedDescriptors();
  const restored = [first, second].flatMap((word) => (word ? [word.split(/=(.*)/s, 2)] : []));
  // Python's shims are hidden files.
  const name = basename(shim).replace(/^\./, "");
  // A working directory that has been deleted is for the real program to complain of.
  const cwd = quietly(() => process.cwd());
  const real = realProgram(name, args, { ...given, ...Object.fromEntries(restored) }, cwd ?? "/");
  const argv = [real.path, ...args];
  if (cwd && !real.isHandedBack) {
    const plans = (await import("./_plans.ts")).plansWorthVetting(argv, real.env, cwd);
    const command = { argv, plans, env: real.env, cwd, descriptors };
    const code = plans.length > 0 ? await (await import("./_vet.ts")).runVetted(command, shim, messages) : undefined;
    if (code !== undefined) return code;
  }
  return becomeProgram(argv, real.env, descriptors);
}
