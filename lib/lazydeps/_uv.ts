import { join } from "node:path";
import { type Env, MIB, readTextIfPresent } from "../platform/mod.ts";
import {
  type Addition,
  type Installer,
  type Job,
  notByName,
  requirementsFile,
  runInstaller,
  wheelFlags,
} from "./_installer.ts";
import { pythonName } from "./venv.ts";

export function uvInstaller(uv: string, job: Job): Installer {
  const { feature, venv, isOffline } = job;
  const env = { ...job.env, ...pipIndexFor(job) };
  const common = [
    `--python=${venv.python}`,
    "--no-python-downloads",
    ...wheelFlags(feature),
    ...(isOffline ? ["--offline"] : []),
  ];
  const run = (command: string, ...args: string[]): ReturnType<typeof runInstaller> =>
    runInstaller("uv", [uv, "pip", command, ...common, ...args], { env, venv });
  return {
    async resolve(specs, afresh) {
      const { stderr } = await run("install", "--dry-run", ...(afresh ? ["--reinstall", "--no-deps"] : []), ...specs);
      const planned = [...stderr.matchAll(/^ [+~] (.*)$/gm)].map(([, line = ""]): Addition => {
        const [, name, version] = /^([\w.-]+)==(\S+)$/.exec(line) ?? [];
        if (name === undefined || version === undefined) throw notByName(line);
        return { name, version, hashes: [] };
      });
      if (planned.length === 0) return [];
      const { stdout } = await run(
        "compile",
        "--no-deps",
        "--generate-hashes",
        "--no-header",
        "--no-annotate",
        requirementsFile(planned, job),
      );
      const entries = stdout.replaceAll("\\\n", "").split("\n");
      return planned.map((addition) => {
        const entry = entries.find((line) => pythonName(line.split("==")[0] ?? "") === pythonName(addition.name)) ?? "";
        return { ...addition, hashes: entry.match(/(?<=--hash=sha256:)[\da-f]{64}/g) ?? [] };
      });
    },
    // Copies, since a link would let a change to the cache reach the venv.
    stage: (additions, prefix) =>
      run(
        "install",
        `--prefix=${prefix}`,
        "--no-deps",
        "--require-hashes",
        "--link-mode=copy",
        "-r",
        requirementsFile(additions, job),
      ),
  };
}

/** uv does not read pip's settings. Whoever has pointed only pip at a mirror does not want PyPI. */
function pipIndexFor({ env, userHome, venv }: Job): Env {
  const config = env.XDG_CONFIG_HOME || join(userHome, ".config");
  const textOf = (path: string | undefined): string =>
    (path && path !== "/dev/null" && readTextIfPresent(path, MIB)) || "";
  const hasOwn =
    Object.keys(env).some((name) => /^UV_(?:DEFAULT_INDEX|INDEX|INDEX_URL|NO_INDEX)$/.test(name) && env[name]) ||
    [env.UV_CONFIG_FILE, join(config, "uv", "uv.toml"), "/etc/uv/uv.toml"].some((path) =>
      /^[^#\n]*index/m.test(textOf(path)),
    );
  if (hasOwn) return {};
  const files = [
    env.PIP_CONFIG_FILE,
    join(venv.root, "pip.conf"),
    join(config, "pip", "pip.conf"),
    join(userHome, ".pip", "pip.conf"),
    "/etc/pip.conf",
  ];
  const texts = (env.PIP_CONFIG_FILE === "/dev/null" ? [] : files).map(textOf);
  const url = env.PIP_INDEX_URL || texts.map((text) => /^index[-_]url\s*[=:]\s*(\S+)/m.exec(text)?.[1]).find(Boolean);
  return url ? { UV_INDEX_URL: url } : {};
}
