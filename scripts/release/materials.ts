// What a binary is made of: the npm packages that the compiler put into it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { writeAtomically } from "../../lib/platform/atomic.ts";
import { check, parseJson } from "../../lib/platform/data.ts";
import { Failure } from "../../lib/platform/errors.ts";
import { lazy } from "../../lib/platform/lazy.ts";
import { dependencies } from "../../package.json";
import { PROJECT_ROOT } from "./compile.ts";
import type { Target } from "./targets.ts";

export interface Locked {
  readonly name: string;
  readonly version: string;
  /** The SPDX expression that the package declares. */
  readonly licence: string;
  /** The digest of its tarball, in hex. */
  readonly sha512: string;
}

export interface Library extends Locked {
  /** Its licence and notice files. */
  readonly texts: readonly string[];
}

const LockfileSchema = v.object({ packages: v.record(v.string(), v.unknown()) });
const EntrySchema = v.object({
  version: v.string(),
  license: v.string(),
  integrity: v.pipe(v.string(), v.startsWith("sha512-")),
});

const lockfile = lazy(() =>
  check(LockfileSchema, parseJson(readFileSync(join(PROJECT_ROOT, "package-lock.json"), "utf8"))),
);

export function lockedPackage(name: string): Locked {
  const { version, license, integrity } = check(EntrySchema, lockfile().packages[`node_modules/${name}`]);
  const sha512 = Buffer.from(integrity.slice("sha512-".length), "base64").toString("hex");
  return { name, version, licence: license, sha512 };
}

/** The packages that these source files belong to, in order of name. */
export function librariesOf(files: readonly string[]): Library[] {
  // From the first node_modules to the last, so that a nested copy does not pass for the pinned one.
  const inPackage = /(?<=^\/node_modules\/)(?:.*\/node_modules\/)?(?:@[^/]+\/)?[^/]+/;
  const names = files.flatMap((file) => inPackage.exec(file.slice(PROJECT_ROOT.length).replaceAll("\\", "/")) ?? []);
  return [...new Set(names)].sort().map((name) => {
    // npm reads no lockfile when it installs hermes, so only package.json can pin what it compiles there.
    if (!Object.hasOwn(dependencies, name)) throw new Failure(`${name} is in the binary; pin it under dependencies`);
    const folder = join(PROJECT_ROOT, "node_modules", name);
    const legal = readdirSync(folder).filter((file) => /^(?:licen[cs]e|copying|notice)/i.test(file));
    return { ...lockedPackage(name), texts: legal.sort().map((file) => readFileSync(join(folder, file), "utf8")) };
  });
}

/** Puts Bun for `target` into the empty `folder`. npm fetches it, so the user's registry and proxy apply. */
export async function fetchRuntime({ runtime, executable }: Target, folder: string): Promise<string> {
  const { version, sha512 } = lockedPackage(runtime);
  const spec = `${runtime}@${version}`;
  const npm = Bun.spawnSync(["npm", "pack", "--loglevel=error", "--ignore-scripts", spec], { cwd: folder });
  const [tarball] = readdirSync(folder);
  if (!npm.success || !tarball) throw new Failure(`npm could not fetch ${spec}:\n${npm.stderr}`);

  const bytes = readFileSync(join(folder, tarball));
  if (Bun.SHA512.hash(bytes, "hex") !== sha512)
    throw new Failure(`${spec} differs from its digest in package-lock.json`);
  const name = executable.replace("hermes", "bun");
  const bun = (await new Bun.Archive(bytes).files()).get(`package/bin/${name}`);
  if (!bun) throw new Failure(`${spec} holds no ${name}`);
  writeAtomically(join(folder, name), await bun.bytes(), 0o755);
  return join(folder, name);
}
