import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Git } from "../../platform/git.ts";
import type { HookSite, Trial } from "../target.ts";

/** Requirements to try the hook with. They are only names in a file: nothing is installed. */
const SAMPLES = [
  { requirement: "mistralai==2.4.5", mustPass: true },
  { requirement: "mistralai==2.4.6", mustPass: false },
] as const;

/** Runs the hook's own lines in a scratch repository, so that the user's index and other hooks are left alone. */
export function trialsOf(snippet: string, site: HookSite): Trial[] {
  const scratch = mkdtempSync(join(tmpdir(), "hermes-hook-test-"));
  const env = Object.fromEntries(Object.entries(site.env).filter(([name]) => !name.startsWith("GIT_")));
  try {
    const git = new Git(scratch, env);
    git.line("init", "--quiet", "--template=");
    return SAMPLES.map(({ requirement, mustPass }) => {
      writeFileSync(join(scratch, "requirements.txt"), `${requirement}\n`);
      git.line("add", "--force", "requirements.txt");
      // The user may have acknowledged this incident, so the refusal is tried without their settings.
      const own = mustPass ? env : { ...env, HERMES_HOME: join(scratch, "home") };
      const { exitCode, stdout, stderr } = Bun.spawnSync(["/bin/sh", "-c", snippet], {
        cwd: scratch,
        env: own,
        timeout: 30_000,
      });
      const said = `${stdout}${stderr}`.trim().split("\n").at(-1);
      return {
        input: `a commit that adds ${requirement}`,
        answer: `exit ${exitCode}: ${said}`,
        isRight: mustPass ? exitCode === 0 : exitCode === 1 && stdout.includes("mistralai@2.4.6"),
      };
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
