import { agentCheckouts } from "../../config/venvs.ts";
import type { Env } from "../../platform/env.ts";
import { lazy } from "../../platform/lazy.ts";
import { secretKindOf } from "../../redact/names.ts";
import { analyze, analyzeScript } from "../../shell/analyze.ts";
import { type CommandLine, commandText } from "../../shell/text.ts";
import { type Invocation, type ScriptStart, UNKNOWN } from "../../shell/types.ts";
import { written } from "../../shell/words.ts";
import type { Finding } from "../verdict.ts";
import { type CommandHost, RuleContext } from "./context.ts";
import { checksFor, FAMILIES } from "./families.ts";
import type { CheckResult } from "./family.ts";
import type { Hit, Tier } from "./rule.ts";
import { pastLimit } from "./rules/text.ts";
import { scoped } from "./scopes.ts";

export interface CommandFinding extends Finding {
  readonly tier: Tier;
  /** Every allowlist key that covers it. */
  readonly coveredBy: readonly string[];
  /** The kind of act that an approval of it covers, if that is less than its rule. */
  readonly scope?: string | undefined;
  readonly isHarmless: () => boolean;
  /** What it would lose, as far as the disk and git show. */
  readonly stakes?: () => readonly string[];
  readonly isSuspicion?: boolean | undefined;
  /** Whether an approval of it can last no longer than the session. */
  readonly isSessionOnly?: boolean;
  /** If it stands in a script: a name for that script with this content, started in this way. An approval holds for that alone. */
  readonly script?: string;
  /** The malicious package that it is about, for the firewall's report. */
  readonly malware?: Readonly<{ ecosystem: string; name: string; version: string | null; ids: readonly string[] }>;
}

export interface Inspection {
  readonly text: string;
  readonly invocations: readonly Invocation[];
  readonly findings: readonly CommandFinding[];
  /** What only smart mode asks about, and only if something is at stake. */
  readonly suspicions?: readonly CommandFinding[];
}

/** A script that a command line starts. */
interface StartedScript extends ScriptStart {
  readonly text: string;
  readonly folder: string;
  /** What has run before it, and may have changed what the disk shows. */
  readonly earlier: readonly Invocation[];
}

interface ScriptInspection {
  readonly invocations: readonly Invocation[];
  readonly hits: readonly { readonly hit: Hit; readonly call: Invocation }[];
  readonly context: RuleContext;
}

const MAX_NESTING = 3;
const MAX_NESTED_COMMANDS = 200;
/** The time limit for the rules, which also wait for the disk. The analysis is bounded by its size limits. */
const MAX_SECONDS = 5;
const MAX_SUBJECT = 160;

/** The work and time that one command line has left, shared with the commands inside its inline code. */
interface Budget {
  nested: number;
  readonly deadline: number;
}

/** Applies every rule to what a command line would run. It knows nothing of modes, allowlists or people. */
export class CommandGuard {
  readonly #host: CommandHost;
  readonly #variables: Env;

