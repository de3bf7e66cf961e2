import { join } from "node:path";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { issueAt, type PostureIssue, type ProblemList } from "./_source.ts";
import type { Profile } from "./profile.ts";

export const GATEWAY_HOOK: Check = defineCheck({
  id: "gateway.hook",
  severity: "moderate",
  title: "A gateway hook needs review",
  summary: "The gateway runs every hook folder's code with its own rights, and asks for no consent.",
  remediation: [
    "Read its handler.py. Remove the folder if it is not yours;",
    "if it is, run hermes doctor --ack gateway.hook --package NAME.",
  ],
});

/** Reports each hook that the gateway would load: a folder with both a manifest and a handler. */
export function examineHooks({ home, name: profile }: Profile, problems: ProblemList): PostureIssue[] {
  const hooks = join(home.profile, "hooks");
  return problems.namesIn(hooks).flatMap((name) => {
    const files = problems.namesIn(join(hooks, name));
    if (!files.includes("HOOK.yaml") || !files.includes("handler.py")) return [];
    return [issueAt(GATEWAY_HOOK, { name, profile, path: join(hooks, name, "handler.py") }, "runs inside the gateway")];
  });
}
