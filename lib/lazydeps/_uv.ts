import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { check, parseToml } from "../platform/data.ts";
import type { Env } from "../platform/env.ts";
import { foldedName } from "../supplychain/ecosystems/definition.ts";
import { meansYes, UV_SETTINGS } from "../supplychain/ecosystems/pypi/settings.ts";
import {
  type Addition,
  type Installer,
  type Job,
  notByName,
  type RunOutput,
  requirementsFile,
  runInstaller,
  wheelFlags,
} from "./_installer.ts";
import { layersFor, pipSettings } from "./_pip-settings.ts";

const LockedFile = v.object({ hashes: v.object({ sha256: v.optional(v.pipe(v.string(), v.regex(/^[\da-f]{64}$/))) }) });
const Pylock = v.object({
  packages: v.array(
    v.object({ name: v.string(), wheels: v.optional(v.array(LockedFile), []), sdist: v.optional(LockedFile) }),
  ),
});

/** The digests of each package, by canonical name. */
type Hashes = ReadonlyMap<string, readonly string[]>;

export function uvInstaller(uv: string, job: Job): Installer {
  const venv = job.buildVenv ?? job.venv;
  const { variables, flags } = uvSettings(job);
  const common = [
    `--python=${venv.python}`,
    "--no-python-downloads",
    ...wheelFlags(job),
    ...flags,
    ...(job.isOffline ? ["--offline"] : []),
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
      const unlisted = planned.filter(({ name }) => !listed.get(foldedName(name))?.length);
      const computed = unlisted.length > 0 ? hashesInLock(await compile(unlisted, "--format=pylock.toml")) : [];
      const hashes = new Map([...listed, ...computed]);
      return planned.map((addition) => ({ ...addition, hashes: hashes.get(foldedName(addition.name)) ?? [] }));
    },
    // Copies, since a link would let a change to the cache reach the venv.
    stage: (additions, folder, layout = "prefix") =>
      run(
        "install",
        `--${layout}=${folder}`,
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
    entries.map(([entry, name = ""]) => [foldedName(name), entry.match(/(?<=--hash=sha256:)[\da-f]{64}/g) ?? []]),
  );
}

function hashesInLock(text: string): Hashes {
  return new Map(
    check(Pylock, parseToml(text)).packages.map(({ name, wheels, sdist }) => [
      foldedName(name),
      [...wheels, sdist].flatMap((file) => file?.hashes.sha256 ?? []),
    ]),
  );
}

const INDEX_KEYS = { "index-url": v.optional(v.string()), "no-index": v.optional(v.boolean()) };
const UvToml = v.looseObject({
  ...INDEX_KEYS,
  index: v.optional(v.array(v.looseObject({ default: v.optional(v.boolean()) }))),
  pip: v.optional(v.looseObject(INDEX_KEYS)),
});
type UvToml = v.InferOutput<typeof UvToml>;

/** Keys under [pip] that send the install or the plan elsewhere, and that no option can take back. */
const REDIRECTING: readonly string[] = ["target", "prefix", "output-file", "no-emit-package"];

interface UvSettings {
  /** An address goes here, since it may hold a password and anyone can read a command line. */
  readonly variables: Env;
  readonly flags: readonly string[];
}

/** What uv has to be told so that it uses the operator's index, and installs nowhere else. */
function uvSettings(job: Job): UvSettings {
  const { env } = job;
  const files = layersFor(UV_SETTINGS, job).flatMap(({ path, values }) => (path ? [check(UvToml, values, path)] : []));
  // uv does not read pip's settings. Whoever has pointed only pip at a mirror or a folder does not want PyPI.
  const pip = env.UV_DEFAULT_INDEX || env.UV_INDEX_URL || files.some(replacesPypi) ? {} : pipSettings(job);
  const addsIndex = env.UV_INDEX || files.some(({ index }) => index?.length);
  const variables = {
    UV_INDEX_URL: env.UV_INDEX_URL || pip.PIP_INDEX_URL,
    UV_EXTRA_INDEX_URL: env.UV_EXTRA_INDEX_URL || (addsIndex ? undefined : pip.PIP_EXTRA_INDEX_URL),
    UV_FIND_LINKS: env.UV_FIND_LINKS || pip.PIP_FIND_LINKS?.trim().replace(/\s+/g, ","),
    UV_INSECURE_HOST: env.UV_INSECURE_HOST || pip.PIP_TRUSTED_HOST,
    SSL_CERT_FILE: env.SSL_CERT_FILE || pip.PIP_CERT,
    UV_CONFIG_FILE: files.some(redirects) ? copyWithoutRedirects(files, job) : env.UV_CONFIG_FILE,
  };
  return { variables, flags: meansYes(pip.PIP_NO_INDEX) && !addsIndex ? ["--no-index"] : [] };
}

/** An index that is only added leaves PyPI as the fallback. */
function replacesPypi(file: UvToml): boolean {
  const isNamed = [file, file.pip].some((table) => table?.["index-url"] || table?.["no-index"]);
  return isNamed || (file.index ?? []).some((index) => index.default);
}

function redirects({ pip = {} }: UvToml): boolean {
  return REDIRECTING.some((key) => key in pip);
}

function copyWithoutRedirects(files: readonly UvToml[], { scratch }: Job): string {
  const pip = files.flatMap((file) => Object.entries(file.pip ?? {})).filter(([key]) => !REDIRECTING.includes(key));
  const merged = { ...Object.fromEntries(files.flatMap((file) => Object.entries(file))), pip: Object.fromEntries(pip) };
  const path = join(scratch, "uv.toml");
  writeFileSync(path, Bun.TOML.stringify(merged) ?? "", { mode: 0o600 });
  return path;
}
