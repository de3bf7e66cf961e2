import { delimiter } from "node:path";
import type { Env } from "../platform/env.ts";
import { Failure } from "../platform/errors.ts";
import { isWithin, repositoryRoot, upwards } from "../platform/paths.ts";
import { describeExit, findProgram, runProgram } from "../platform/programs.ts";
import { trace } from "./layout.ts";

export type Backend = "bwrap" | "docker" | "podman";

interface Place {
  readonly env: Env;
  readonly cwd: string;
}

const PROBE_MS = 20_000;
const INSTALL_BUBBLEWRAP = "Install bubblewrap (apt install bubblewrap, dnf install bubblewrap, or from conda-forge)";

/** Finds a program on PATH outside the project, where a false `bwrap` could be planted (`npm run` adds it to PATH). */
function findOutside(name: string, { env, cwd }: Place): string | undefined {
  const homes = [...upwards(env.HOME ?? "/")];
  const project = [repositoryRoot(cwd), cwd].find((folder) => folder && !homes.includes(folder) && folder !== "/usr");
  const isTrusted = (folder: string): boolean =>
    !folder.endsWith("/node_modules/.bin") &&
    !(project && [folder, trace(folder).landing].some((path) => isWithin(path, project)));
  const folders = (env.PATH ?? "").split(delimiter).filter((folder) => folder.startsWith("/") && isTrusted(folder));
  return findProgram(name, { PATH: folders.join(delimiter) });
}

/** The path of `bwrap`. Throws a Failure that says what to install. */
export function findBubblewrap(place: Place): string {
  if (process.platform !== "linux")
    throw new Failure("bubblewrap needs Linux. Install Docker or Podman, and use --sandbox=docker");
  const program = findOutside("bwrap", place);
  if (!program) throw new Failure(`bwrap is not on PATH. ${INSTALL_BUBBLEWRAP}, or use --sandbox=docker`);
  return program;
}

export const BUBBLEWRAP_ADVICE: string =
  "It needs bubblewrap 0.5 or later, and user namespaces. On Ubuntu 24.04, install apparmor-profiles and enable " +
  "bwrap-userns-restrict; in a container, the engine has to allow them. --sandbox=docker is the other way";

/** The first container engine that answers. `docker` falls back to Podman. Throws a Failure that says what to install. */
export async function findEngine(
  wanted: "docker" | "podman",
  place: Place,
): Promise<{ name: string; program: string }> {
  const silent: string[] = [];
  for (const name of wanted === "docker" ? ["docker", "podman"] : ["podman"]) {
    const program = findOutside(name, place);
    if (!program) continue;
    // The client's exit code does not tell a missing daemon from a failed command.
    const ran = await runProgram([program, "version"], { env: place.env, timeoutMs: PROBE_MS });
    if (ran.code === 0) return { name, program };
    silent.push(`${name} version ${describeExit(ran)}`);
  }
  const install = `nstall ${wanted === "docker" ? "Docker or Podman" : "Podman"}`;
  throw new Failure(
    silent.length > 0
      ? `${silent.join("; ")}. Start its engine, or i${install}`
      : `${wanted} is not on PATH. I${install}`,
  );
}

export interface SandboxSupport {
  readonly backend: Backend | null;
  readonly detail: string;
}

/** What `guard --sandbox` could use. bubblewrap is tried; an engine is only looked for, since asking one is slow. */
export async function describeBackend(place: Place): Promise<SandboxSupport> {
  if (process.platform === "win32") return { backend: null, detail: "none; run hermes in WSL for one" };
  const bwrap = process.platform === "linux" ? findOutside("bwrap", place) : undefined;
  const trial = ["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "/bin/sh", "-c", ":"];
  const ran = bwrap
    ? await runProgram([bwrap, ...trial], { env: {}, timeoutMs: 2000 }).catch(() => undefined)
    : undefined;
  if (ran?.code === 0) return { backend: "bwrap", detail: "bubblewrap (guard --sandbox)" };
  const broken = ran ? `; bubblewrap ${describeExit(ran)}` : "";
  const engine = (["docker", "podman"] as const).find((name) => findOutside(name, place));
  if (engine) return { backend: engine, detail: `${engine}, if its engine runs (guard --sandbox=${engine})${broken}` };
  const wanted = process.platform === "linux" ? "bubblewrap" : "Docker or Podman";
  return { backend: null, detail: `none${broken || `; guard --sandbox needs ${wanted}`}` };
}
