// Builds a package that has no wheel. Left to themselves, uv and pip would fetch its build tools unvetted and run them
// just to plan. So they only fetch the source, and hermes calls the build backend (PEP 517) in a throwaway venv.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, parse, relative } from "node:path";
import * as v from "valibot";
import { check, parseJson, parseToml } from "../platform/data.ts";
import { MIB, namesIn, readText, readTextIfPresent, textFrom } from "../platform/read.ts";
import { openZip } from "../platform/zip.ts";
import { parseRequirement } from "../supplychain/ecosystems/pypi/requirement.ts";
import { type Addition, type Installer, type Job, notByName, requireHashes, runInstaller } from "./_installer.ts";
import type { Vet } from "./_vet.ts";
import { InstallFailure } from "./errors.ts";
import { type Pin, versionOf } from "./features.ts";
import type { Venv } from "./venv.ts";

/** A pinned package that is built here, as its source declares it or as it was built. */
export interface Built {
  readonly addition: Addition;
  /** What it needs at run time. */
  readonly requires: readonly string[];
}

/** A source that is unpacked, and whose build tools are vetted. None of its code has run. */
export interface Source extends Built {
  readonly build: () => Promise<Built>;
}

interface Workshop {
  readonly job: Job;
  readonly installerFor: (job: Job) => Installer;
  readonly vet: Vet;
}

const BuildSystem = v.object({
  requires: v.array(v.string()),
  "build-backend": v.optional(v.string(), "setuptools.build_meta:__legacy__"),
  "backend-path": v.optional(v.array(v.string()), []),
});
const Pyproject = v.object({ "build-system": v.optional(BuildSystem, { requires: ["setuptools>=40.8.0"] }) });

/** Python that runs as the interpreter starts. An installer starts a build in the source's folder: keep that, and stop. */
const keepSource = (installerFolder: string, copy: string): string => `
import os, shutil
if os.getcwd() != ${JSON.stringify(installerFolder)}:
    try:
        copy = ${JSON.stringify(copy)}
        os.rename(shutil.copytree(".", copy + ".part", symlinks=True), copy)
    finally:
        os._exit(1)`;

const CALL_BACKEND = `
import functools, importlib, json, os, sys
source, backend, hook, answer, wheels, *paths = sys.argv[1:]
os.chdir(source)
sys.path[:0] = map(os.path.abspath, paths)
module, _, inner = backend.partition(":")
backend = functools.reduce(getattr, filter(None, inner.split(".")), importlib.import_module(module))
result = backend.build_wheel(wheels) if hook == "build_wheel" else getattr(backend, hook, list)()
with open(answer, "w") as file:
    json.dump(result, file)`;

/** Fetches a vetted pin's source, and vets the build tools that it declares. */
export async function fetchSource(pin: Pin, { job, installerFor, vet }: Workshop): Promise<Source> {
  const folder = join(job.scratch, `build-${pin.name}`);
  const [source, wheels, answer] = [join(folder, "source"), join(folder, "wheels"), join(folder, "answer.json")];
  mkdirSync(wheels, { recursive: true });
  const buildVenv = venvLike(job.venv, join(folder, "venv"));
  const emptyVenv = (): Promise<unknown> =>
    runInstaller(
      "venv",
      [job.venv.python, "-I", "-B", "-m", "venv", "--clear", "--without-pip", buildVenv.root],
      job,
      {},
    );

  await emptyVenv();
  const stopper = keepSource(parse(job.venv.root).root, source);
  writeFileSync(join(buildVenv.site, "stop.pth"), `import sys; exec(${JSON.stringify(stopper)}, {})\n`);
  const fetcher = installerFor({ ...job, buildVenv, sourceOf: pin.name });
  try {
    await fetcher.stage(await fetcher.resolve([pin.spec], true), join(folder, "unused"));
  } catch (error) {
    if (!existsSync(source)) throw error;
  }
  if (!existsSync(source))
    throw new InstallFailure("installer", `the installer did not fetch the source of ${pin.name}`);

  const pyproject = readTextIfPresent(join(source, "pyproject.toml"), MIB) ?? "";
  const system = check(Pyproject, parseToml(pyproject), `the pyproject.toml of ${pin.name}`)["build-system"];
  const installer = installerFor({ ...job, buildVenv });
  const vettedTools = async (specs: readonly string[]): Promise<Addition[]> => {
    await emptyVenv();
    const tools = specs.length > 0 ? await installer.resolve(specs.map(byName)) : [];
    await vet(tools);
    return requireHashes(tools);
  };
  const equip = async (tools: readonly Addition[]): Promise<unknown> =>
    tools.length > 0 && installer.stage(tools, buildVenv.root);
  const call = async (hook: string): Promise<unknown> => {
    const args = [source, system["build-backend"], hook, answer, wheels, ...system["backend-path"]];
    const PATH = [dirname(buildVenv.python), job.env.PATH].filter(Boolean).join(delimiter);
    // An old setuptools would fetch what it misses by itself.
    const settings = { PATH, PIP_NO_INDEX: "1", UV_OFFLINE: "1" };
    await runInstaller(
      `the build of ${pin.name}`,
      [buildVenv.python, "-I", "-c", CALL_BACKEND, ...args],
      job,
      settings,
    );
    return parseJson(readText(answer, MIB));
  };

  const declared = await vettedTools(system.requires);
  const addition = { name: pin.name, version: versionOf(pin) ?? "", hashes: [] };
  return {
    addition,
    requires: requiresIn(readTextIfPresent(join(source, "PKG-INFO"), 16 * MIB) ?? ""),
    async build() {
      await equip(declared);
      const more = check(v.array(v.string()), await call("get_requires_for_build_wheel"), `the build of ${pin.name}`);
      if (more.length > 0) await equip(await vettedTools([...system.requires, ...more]));
      await call("build_wheel");
      return builtIn(wheels, addition);
    },
  };
}

function venvLike({ root, python, site }: Venv, folder: string): Venv {
  return { root: folder, python: join(folder, relative(root, python)), site: join(folder, relative(root, site)) };
}

function builtIn(folder: string, addition: Addition): Built {
  const name = namesIn(folder).find((each) => /^[\w.!+-]+\.whl$/.test(each));
  if (!name) throw new InstallFailure("installer", `the build of ${addition.name} made no wheel`);
  const wheel = join(folder, name);
  const bytes = readFileSync(wheel);
  const metadata = [...openZip(bytes).entries].find((entry) => /^[^/]+\.dist-info\/METADATA$/.test(entry.name));
  return {
    addition: { ...addition, wheel, hashes: [Bun.SHA256.hash(bytes, "hex")] },
    requires: requiresIn(metadata ? textFrom(metadata.read()) : ""),
  };
}

/** The requirements in a package's metadata, without those of its extras. */
function requiresIn(metadata: string): string[] {
  const [headers = ""] = metadata.split(/\r?\n\r?\n/, 1);
  const specs = [...headers.matchAll(/^Requires-Dist:(.*)/gim)].map(([, spec = ""]) => spec);
  return specs.filter((spec) => !/;.*\bextra\b/.test(spec)).map(byName);
}

/** Throws unless a requirement names a package on an index. It goes on a command line, where it could be anything. */
function byName(text: string): string {
  const spec = text.trim();
  if (!/^[A-Za-z\d][^@/\\:\r\n]*$/.test(spec) || parseRequirement(spec)?.origin !== "registry") throw notByName(spec);
  return spec;
}
