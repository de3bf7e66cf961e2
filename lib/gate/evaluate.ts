import type { CommandGuard } from "../guards/command/guard.ts";
import { mayStartScript } from "../guards/command/scripts/starters.ts";
import type { CommandLine } from "../shell/text.ts";
import { mayHavePlan } from "../supplychain/installs/programs.ts";
import type { Vetter } from "../supplychain/vet.ts";
import type { Policy, Ruling } from "./policy.ts";
import type { Scanner } from "./tirith/find.ts";

/** What a command is put before. The slow ones are loaded only for a command that reaches them. */
interface Gates {
  readonly policy: Policy;
  readonly commands: CommandGuard;
  readonly vetter: () => Promise<Vetter>;
  readonly scanner?: (() => Promise<Scanner | undefined>) | undefined;
  /** Whether the sandbox that the command will run in prevents what a rule is about. */
  readonly isPrevented?: ((rule: string) => boolean) | undefined;
}

/** Puts a command before each gate in turn, up to the first that blocks it. `decide` takes what is left to a person. */
export async function evaluate(line: CommandLine, cwd: string, gates: Gates): Promise<Ruling> {
  let ruling = gates.policy.judge(gates.commands, line, cwd);
  for (const gate of [readScripts, vetInstalls, askScanner, creditSandbox]) {
    if (ruling.verdict !== "block") ruling = await gate(ruling, cwd, gates);
  }
  return ruling;
}

/** Adds what is found in the scripts that the command starts. */
async function readScripts(ruling: Ruling, cwd: string, gates: Gates): Promise<Ruling> {
  const { policy } = gates;
  if (!policy.readsScripts || !ruling.inspection.invocations.some(mayStartScript)) return ruling;
  return policy.adding(ruling, await (await import("./scripts.ts")).judgeScripts(ruling.inspection, cwd, gates));
}

/** Adds what is known against the packages that the command would install. */
async function vetInstalls(ruling: Ruling, cwd: string, { policy, vetter }: Gates): Promise<Ruling> {
  const { invocations } = ruling.inspection;
  if (!invocations.some(mayHavePlan)) return ruling;
  const plans = (await import("../supplychain/installs/plan.ts")).plansOf(invocations);
  if (plans.length === 0) return ruling;
  return policy.adding(ruling, await (await import("./installs.ts")).vetPlans(plans, vetter, cwd));
}

/** Adds a scanner's findings, unless the command is approved anyway. */
async function askScanner(ruling: Ruling, cwd: string, { policy, scanner }: Gates): Promise<Ruling> {
  const scan = policy.approves(ruling.inspection) ? undefined : await scanner?.();
  return scan ? policy.adding(ruling, await scan(ruling.inspection.text, cwd)) : ruling;
}

/** Drops the questions about what a sandbox prevents anyway. */
function creditSandbox(ruling: Ruling, _: string, { isPrevented }: Gates): Ruling {
  if (ruling.verdict !== "ask" || !isPrevented) return ruling;
  const findings = ruling.findings.filter(({ rule }) => !isPrevented(rule));
  return findings.length > 0 ? { ...ruling, findings } : { ...ruling, findings, verdict: "allow", by: "sandbox" };
}
