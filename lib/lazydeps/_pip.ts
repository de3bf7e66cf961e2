import { existsSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { check, findProgram, lazy, MIB, parseJson, readText } from "../platform/mod.ts";
import { type Installer, type Job, notByName, requirementsFile, runInstaller, wheelFlags } from "./_installer.ts";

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
  const { feature, scratch, isOffline } = job;
  const pip = lazy(() => pipFor(job));
  const common = [
    "--no-input",
    "--disable-pip-version-check",
    "--retries=0",
    "--no-user",
    ...wheelFlags(feature),
    ...(isOffline ? ["--no-index"] : []),
  ];
  const install = async (...args: string[]): Promise<unknown> =>
    runInstaller("pip", [...(await pip()), "install", ...common, ...args], job);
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
          const { hash = "", hashes } = download_info.archive_info ?? {};
          return {
            ...metadata,
            hashes: /(?<=^sha256=)[\da-f]{64}$/.exec(hashes?.sha256 ? `sha256=${hashes.sha256}` : hash) ?? [],
          };
        },
      );
    },
    stage: (additions, prefix) =>
      install(
        `--prefix=${prefix}`,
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

/** The venv's own pip, or else one on PATH, or else the one that Python ships, which is unpacked outside the venv. */
async function pipFor(job: Job): Promise<string[]> {
  const { venv, env, scratch } = job;
  if (existsSync(join(venv.site, "pip"))) return [venv.python, "-I", "-m", "pip"];
  const outer = findProgram("pip3", env) ?? findProgram("pip", env);
  if (outer) return [outer, `--python=${venv.python}`];
  const root = join(scratch, "pip");
  await runInstaller(
    "there is no uv or pip, and ensurepip",
    [venv.python, "-I", "-m", "ensurepip", `--root=${root}`],
    job,
  );
  return [venv.python, "-I", join(root, venv.site, "pip")];
}
