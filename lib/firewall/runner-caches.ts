import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { nameKey } from "../supplychain/ecosystems/table.ts";
import { takeInventory } from "../supplychain/inventory/scan.ts";
import { spelled } from "../supplychain/package.ts";
import type { Vetter } from "../supplychain/vet.ts";
import type { Ledger } from "./ledger.ts";
import type { ManagerUse } from "./managers.ts";

/**
 * Vets the trees in which a runner such as npx has kept the package that it is asked for, since it would run one
 * without a request. A tree with malware is removed, so that it is fetched anew through the firewall.
 */
export async function vetRunnerCaches(
  { name, client, access, place, plan }: ManagerUse,
  vetter: Vetter,
  ledger: Ledger,
): Promise<void> {
  if (!plan?.isRunner || plan.requests.length === 0) return;
  const wanted = new Set(plan.requests.map(nameKey));
  for (const tree of client.runnerTrees?.(access, place) ?? []) {
    const modules = join(tree, "node_modules");
    const isNode = access.ecosystem === "npm";
    if (isNode && !plan.requests.some((request) => existsSync(join(modules, request.name)))) continue;
    const { sources } = takeInventory({ trees: [], venvs: isNode ? [] : [tree], modules: isNode ? [modules] : [] });
    const packages = sources.flatMap(({ entries }) => entries);
    if (!packages.some((each) => wanted.has(nameKey(each)))) continue;
    const { advisoriesAgainst } = await vetter.vet(packages);
    const found = packages.flatMap((each) => advisoriesAgainst(each).map(({ id }) => `${spelled(each)} [${id}]`));
    if (found.length === 0) ledger.noteCached(packages);
    else {
      rmSync(tree, { recursive: true, force: true });
      ledger.warn(
        `an earlier run of ${name} left known malware in ${tree}, and may have run it: ${found.join(", ")}. That folder is now removed`,
      );
    }
  }
}
