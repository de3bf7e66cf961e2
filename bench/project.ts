import { dirname } from "node:path";
import type { Bench } from "./harness.ts";
import { packageJson, packageLock } from "./lockfiles.ts";

export const PACKAGES = 1316;

/** Writes the settings that the timed commands run with: rules of the user's own, whose matchers have to be loaded. */
export function writeSettings(bench: Bench, home = "home/.hermes"): string {
  const settings = "approvals:\n  mode: smart\n  deny: ['npm publish*', 'git push --force*']\n";
  return dirname(bench.write(`${home}/config.yaml`, settings));
}

/** Writes a committed npm project with a large lockfile, and returns its folder. */
export function writeProject(bench: Bench, name: string, lockfile: string = packageLock(PACKAGES)): string {
  bench.write(`${name}/src/index.ts`, "export {};\n");
  bench.write(`${name}/package.json`, packageJson(PACKAGES));
  return commitAll(bench, dirname(bench.write(`${name}/package-lock.json`, lockfile)));
}

/** Makes a folder a repository with one commit, and returns it. */
export function commitAll(bench: Bench, cwd: string): string {
  for (const args of ["init -q", "add .", "-c user.name=b -c user.email=b@example.com commit -qm first"])
    Bun.spawnSync(["git", ...args.split(" ")], { cwd, env: { PATH: process.env.PATH, HOME: bench.folder } });
  return cwd;
}
