// Trying the hook in a scratch repository, so that the user's index and other hooks are left alone.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Env } from "../../platform/env.ts";
import { Git } from "../../platform/git.ts";
import type { HookSite, Trial } from "../target.ts";

/** Requirements to try the hook with. They are only names in a file: nothing is installed. */
const SAMPLES = [
  { requirement: "mistralai==2.4.5", mustPass: true },
  { requirement: "mistralai==2.4.6", mustPass: false },
] as const;
const NO_HOOKS: readonly string[] = ["-c", "core.hooksPath=/dev/null"];

/** Runs work in a new repository, which is deleted afterwards. */
export function inScratchRepository<T>(env: Env, work: (scratch: string) => T): T {
  const scratch = mkdtempSync(join(tmpdir(), "hermes-hook-test-"));
  try {
    new Git(scratch, env).line(...NO_HOOKS, "init", "--quiet", "--template=");
    return work(scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Stages each sample in the scratch repository, and runs a command that has to pass or refuse it. */
export function trialsIn(scratch: string, argv: string[], env: Env): Trial[] {
  return SAMPLES.map(({ requirement, mustPass }) => {
    writeFileSync(join(scratch, "requirements.txt"), `${requirement}\n`);
    new Git(scratch, env).line(...NO_HOOKS, "-c", "core.safecrlf=false", "add", "--force", "requirements.txt");
    // The user may have acknowledged this incident, so the refusal is tried without their settings.
    const own = mustPass ? env : { ...env, HERMES_HOME: join(scratch, "home") };
    const { exitCode, stdout, stderr } = Bun.spawnSync(argv, { cwd: scratch, env: own, timeout: 30_000 });
    const said = `${stdout}${stderr}`;
    return {
      input: `a commit that adds ${requirement}`,
      answer: `exit ${exitCode}: ${said.trim().split("\n").at(-1)}`,
      isRight: mustPass ? exitCode === 0 : exitCode === 1 && said.includes("mistralai@2.4.6"),
    };
  });
}

/** Tries the lines of a repository's own hook. */
export function trialsOf(snippet: string, site: HookSite): Trial[] {
  const env = Object.fromEntries(Object.entries(site.env).filter(([name]) => !name.startsWith("GIT_")));
  return inScratchRepository(env, (scratch) => trialsIn(scratch, ["/bin/sh", "-c", snippet], env));
}
