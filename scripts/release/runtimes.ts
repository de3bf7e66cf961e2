import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../lib/platform/atomic.ts";
import { Failure } from "../../lib/platform/errors.ts";
import { lockedPackage } from "./materials.ts";
import type { Target } from "./targets.ts";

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
