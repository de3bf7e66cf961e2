import { join } from "node:path";
import type { Refusal } from "../net/proxy/proxy.ts";
import { causeOf, Failure, UsageError } from "../platform/errors.ts";
import type { ExitStatus } from "../platform/exec.ts";
import { runInBubblewrap } from "./bubblewrap.ts";
import { LayoutBuilder } from "./layout-builder.ts";
import { Locks } from "./locks.ts";
import { Placeholders } from "./placeholders.ts";
import { sandboxRoutes } from "./routes.ts";
import { Scratch } from "./scratch.ts";
import type { SandboxRequest } from "./types.ts";
import { findWorkspace } from "./workspace.ts";

export interface SandboxResult extends ExitStatus {
  /** The destinations that the proxy did not connect to. */
  readonly refusals: readonly Refusal[];
  /** What may have made the command fail, likeliest first. */
  readonly hints: readonly string[];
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
  const { network, isOffline } = request;
  using placeholders = await Placeholders.open();
  using scratch = new Scratch();
  const socket = network && join(scratch.folder, "proxy");
  using proxy =
    network && socket
      ? new (await import("../net/proxy/proxy.ts")).HttpProxy(
          { unix: socket },
          {
            name: "hermes sandbox",
            routeOf: sandboxRoutes(network, isOffline),
            intercept: network.firewall?.intercept,
          },
        )
      : undefined;
  const builder = new LayoutBuilder(request);
  await findWorkspace(builder);
  const locks = new Locks(builder, placeholders);
  const ending =
    request.backend === "bwrap"
      ? await runInBubblewrap(builder, locks, scratch, socket)
      : await (await import("./container.ts")).runInContainer(builder, locks, scratch);
  for (const message of locks.restoreLinks()) request.warn(message);
  return { ...ending, hints: builder.hints, refusals: proxy?.refusals() ?? [] };
}
