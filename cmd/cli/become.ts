import type { Env } from "../../lib/platform/env.ts";
import { becomeProgram, ExecError } from "../../lib/platform/exec.ts";
import { RUNNER_EXIT } from "./command.ts";
import type { Messages } from "./output.ts";

/** Replaces this process with the program. If that cannot be started, returns the exit code that a shell would give. */
export async function become(
  argv: readonly string[],
  env: Env,
  descriptors: readonly number[],
  messages: Messages,
): Promise<number> {
  try {
    return await becomeProgram(argv, env, descriptors);
  } catch (error) {
    if (!(error instanceof ExecError)) throw error;
    messages.error(error.message);
    return error.isMissing ? RUNNER_EXIT.notFound : RUNNER_EXIT.refused;
  }
}
