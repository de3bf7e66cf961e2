import type { Settings } from "../config/schema.ts";
import type { Env } from "../platform/env.ts";
import { Failure, UsageError } from "../platform/errors.ts";
import type { ExitStatus } from "../platform/exec.ts";
import { isWithin } from "../platform/paths.ts";
import { findEngine } from "./backends.ts";
import { keptCaches } from "./caches.ts";
import { diskLimit } from "./disk-limit.ts";
import { cleanEnvironment, MANAGER_DEFAULTS } from "./environment.ts";
import { readGitSettings } from "./git-settings.ts";
import type { Mount } from "./layout.ts";
import type { LayoutBuilder } from "./layout-builder.ts";
import type { Locks } from "./locks.ts";
import type { Passage } from "./passage.ts";
import { mask, protect, showCredentialFiles, showProject } from "./plan.ts";
import { registrySettings } from "./registries.ts";
import type { Scratch } from "./scratch.ts";
import { supervise } from "./supervise.ts";
import { tightenedProfile } from "./syscalls/podman.ts";
import { refusedCalls } from "./syscalls/refused.ts";
import type { SandboxRequest } from "./types.ts";

/** Hermes Agent's container flags. The three capabilities let a package manager write to the project as root. */
const HARDENING: readonly string[] = [
  ...["--cap-drop", "ALL", "--cap-add", "DAC_OVERRIDE", "--cap-add", "CHOWN", "--cap-add", "FOWNER"],
  ...["--security-opt", "no-new-privileges", "--pids-limit", "256"],
  ...["--tmpfs", "/tmp:rw,nosuid,size=512m", "--tmpfs", "/var/tmp:rw,noexec,nosuid,size=256m"],
  "--network=none",
];

const HOME = "/root";
const NO_RELAY = "hermes cannot run its relay in terminal.docker_image, which needs glibc and this machine's processor";

export async function runInContainer(
  builder: LayoutBuilder,
  locks: Locks,
  scratch: Scratch,
  passage?: Passage,
): Promise<ExitStatus> {
  const { request, layout } = builder;
  const { settings, env, cwd } = request;
  const engine = await findEngine(request.backend === "podman" ? "podman" : "docker", request);
  const image = settings["terminal.docker_image"];
  if (!/^\w\S*$/.test(image)) throw new UsageError("terminal.docker_image is not an image's name");

  const trees = showProject(builder);
  if (isWithin(builder.userHome, cwd)) layout.hide(builder.userHome, true);
  protect(builder, locks, trees, []);
  mask(builder, locks, trees, await readGitSettings(builder));
  showCredentialFiles(builder, `${HOME}/.hermes`);
  const isInstall = request.network?.firewall !== undefined;
  const supplied = isInstall ? registrySettings(request.home.user, env).files : {};
  for (const [name, text] of Object.entries(supplied)) layout.supply(`${HOME}/${name}`, text);
  for (const mount of passage?.mounts ?? []) layout.add(mount);
  const asUser = engine.name === "podman" ? [] : userFlags(env);
  // The engine would make the folders above a cache as root, and so close the home to any other user.
  const caches = asUser.length > 0 ? [] : keptCaches(builder, HOME);
  const variables = {
    ...builder.blanks,
    ...(passage && MANAGER_DEFAULTS),
    ...cleanEnvironment(env, isInstall ? "container that installs" : "container"),
    HOME,
    ...builder.variables,
    ...(passage?.variables() ?? request.passed),
  };
  const pulling = request.isOffline ? ["--pull=never"] : [];
  const profile = engine.name === "podman" && tightenedProfile(refusedCalls(request.liftedCalls));
  const argv = [
    ...[engine.program, "run", "--rm", "--init", "--interactive", ...(request.isOnTerminal ? ["--tty"] : [])],
    ...HARDENING,
    ...(profile ? ["--security-opt", `seccomp=${scratch.write("filter", profile)}`] : []),
    ...limits(settings),
    ...(await diskLimit(engine.program, pulling, request)),
    ...(engine.name === "podman" ? ["--http-proxy=false"] : asUser),
    ...pulling,
    ...layout.mounts().flatMap((mount) => volume(mount, scratch, engine.name)),
    ...caches.flatMap(({ source, path }) => ["-v", `${mountable(source)}:${path}`]),
    // By name alone where that works, since every user of the machine can read arguments.
    ...Object.entries(variables).flatMap(([name, value]) => ["-e", value === env[name] ? name : `${name}=${value}`]),
    ...["--workdir", cwd, "--entrypoint=", image, ...(passage ? starter(passage, request) : []), ...request.argv],
  ];
  return supervise({ argv, env });
}

/** The words that start the relay before the command. Where it cannot run, only a command that asked for it is stopped. */
function starter({ start }: Passage, { needsRelay }: SandboxRequest): string[] {
  const failure = needsRelay
    ? `echo "error: ${NO_RELAY}, so nothing was run" >&2; exit 125`
    : `echo "warning: ${NO_RELAY}, so the container has no network" >&2`;
  return ["/bin/sh", "-c", `${start} || { ${failure}; }; exec "$@"`, "hermes"];
}

function limits(settings: Settings): string[] {
  const cpus = settings["terminal.container_cpu"];
  const megabytes = Math.ceil(settings["terminal.container_memory"]);
  return [...(cpus > 0 ? ["--cpus", `${cpus}`] : []), ...(megabytes > 0 ? ["--memory", `${megabytes}m`] : [])];
}

/** Flags that run the container as this user: under Docker's usual Linux daemon, new files would be root's. */
function userFlags({ DOCKER_HOST = "" }: Env): string[] {
  const uid = process.getuid?.() ?? 0;
  if (uid === 0 || process.platform !== "linux" || DOCKER_HOST.includes("/run/user/")) return [];
  return ["--user", `${uid}:${process.getgid?.()}`, "--tmpfs", `${HOME}:rw,exec,nosuid,mode=1777`];
}

function volume(mount: Mount, scratch: Scratch, engine: string): string[] {
  if (mount.kind === "link") return [];
  // Podman would copy into it all that it covers.
  const empty = engine === "podman" ? "ro,notmpcopyup" : "ro";
  if (mount.kind === "hidden") return ["--tmpfs", `${mountable(mount.path)}:${empty}`];
  return ["-v", `${mountable(scratch.sourceOf(mount))}:${mountable(mount.path)}${mount.kind === "write" ? "" : ":ro"}`];
}

function mountable(path: string): string {
  if (path.includes(":")) throw new Failure(`${path} cannot be mounted in a container, since it has a colon in it`);
  return path;
}
