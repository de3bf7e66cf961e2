import * as v from "valibot";
import { evaluate } from "../../lib/gate/evaluate.ts";
import { CommandGuard } from "../../lib/guards/command/guard.ts";
import { PathGuard } from "../../lib/guards/path/guard.ts";
import { type Verdict, type VerdictLevel, verdictOf } from "../../lib/guards/verdict.ts";
import type { Guards } from "../../lib/hooks/agents/judge.ts";
import type { Action } from "../../lib/hooks/agents/tools.ts";
import { check as checkShape, parseJson } from "../../lib/platform/data.ts";
import { causeOf, UsageError } from "../../lib/platform/errors.ts";
import { lazy } from "../../lib/platform/lazy.ts";
import { MIB, readLines } from "../../lib/platform/read.ts";
import { palette } from "../../lib/platform/terminal.ts";
import type { CommandLine } from "../../lib/shell/text.ts";
import { type Command, defineCommand, JSON_FLAG, notOneOf } from "../cli/command.ts";
import type { Context } from "../cli/context.ts";
import { policyFor, scannerFor, vetterOnDemand } from "../cli/gate.ts";
import { urlGuardFor } from "../cli/network.ts";
import { print, STDOUT, wantsColour } from "../cli/output.ts";
import { type Redact, redactorFor, verdictJson, verdictText } from "../cli/verdict.ts";

const KINDS = ["command", "read", "write", "url", "package", "user"] as const;
type Judges = Readonly<Record<(typeof KINDS)[number], (subject: string) => Verdict | Promise<Verdict>>> & {
  readonly command: (line: CommandLine) => Promise<Verdict>;
};

const EXIT_FOR: Readonly<Record<VerdictLevel, number>> = { allow: 0, block: 1, ask: 3 };

export const check: Command = defineCommand({
  description:
    "Say whether a command, path, URL, package or gateway user would be allowed, and why; nothing is run or fetched",
  operands: {
    "[KIND]": KINDS.join(", "),
    "[SUBJECT...]":
      "Shell text, a path, a URL, a purl, NAME@VERSION, NAME==VERSION or PLATFORM:ID; or, after --, a program and its arguments",
  },
  choices: () => KINDS,
  flags: {
    ...JSON_FLAG,
    agent: { description: "Give the verdict of an agent's hook, which has more rules" },
    batch: { description: 'Answer each line of stdin, {"kind": …, "input": …}, with a line of JSON' },
  },
  examples: [
    "check command 'git clean -fdx'",
    "check command --agent 'npm publish'",
    "check write ~/.ssh/authorized_keys",
    "check url http://169.254.169.254/ --json",
    "check package pkg:npm/chalk@5.6.1",
    "check package mistralai==2.4.6",
    "check user telegram:123456789",
  ],
  async run({ flags, operands: [kindWord, ...words] }, context) {
    const mask = redactorFor((await context.config()).settings);
    const judges = await judgesFor(context);
    if (flags.batch) {
      if (kindWord !== undefined) throw new UsageError("--batch reads its subjects from stdin, and takes no arguments");
      return answerBatch(judges, mask, flags.agent ?? false);
    }
    const kind = KINDS.find((each) => each === kindWord);
    if (!kind) throw notOneOf("KIND", kindWord ?? "", KINDS);
    const [subject, extra] = words;
    if (subject === undefined) throw new UsageError("SUBJECT is missing");
    if (extra !== undefined && kind !== "command") throw new UsageError(`unexpected argument "${extra}"`);
    const judge = judges(flags.agent ?? false);
    const verdict = await (extra === undefined ? judge[kind](subject) : judge.command(words));
    print(
      flags.json ? verdictJson(verdict, mask) : verdictText(verdict, mask, palette(wantsColour(STDOUT, context.env))),
    );
    return EXIT_FOR[verdict.verdict];
  },
});

/** Returns a maker of judges. Each set that it makes looks at the disk afresh, since guards remember where links lead. */
async function judgesFor(context: Context): Promise<(isAgent: boolean) => Judges> {
  const { settings } = await context.config();
  const policy = lazy(() => policyFor(context));
  const urls = lazy(() => urlGuardFor(context));
  return (isAgent) => {
    const paths = new PathGuard({ ...context, settings });
    const scanner = lazy(() => scannerFor(context));
    const commands = lazy(() => new CommandGuard({ ...context, paths, isAgent }));
    const vetter = vetterOnDemand(context, "local");
    const judges: Judges = {
      command: async (line) =>
        evaluate(line, context.cwd, { policy: await policy(), commands: commands(), vetter, scanner }),
      package: async (text) => {
        const { packagesMeantBy } = await import("../../lib/supplychain/lists/spelling.ts");
        const { packageFindings } = await import("../../lib/gate/package-findings.ts");
        const meant = packagesMeantBy(text);
        const findings = await packageFindings(meant, [], await vetter(), context.cwd);
        // Whoever named no ecosystem has to learn which one has the malware.
        return verdictOf(
          findings.map((each) =>
            meant.length > 1 && each.malware
              ? { ...each, message: `${each.malware.ecosystem}: ${each.message}` }
              : each,
          ),
        );
      },
      user: async (text) => (await import("../cli/admission.ts")).judgeSender(text, context),
      read: (path) => verdictOf(paths.judge("read", path, context.cwd)),
      write: (path) => verdictOf(paths.judge("write", path, context.cwd)),
      url: async (url) => {
        const { refusal } = await (await urls()).judge(url);
        return verdictOf(refusal ? [refusal] : []);
      },
    };
    if (!isAgent) return judges;
    const { home, cwd } = context;
    const guards: Guards = { home, cwd, paths, commands, vetter, scanner, urls, policyIn: policy };
    const asHook = async (action: Action): Promise<Verdict> => {
      const { judgeActions } = await import("../../lib/hooks/agents/judge.ts");
      return verdictOf((await judgeActions([action], guards)).findings);
    };
    return {
      ...judges,
      command: (line) => asHook({ kind: "command", line }),
      read: (path) => asHook({ kind: "read", path }),
      write: (path) => asHook({ kind: "write", path }),
      url: (url) => asHook({ kind: "url", url }),
    };
  };
}

const Question = v.object({ kind: v.picklist(KINDS), input: v.string(), agent: v.optional(v.unknown()) });
const MAX_LINE_BYTES = 16 * MIB;

async function answerBatch(freshJudges: (isAgent: boolean) => Judges, mask: Redact, isAgent: boolean): Promise<number> {
  for (const lines of readLines(0, MAX_LINE_BYTES)) {
    const [forPerson, forAgent] = [lazy(() => freshJudges(false)), lazy(() => freshJudges(true))];
    const judges = (asksAsAgent: boolean): Judges => (isAgent || asksAsAgent ? forAgent() : forPerson());
    for (const line of lines) print(verdictJson(await answer(line, judges), mask));
  }
  return 0;
}

async function answer(line: string | undefined, judges: (isAgent: boolean) => Judges): Promise<Verdict> {
  try {
    if (line === undefined) throw new UsageError(`longer than ${MAX_LINE_BYTES / MIB} MiB`);
    const { kind, input, agent } = checkShape(Question, parseJson(line.trim()));
    return await judges(agent === true)[kind](input);
  } catch (error) {
    const message = `This line could not be judged: ${causeOf(error)}.`;
    return verdictOf([{ verdict: "block", rule: "input.unreadable", key: "unreadable request", message }]);
  }
}
