import type { ProjectPolicy } from "../config/project.ts";
import type { Settings } from "../config/schema.ts";
import type { CommandFinding, CommandGuard, Inspection } from "../guards/command/guard.ts";
import { type Verdict, verdictOf } from "../guards/verdict.ts";
import type { CommandLine } from "../shell/text.ts";
import type { Invocation } from "../shell/types.ts";
import { Allowlist, isCompound } from "./allowlist.ts";
import { type PatternList, patternList } from "./patterns.ts";

/** What can be said of a command without a model or a person. */
export interface Ruling extends Verdict {
  /** The findings that no setting has lifted. */
  readonly findings: readonly CommandFinding[];
  /** The gate that had the last word. */
  readonly by: "floor" | "deny-rule" | "yolo" | "allowlist" | "analysis" | "sandbox" | "rules";
  readonly inspection: Inspection;
}

/** The settings that speak about commands, applied in their order. */
export class Policy {
  /** Whether approval is switched off. The floor and the deny rules still hold. */
  readonly isOff: boolean;
  readonly isSmart: boolean;
  /** Whether the scripts that a command starts are judged too. Manual mode judges the words alone. */
  readonly readsScripts: boolean;
  readonly #allowlist: Allowlist;
  readonly #denied: PatternList;
  readonly #alwaysAsk: PatternList;

  /** Joins the user's settings and a project's, which can add deny and ask rules but loosen nothing. */
  constructor(settings: Settings, project: ProjectPolicy | undefined, isYolo: boolean) {
    this.isOff = isYolo || settings["approvals.mode"] === "off";
    this.isSmart = settings["approvals.mode"] === "smart";
    this.readsScripts = settings["approvals.mode"] !== "manual";
    this.#allowlist = new Allowlist(settings.command_allowlist);
    this.#denied = patternList([...settings["approvals.deny"], ...(project?.deny ?? [])]);
    this.#alwaysAsk = patternList([...settings["approvals.ask"], ...(project?.ask ?? [])]);
  }

  judge(guard: CommandGuard, line: CommandLine, cwd: string): Ruling {
    return this.#rule(guard.inspect(line, cwd));
  }

  /** The ruling again, with more findings beside the rules'. */
  adding(ruling: Ruling, found: readonly CommandFinding[]): Ruling {
    const { inspection } = ruling;
    return found.length > 0 ? this.#rule({ ...inspection, findings: [...inspection.findings, ...found] }) : ruling;
  }

  /** Whether yolo or the allowlist approves the whole command, whatever else is found. */
  approves(inspection: Inspection): boolean {
    return this.isOff || this.#allowlist.coversCommand(inspection);
  }

  /** What the deny and ask rules say of some commands in a script. */
  listed(invocations: readonly Invocation[]): CommandFinding[] {
    const inspection = { text: "", invocations, findings: [] };
    return [...this.#denied(inspection).map(deniedFinding), ...this.#alwaysAsk(inspection).map(askFinding)];
  }

  #rule(inspection: Inspection): Ruling {
    const ruling = (by: Ruling["by"], findings: readonly CommandFinding[] = []): Ruling => ({
      verdict: verdictOf(findings).verdict,
      findings,
      by,
      inspection,
    });

    const floor = inspection.findings.filter(({ tier }) => tier === "floor");
    if (floor.length > 0) return ruling(floor[0]?.rule === "policy.deny" ? "deny-rule" : "floor", floor);
    const denied = this.#denied(inspection);
    if (denied.length > 0) return ruling("deny-rule", denied.map(deniedFinding));
    if (this.isOff) return ruling("yolo");
    const isCovered = this.#allowlist.coversCommand(inspection);
    // "Always" may have stored a list of commands for the sake of one of them, when a script in it held something else.
    const scripted = inspection.findings.filter(({ script }) => script !== undefined);
    if (isCovered && (scripted.length === 0 || !isCompound(inspection))) return ruling("allowlist");

    const raised = isCovered ? scripted : [...inspection.findings, ...this.#alwaysAsk(inspection).map(askFinding)];
    const unlisted = raised.filter((finding) => !this.#allowlist.coversFinding(finding));
    const open = this.isSmart ? this.#weighed(unlisted, inspection) : unlisted;
    if (open.length > 0 || raised.length === 0) return ruling("rules", open);
    return ruling(unlisted.length > 0 ? "analysis" : "allowlist");
  }

  /** Smart mode's step: drops what is shown to be harmless, adds what is shown not to be, and says what is at stake. */
  #weighed(findings: readonly CommandFinding[], { suspicions = [] }: Inspection): CommandFinding[] {
    return [...findings, ...suspicions.filter((finding) => !this.#allowlist.coversFinding(finding))]
      .filter(({ isHarmless }) => !isHarmless())
      .map((finding) => {
        const stakes = finding.stakes?.().join("; ");
        return stakes ? { ...finding, message: `${finding.message} At stake: ${stakes}.` } : finding;
      });
  }
}

const NEVER_LIFTED = { coveredBy: [], isHarmless: (): boolean => false } as const;

function deniedFinding(pattern: string): CommandFinding {
  return {
    ...NEVER_LIFTED,
    verdict: "block",
    tier: "floor",
    rule: "policy.deny",
    key: "user deny rule",
    message: `The command matches the deny rule \`${pattern}\`.`,
  };
}

function askFinding(pattern: string): CommandFinding {
  return {
    ...NEVER_LIFTED,
    verdict: "ask",
    tier: "personal",
    rule: "policy.ask",
    key: "user ask rule",
    message: `The command matches \`${pattern}\`, which always needs approval.`,
  };
}
