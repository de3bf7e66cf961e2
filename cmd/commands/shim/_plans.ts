import type { Env } from "../../../lib/platform/env.ts";
import { analyze } from "../../../lib/shell/analyze.ts";
import { contentsOf } from "../../../lib/supplychain/installs/contents.ts";
import { mayFetch } from "../../../lib/supplychain/installs/fetching.ts";
import type { InstallPlan } from "../../../lib/supplychain/installs/plan.ts";
import { plansOf } from "../../../lib/supplychain/installs/plan.ts";

/** The installs in a manager's command line that may fetch a package, or use one that can be looked up. */
export function plansWorthVetting(argv: readonly string[], env: Env, cwd: string): InstallPlan[] {
  const { invocations } = analyze(argv, { cwd, env, homeOf: () => env.HOME ?? "" });
  return plansOf(invocations).filter((plan) => mayFetch(plan) || contentsOf(plan).listed.length > 0);
}
