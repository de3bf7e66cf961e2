import type { Finding } from "../guards/verdict.ts";
import type { Env } from "../platform/env.ts";
import { isSameId } from "../supplychain/advisories/acks.ts";
import { resolvedVersion } from "../supplychain/installs/resolve.ts";
import { concernsOf } from "../supplychain/mcp/concerns.ts";
import type { ServerLaunch } from "../supplychain/mcp/launch.ts";
import type { Vetter } from "../supplychain/vet.ts";
import { type Resolve, vetPlans } from "./installs.ts";

/**
 * Why an MCP server must not start. There is nobody to ask, so whatever would ask refuses.
 * With `env`, the server's own, the package manager is asked for the versions that are not pinned.
 */
export async function vetServer(
  launch: ServerLaunch,
  vetter: Vetter,
  cwd: string,
  env: Env | undefined,
): Promise<Finding[]> {
  const { name } = launch.server;
  const { acks, warn } = vetter.options;
  const faults = concernsOf(launch).filter(
    ({ check }) => check.level === "error" && !acks.some((ack) => isSameId(ack.id, check.id) && ack.package === name),
  );
  if (faults.length > 0)
    return faults.map(({ check, detail }) => ({
      verdict: "block",
      rule: check.id,
      key: check.title,
      message: `It ${detail}.`,
    }));
  if (launch.isUnparsed)
    return [
      { verdict: "block", rule: "text.malformed", key: "unreadable script", message: "Its script cannot be parsed." },
    ];
  if (launch.plans.some(({ isUnresolved }) => isUnresolved))
    warn(`a variable hides the package or version that ${name} runs, so that could not be checked`);

  const resolve: Resolve = async (request, plan) => {
    const version = env && (await resolvedVersion(request, plan, env));
    if (version === undefined && !request.isDoubtful)
      warn(
        `the version of ${request.name} is unknown, so only the firewall can vet it, as it is fetched. Pin one to have it checked first`,
      );
    return { ...request, version: version ?? null };
  };
  return vetPlans(launch.plans, async () => vetter, cwd, resolve);
}
