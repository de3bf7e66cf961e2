import { existsSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { check, parseJson } from "../platform/data.ts";
import { lazy } from "../platform/lazy.ts";
import { findProgram } from "../platform/programs.ts";
import { MIB, readText } from "../platform/read.ts";
import { type Installer, type Job, notByName, requirementsFile, runInstaller, wheelFlags } from "./_installer.ts";
import { pipSettings } from "./_pip-settings.ts";
import { InstallFailure } from "./errors.ts";

/** pip's script for running it with any Python. It came in the same release as `--report`. */
const RUNNER = "__pip-runner__.py";

/** Python that stops pip from building a dependency given as a URL, as it would despite --only-binary and --dry-run. */
const FORBID_BUILDS = `
def forbid_builds(event, details):
    if event == "subprocess.Popen":
        _, command, folder, _ = details
        if folder or "install" in command or "clone" in command:
            sys.exit("A dependency is not a wheel on an index, so it was not built.")
sys.addaudithook(forbid_builds)`;

/** Python that hides the packages outside the venv from pip, since they are neither vetted nor seen by deps list. */
const HIDE_SYSTEM_PACKAGES = `
sys.path[:] = [p for p in sys.path if p.startswith(sys.prefix + os.sep) or not p.endswith("-packages")]`;

function launcher({ sourceOf }: Job): string {
  return [
    "import os, runpy, sys",
    sourceOf ? "" : FORBID_BUILDS,
    HIDE_SYSTEM_PACKAGES,
    'runpy.run_path(sys.argv.pop(1), run_name="__main__")',
  ].join("\n");
}

const Report = v.object({
  install: v.array(
    v.object({
      metadata: v.object({ name: v.string(), version: v.string() }),
      is_direct: v.optional(v.boolean(), false),
      download_info: v.object({
        url: v.string(),
        archive_info: v.optional(
          v.object({ hash: v.optional(v.string()), hashes: v.optional(v.object({ sha256: v.optional(v.string()) })) }),
        ),
      }),
    }),
  ),
});

export function pipInstaller(job: Job): Installer {
  const { scratch, isOffline, sourceOf } = job;
  const venv = job.buildVenv ?? job.venv;
  const pip = lazy(async () => [venv.python, "-I", "-B", "-c", launcher(job), join(await findPip(job), RUNNER)]);
  const settings = pipSettings(job);
  const common = [
    "--no-input",
    "--disable-pip-version-check",
    "--retries=0",
    "--no-user",
    ...wheelFlags(job),
    ...(sourceOf ? ["--use-pep517"] : []),
    ...(isOffline ? ["--no-index"] : []),
  ];
  const install = async (...args: string[]): Promise<unknown> =>
    runInstaller("pip", [...(await pip()), "install", ...common, ...args], job, settings);
  return {
    async resolve(specs, afresh) {
      const report = join(scratch, "report.json");
      await install(
        "--dry-run",
        `--report=${report}`,
        ...(afresh ? ["--ignore-installed", "--no-deps"] : []),
        ...specs,
      );
      return check(Report, parseJson(readText(report, 256 * MIB))).install.map(
        ({ metadata, is_direct, download_info }) => {
          if (is_direct) throw notByName(download_info.url);
          const { hash, hashes } = download_info.archive_info ?? {};
          // Before 23.1, pip reports only `hash`.
          const digest = hashes?.sha256 ?? hash?.replace(/^sha256=/, "") ?? "";
          return { ...metadata, hashes: /^[\da-f]{64}$/.test(digest) ? [digest] : [] };
        },
      );
    },
    stage: (additions, folder, layout = "prefix") =>
      install(
        `--${layout}=${folder}`,
        "--ignore-installed",
        "--no-deps",
        "--require-hashes",
        "--no-compile",
        "--no-warn-script-location",
        "-r",
        requirementsFile(additions, job),
      ),
  };
}

/** The folder of the venv's own pip, or else of one on PATH, or else of the one that Python ships, unpacked elsewhere. */
async function findPip(job: Job): Promise<string> {
  const { venv, env, scratch } = job;
  const isRecent = (folder: string): boolean => existsSync(join(folder, RUNNER));
  const own = join(venv.site, "pip");
  if (isRecent(own)) return own;

  const onPath = findProgram("pip3", env) ?? findProgram("pip", env);
  const said = onPath ? await runInstaller("pip", [onPath, "--version"], job, {}).catch(() => undefined) : undefined;
  const [, outer, minor] = /^pip \S+ from (.+) \(python 3\.(\d+)/m.exec(said?.stdout ?? "") ?? [];
  // An older Python's pip may use what the venv's Python has since dropped.
  const isOlder = Number(minor) < Number(/python3\.(\d+)[^/]*\/site-packages$/.exec(venv.site)?.[1]);
  if (outer !== undefined && isRecent(outer) && !isOlder) return outer;

  const root = join(scratch, "pip");
  const ensurepip = [venv.python, "-I", "-B", "-m", "ensurepip", `--root=${root}`];
  await runInstaller("there is no uv or recent pip, and ensurepip", ensurepip, job, {});
  const shipped = join(root, venv.site, "pip");
  if (isRecent(shipped)) return shipped;
  throw new InstallFailure("installer", "it takes uv, or pip 22.2 or later");
}
