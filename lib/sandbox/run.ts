import type { Refusal } from "../net/proxy/proxy.ts";
import { causeOf, Failure, UsageError } from "../platform/errors.ts";
import type { ExitStatus } from "../platform/exec.ts";
import { runInBubblewrap } from "./bubblewrap.ts";
import { isLocalGit } from "./git-hints.ts";
import { LayoutBuilder } from "./layout-builder.ts";
import { Locks } from "./locks.ts";
import { Placeholders } from "./placeholders.ts";
import { Scratch } from "./scratch.ts";
import { hintsOnCalls } from "./syscalls/hints.ts";
import type { SandboxRequest } from "./types.ts";
import { findWorkspace } from "./workspace.ts";

export interface SandboxResult extends ExitStatus {
  /** The destinations that the proxy did not connect to. */
  readonly refusals: readonly Refusal[];
  /** What may have made the command fail, likeliest first. */
  readonly hints: readonly string[];
  /** False if the lack of a network cannot be why. */
  readonly mayNeedNetwork: boolean;
}

/** Runs the command to its end. Throws an ExpectedError, with nothing run, if the sandbox cannot be set up. */
export async function runInSandbox(request: SandboxRequest): Promise<SandboxResult> {
  try {
    if (process.platform === "win32") throw new Failure("there is none for Windows; run hermes in WSL");
    return await run(request);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new Failure(`the sandbox could not be set up, so nothing was run: ${causeOf(error)}`);
  }
}

async function run(request: SandboxRequest): Promise<SandboxResult> {
  using placeholders = await Placeholders.open();
  using scratch = new Scratch();
  const isOpen = request.network !== undefined || request.published.length > 0;
  using passage = isOpen ? new (await import("./passage.ts")).Passage(request, scratch.folder) : undefined;
  const builder = new LayoutBuilder(request);
  await findWorkspace(builder);
  const locks = new Locks(builder, placeholders);
  const ending =
    request.backend === "bwrap"
      ? await runInBubblewrap(builder, locks, scratch, passage)
      : await (await import("./container.ts")).runInContainer(builder, locks, scratch, passage);
  for (const message of locks.restoreLinks()) request.warn(message);
  for (const look of builder.afterwards) look();
  return {
    ...ending,
    hints: [...builder.hints, ...hintsOnCalls(request)],
    mayNeedNetwork: !isLocalGit(request),
    refusals: passage?.refusals() ?? [],
  };
}