  constructor({ home, env, paths, isAgent = false }: Omit<CommandHost, "checkouts">) {
    this.#host = { home, env, paths, isAgent, checkouts: agentCheckouts(home, env) };
    // A secret's value must not reach a message, so its variable stays unknown.
    const known = { HERMES_HOME: home.profile, ...env };
    this.#variables = new Proxy<Env>(known, {
      get: (_, name: string) => (secretKindOf(name) ? undefined : Reflect.get(known, name)),
    });
  }

  get host(): CommandHost {
    return this.#host;
  }

  inspect(line: CommandLine, cwd: string): Inspection {
    const budget = { nested: MAX_NESTED_COMMANDS, deadline: performance.now() + MAX_SECONDS * 1000 };
    const { context, hits } = this.#judge(line, cwd, 0, budget);
    const findings = new Map<string, CommandFinding>();
    for (const finding of hits.map(findingOf)) {
      const id = `${finding.rule} ${finding.tier} ${finding.scope} ${finding.message}`;
      const twin = findings.get(id);
      // The same words can mean different things, as in a loop, and the worse meaning counts.
      findings.set(id, twin ? worseOf(twin, finding) : finding);
    }
    const { sure = [], suspicions = [] } = Object.groupBy(findings.values(), ({ isSuspicion }) =>
      isSuspicion ? "suspicions" : "sure",
    );
    return { text: context.text, invocations: context.analysis.invocations, findings: sure, suspicions };
  }

  /** Applies the rules to a script that a command line in `cwd` starts, until `deadline`. Nothing is refused for its form. */
  inspectScript(script: StartedScript, cwd: string, deadline: number): ScriptInspection {
    const { places } = this.#host.paths;
    const setting = { cwd: script.folder, env: this.#variables, homeOf: (user: string) => places.homeOf(user) };
    const { invocations } = analyzeScript(script.text, script, setting);
    const budget = { nested: MAX_NESTED_COMMANDS, deadline };
    const analysis = { invocations: [...script.earlier, ...invocations] };
    const context = new RuleContext(this.#host, script.text, cwd, analysis, (nested, caller) =>
      budget.nested-- > 0 ? this.#judge(nested, caller.cwd, 1, budget).hits : [],
    );
    const hits = invocations.flatMap((call) =>
      performance.now() > deadline
        ? []
        : hitsIn(checksFor(call).map((check) => check(call, context))).map((hit) => ({
            hit: scoped(hit, call, cwd),
            call,
          })),
    );
    return { invocations, hits, context };
  }

  #judge(line: CommandLine, cwd: string, depth: number, budget: Budget): { context: RuleContext; hits: Hit[] } {
    const { places } = this.#host.paths;
    const analysis = analyze(line, { cwd, env: this.#variables, homeOf: (user) => places.homeOf(user) });
    const context = new RuleContext(this.#host, commandText(line), cwd, analysis, (nested, caller) =>
      depth < MAX_NESTING && budget.nested-- > 0
        ? this.#judge(nested, caller.cwd, depth + 1, budget).hits
        : [pastLimit("its inline code starts too many commands")],
    );
    if (analysis.error?.kind === "limit") return { context, hits: [pastLimit(analysis.error.message)] };
    // A string in other code may be only a part of a command, so its syntax proves nothing.
    const hits = depth > 0 ? [] : hitsIn(FAMILIES.map(({ wholeText }) => wholeText?.(context)));
    for (const call of analysis.invocations) {
      if (performance.now() > budget.deadline)
        return { context, hits: [pastLimit(`it takes more than ${MAX_SECONDS} seconds`)] };
      const subject = lazy(() => written(call));
      for (const check of checksFor(call)) {
        for (const hit of hitsIn(check(call, context)).map((each) => scoped(each, call, cwd)))
          hits.push(hit.subject ? hit : { ...hit, subject: subject() });
      }
    }
    return { context, hits };
  }
}

function hitsIn(outcome: CheckResult, hits: Hit[] = []): Hit[] {
  if (outcome && "id" in outcome) hits.push(outcome);
  else for (const each of outcome || []) hitsIn(each, hits);
  return hits;
}

export function findingOf(hit: Hit): CommandFinding {
  const { id, key, keys, aliases = [], tier, scope, subject, why, safer, isHarmless, weigh, isSuspicion } = hit;
  const loss = lazy(() => weigh?.());
  return {
    verdict: tier === "floor" ? "block" : "ask",
    rule: id,
    key: key ?? keys[0],
    message: `${subject ? `\`${shortened(subject)}\`` : "The command"} ${why}.`,
    advice: `${safer}.`,
    tier,
    coveredBy: [...keys, ...aliases],
    scope,
    isHarmless: () => isHarmless?.() || (isSuspicion ? !loss()?.length : loss()?.length === 0),
    stakes: () => loss() ?? [],
    isSuspicion,
  };
}

/** One finding for two that read the same. It is harmless only if both are. */
function worseOf(one: CommandFinding & { twins?: CommandFinding[] }, other: CommandFinding): CommandFinding {
  const twins = one.twins ?? [one];
  twins.push(other);
  const open = lazy(() => twins.find(({ isHarmless }) => !isHarmless()));
  const both = { ...one, twins, isHarmless: () => !open(), stakes: () => open()?.stakes?.() ?? [] };
  return both;
}

/** Shortens a subject between words, so that no half of a secret is left for redaction to miss. */
function shortened(subject: string): string {
  const text = subject.length > MAX_SUBJECT ? `${subject.slice(0, MAX_SUBJECT).replace(/\S*$/, "")}…` : subject;
  return text.replaceAll(UNKNOWN, "…");
}
