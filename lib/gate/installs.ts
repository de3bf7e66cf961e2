import type { CommandFinding } from "../guards/command/guard.ts";
import { contentsOf, type IncomingPackage } from "../supplychain/installs/contents.ts";
import type { InstallPlan } from "../supplychain/installs/plan.ts";
import type { RequestedPackage } from "../supplychain/installs/types.ts";
import type { Vetter } from "../supplychain/vet.ts";
import { packageFindings } from "./package-findings.ts";

/** Finds the version that an unpinned request would get, or leaves it as it is. */
export type Resolve = (request: RequestedPackage, plan: InstallPlan) => Promise<IncomingPackage>;

/** Vets whatever these plans would install or fetch to run. If that is nothing, no source is opened. */
export async function vetPlans(
  plans: readonly InstallPlan[],
  vetter: () => Promise<Vetter>,
  cwd: string,
  resolve?: Resolve,
): Promise<CommandFinding[]> {
  const contents = plans.map((plan) => ({ plan, ...contentsOf(plan) }));
  const named = await Promise.all(
    contents.flatMap(({ plan, requests }) =>
      requests.map((request) => (resolve && request.version === null ? resolve(request, plan) : request)),
    ),
  );
  const incoming = [...named, ...contents.flatMap(({ listed }) => listed)];
  const unread = contents.flatMap(({ problems }) => problems);
  return incoming.length + unread.length === 0 ? [] : packageFindings(incoming, unread, await vetter(), cwd);
}
