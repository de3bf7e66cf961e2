import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../platform/errors.ts";
import type { ExitStatus } from "../platform/exec.ts";
import { textOf } from "./_files.ts";
import { BUBBLEWRAP_ADVICE, findBubblewrap } from "./backends.ts";
import { keptCaches } from "./caches.ts";
import { MANAGER_DEFAULTS } from "./environment.ts";
import { showHost } from "./host-view.ts";
import type { Mount } from "./layout.ts";
import type { LayoutBuilder } from "./layout-builder.ts";
import type { Locks } from "./locks.ts";
import type { Passage } from "./passage.ts";
import type { Scratch } from "./scratch.ts";
import { supervise } from "./supervise.ts";
import { seccompProgram } from "./syscalls/program.ts";
import { refusedCalls } from "./syscalls/refused.ts";
import { watchForServer } from "./unpublished.ts";

/** The isolation flags. A new session stops typing into the terminal; bubblewrap sets no_new_privs by itself. */
const ISOLATION: readonly string[] = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"];

/** The most mounts in one sandbox, since bubblewrap takes only 9,000 arguments. */
const MAX_MOUNTS = 2000;

/** Runs the command under bubblewrap. */
export async function runInBubblewrap(
  builder: LayoutBuilder,
  locks: Locks,
  scratch: Scratch,
  passage?: Passage,
): Promise<ExitStatus> {
  const { request, layout } = builder;
  const program = findBubblewrap(request);
  const ofHost = await showHost(builder, locks);
  const caches = keptCaches(builder, builder.userHome).flatMap(({ source, path }) => ["--bind", source, path]);
  const env = {
    ...MANAGER_DEFAULTS,
    ...ofHost,
    ...builder.variables,
    ...(passage?.variables() ?? request.passed),
  };
  layout.hide(scratch.folder, true);
  for (const mount of passage?.mounts ?? []) layout.add(mount);
  // A shell starts the command, so that a missing program exits 127 and the relay is listening first.
  const start = `${passage ? `${passage.start} || exit 125; ` : ""}exec "$@"`;
  const command = ["/bin/sh", "-c", start, "hermes", ...request.argv];
  const options = [...ISOLATION, ...mountArguments(layout.mounts(), scratch), ...caches, "--chdir", request.cwd];

  const status = join(scratch.folder, "status");
  const report = openSync(status, "w");
  const filter = openSync(scratch.write("filter", seccompProgram(refusedCalls(request.liftedCalls))), "r");
  const descriptors = [report, filter];
  const reported = (key: string): string | undefined => new RegExp(`"${key}": *(\\d+)`).exec(textOf(status))?.[1];
  // The first process inside leads the group that the command joins.
  const recipient = (): number | undefined => -Number(reported("child-pid")) || undefined;
  const advise = (port: number): void =>
    request.warn(`port ${port} is open only inside the sandbox. To reach it, add --publish ${port}`);
  const isWatched = request.isOnTerminal && request.published.length === 0;
  using _watch = isWatched ? watchForServer(() => reported("child-pid"), advise) : undefined;
  // The variables are not arguments, which every user of the machine can read.
  const ending = await supervise({
    argv: [program, ...options, "--json-status-fd", "3", "--seccomp", "4", "--", ...command],
    env,
    descriptors,
    recipient,
  }).finally(() => descriptors.forEach(closeSync));
  if (reported("exit-code") === undefined && ending.code <= 128)
    throw new Failure(`bubblewrap failed. ${BUBBLEWRAP_ADVICE}`);
  return ending;
}

function mountArguments(mounts: readonly Mount[], scratch: Scratch): string[] {
  if (mounts.length > MAX_MOUNTS) throw new Failure(`more than ${MAX_MOUNTS} files would have to be hidden or locked`);
  const argumentsOf = (mount: Mount): string[] => {
    if (mount.kind === "link") return ["--symlink", mount.target, mount.path];
    if (mount.kind === "private" || mount.kind === "hidden") return ["--tmpfs", mount.path];
    if (mount.kind === "null") return ["--dev-bind", scratch.sourceOf(mount), mount.path];
    return [mount.kind === "write" ? "--bind" : "--ro-bind", scratch.sourceOf(mount), mount.path];
  };
  // Last, because the mounts below them need somewhere to go.
  const sealed = ["/", ...mounts.flatMap(({ kind, path }) => (kind === "hidden" ? path : []))];
  return [
    ...["--proc", "/proc", "--dev", "/dev"],
    ...mounts.flatMap(argumentsOf),
    ...sealed.flatMap((path) => ["--remount-ro", path]),
  ];
}
