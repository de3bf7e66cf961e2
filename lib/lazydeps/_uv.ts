import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { check, parseToml } from "../platform/data.ts";
import { type Addition, type Installer, type Job, notByName, requirementsFile, wheelFlags } from "./_installer.ts";
import { type RunOutput, runInstaller } from "./_run.ts";
import { uvSettings } from "./_uv-settings.ts";
import { pythonName } from "./venv.ts";

const LockedFile = v.object({ hashes: v.object({ sha256: v.optional(v.pipe(v.string(), v.regex(/^[\da-f]{64}$/))) }) });
const Pylock = v.object({
  packages: v.array(
    v.object({ name: v.string(), wheels: v.optional(v.array(LockedFile), []), sdist: v.optional(LockedFile) }),
  ),
});

/** The digests of each package, by canonical name. */
type Hashes = ReadonlyMap<string, readonly string[]>;

export function uvInstaller(uv: string, job: Job): Installer {
  const { feature, venv, isOffline } = job;
  const { variables, flags } = uvSettings(job);
  const common = [
    `--python=${venv.python}`,
    "--no-python-downloads",
    ...wheelFlags(feature),
    ...flags,
    ...(isOffline ? ["--offline"] : []),
  ];
  const run = (command: string, ...args: string[]): Promise<RunOutput> =>
    runInstaller("uv", [uv, "pip", command, ...common, ...args], job, variables);
  const compile = async (additions: readonly Addition[], format: string): Promise<string> =>
    (await run("compile", "--no-deps", "--no-header", format, requirementsFile(additions, job))).stdout;

  async function plan(specs: readonly string[], afresh: boolean): Promise<Addition[]> {
    // Spelled out, since a uv.toml can set the opposite of each.
    const scope = afresh ? ["--reinstall", "--no-deps"] : ["--no-reinstall", "--deps"];
    // Even a dry run leaves this behind.
    const lock = join(venv.root, ".lock");
    const hadLock = existsSync(lock);
    try {
      return additionsIn((await run("install", "--dry-run", "--no-upgrade", ...scope, ...specs)).stderr);
    } finally {
      if (!hadLock) rmSync(lock, { force: true });
    }
  }

  return {
    async resolve(specs, afresh = false) {
      const planned = await plan(specs, afresh);
      if (planned.length === 0) return [];
      const listed = hashesInRequirements(await compile(planned, "--generate-hashes"));
      // A folder of wheels or a plain index lists none. For a lock file, a recent uv works them out, as pip does.
      const unlisted = planned.filter(({ name }) => !listed.get(pythonName(name))?.length);
      const computed = unlisted.length > 0 ? hashesInLock(await compile(unlisted, "--format=pylock.toml")) : [];
      const hashes = new Map([...listed, ...computed]);
      return planned.map((addition) => ({ ...addition, hashes: hashes.get(pythonName(addition.name)) ?? [] }));
    },
    // Copies, since a link would let a change to the cache reach the venv.
    stage: (additions, prefix) =>
      run(
        "install",
        `--prefix=${prefix}`,
        "--no-deps",
        "--require-hashes",
        "--no-compile-bytecode",
        "--link-mode=copy",
        "-r",
        requirementsFile(additions, job),
      ),
  };
}

function additionsIn(dryRun: string): Addition[] {
  return [...dryRun.matchAll(/^ [+~] (.*)$/gm)].map(([, line = ""]) => {
    const [, name, version] = /^([\w.-]+)==(\S+)$/.exec(line) ?? [];
    if (name === undefined || version === undefined) throw notByName(line);
    return { name, version, hashes: [] };
  });
}

function hashesInRequirements(text: string): Hashes {
  const entries = [...text.replaceAll(/\\\r?\n/g, "").matchAll(/^([\w.-]+)==.*/gm)];
  return new Map(
    entries.map(([entry, name = ""]) => [pythonName(name), entry.match(/(?<=--hash=sha256:)[\da-f]{64}/g) ?? []]),
  );
}

function hashesInLock(text: string): Hashes {
  return new Map(
    check(Pylock, parseToml(text)).packages.map(({ name, wheels, sdist }) => [
      pythonName(name),
      [...wheels, sdist].flatMap((file) => file?.hashes.sha256 ?? []),
    ]),
  );
}
