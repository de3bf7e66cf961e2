import type { CommandFinding, CommandGuard, Inspection } from "../guards/command/guard.ts";
import { type ReadScript, ScriptReader } from "../guards/command/scripts/read.ts";
import type { Invocation } from "../shell/types.ts";
import { mayHavePlan } from "../supplychain/installs/programs.ts";
import type { Vetter } from "../supplychain/vet.ts";
import type { Policy } from "./policy.ts";

interface ScriptGates {
  readonly policy: Policy;
  readonly commands: CommandGuard;
  readonly vetter: () => Promise<Vetter>;
}

/** What the rules, the user's own rules and the advisories say of the scripts that a command starts. */
export async function judgeScripts(inspection: Inspection, cwd: string, gates: ScriptGates): Promise<CommandFinding[]> {
  const scripts = new ScriptReader(gates.commands, inspection, cwd).read();
  const found = scripts.flatMap((script) => [...script.findings, ...listedIn(script, gates.policy)]);
  return [...found, ...(await malwareIn(scripts, cwd, gates))];
}

function placed(finding: CommandFinding, script: ReadScript, call: Invocation): CommandFinding {
  return {
    ...finding,
    message: `${script.placeOf(call)}: ${finding.message}`,
    script: script.id,
    coveredBy: [script.id],
    isHarmless: script.isRoutine,
  };
}

/** The matches of `approvals.deny` and `approvals.ask`. */
function listedIn(script: ReadScript, policy: Policy): CommandFinding[] {
  if (policy.listed(script.invocations).length === 0) return [];
  return once(script.invocations.flatMap((call) => policy.listed([call]).map((each) => placed(each, script, call))));
}

/** The known malware that scripts would install. An install that cannot be checked passes, as a script that cannot be read does. */
async function malwareIn(
  scripts: readonly ReadScript[],
  cwd: string,
  { vetter }: ScriptGates,
): Promise<CommandFinding[]> {
  const installing = scripts.filter(({ invocations }) => invocations.some(mayHavePlan));
  if (installing.length === 0) return [];
  const { plansOf } = await import("../supplychain/installs/plan.ts");
  const installs = installing.flatMap((script) => {
    const typed = new Set(script.earlier);
    const plans = plansOf([...script.earlier, ...script.invocations]).filter(({ call }) => !typed.has(call));
    return plans.map((plan) => ({ script, plan }));
  });
  // A loop or a variable of several values repeats a call.
  const distinct = [
    ...new Map(
      installs.map((each) => [[each.plan.call.cwd, each.plan.manager, ...each.plan.call.args].join("\0"), each]),
    ).values(),
  ];
  if (distinct.length === 0) return [];
  const { vetPlans } = await import("./installs.ts");
  const vet = async (some: typeof installs): Promise<CommandFinding[]> =>
    (
      await vetPlans(
        some.map(({ plan }) => plan),
        vetter,
        cwd,
      )
    ).filter(({ malware }) => malware);
  // All are vetted at once, and one by one only to tell where the malware is.
  if ((await vet(distinct)).length === 0) return [];
  const found: CommandFinding[] = [];
  for (const each of distinct)
    found.push(...(await vet([each])).map((finding) => placed(finding, each.script, each.plan.call)));
  return once(found);
}

function once(findings: readonly CommandFinding[]): CommandFinding[] {
  return [...new Map(findings.map((finding) => [finding.message, finding])).values()];
}
