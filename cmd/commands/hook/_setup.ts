import { AGENTS, targetFor } from "../../../lib/hooks/agents/table.ts";
import { GLOBAL_GIT_TARGET } from "../../../lib/hooks/git/global.ts";
import { GIT_TARGET } from "../../../lib/hooks/git/hook.ts";
import type { HookSite, HookTarget } from "../../../lib/hooks/target.ts";
import { Failure, UsageError } from "../../../lib/platform/errors.ts";
import { displayPath } from "../../../lib/platform/paths.ts";
import { wrapped } from "../../../lib/platform/prose.ts";
import { palette, printable } from "../../../lib/platform/terminal.ts";
import { forgetStep } from "../../../lib/setup/record.ts";
import { SHELL_TARGET } from "../../../lib/setup/shell/target.ts";
import { type Call, type Command, defineCommand, EXIT, notOneOf } from "../../cli/command.ts";
import { type Context, isCompiled } from "../../cli/context.ts";
import { print, STDOUT, wantsColour } from "../../cli/output.ts";

const TARGETS: Readonly<Record<string, HookTarget>> = {
  git: GIT_TARGET,
  shell: SHELL_TARGET,
  ...Object.fromEntries(AGENTS.map((agent) => [agent.name, targetFor(agent)])),
};
const NAMES: readonly string[] = Object.keys(TARGETS);

const SETUP = {
  operands: { TARGET: NAMES.join(", ") },
  choices: (): readonly string[] => NAMES,
  flags: {
    project: { description: "Use the agent's settings in this project, not your own" },
    global: { description: "With git: the hook for every repository" },
  },
} as const;

function targetOf(
  { flags, operands: [name = ""] }: Call<typeof SETUP.flags>,
  context: Context,
): [string, HookTarget, HookSite] {
  const target = Object.hasOwn(TARGETS, name) ? TARGETS[name] : undefined;
  if (!target) throw notOneOf("TARGET", name, NAMES);
  if (flags.global && (name !== "git" || flags.project))
    throw new UsageError("--global is for git alone, and not with --project");
  const { home, env, cwd } = context;
  return [
    name,
    flags.global ? GLOBAL_GIT_TARGET : target,
    { home, env, cwd, executable: process.execPath, isProject: flags.project ?? false },
  ];
}

function printNotes(notes: readonly string[]): void {
  for (const note of notes) print(wrapped(printable(note)).join("\n"));
}

export const install: Command = defineCommand({
  ...SETUP,
  flags: {
    ...SETUP.flags,
    baseline: { valueHint: "REF", description: "With git: stop only what this revision, such as HEAD, lacks" },
  },
  description: "Install the hook, and keep whatever else is there",
  examples: ["hook install git", "hook install git --global", "hook install claude --project"],
  async run(call, context) {
    const [name, target, site] = targetOf(call, context);
    if (!isCompiled()) throw new Failure("a hook needs the compiled binary; npm run build makes it");
    const { baseline } = call.flags;
    if (baseline !== undefined && target !== GIT_TARGET)
      throw new UsageError("--baseline is for one repository's git hook, so not for --global or an agent");
    const { path, changed, notes } = await target.install({ ...site, baseline });
    print(
      `${changed ? "Installed the" : "Already installed: the"} ${name} hook in ${printable(displayPath(path, site.cwd))}.`,
    );
    const scope = call.flags.global ? " --global" : site.isProject ? " --project" : "";
    printNotes([...notes, `To see it work: ${context.program} hook test ${name}${scope}`]);
    return EXIT.ok;
  },
});

export const uninstall: Command = defineCommand({
  ...SETUP,
  description: "Remove the hook, and nothing else",
  examples: ["hook uninstall git"],
  async run(call, context) {
    const [name, target, site] = targetOf(call, context);
    const { path, changed, notes } = await target.uninstall(site);
    if (!site.isProject && (name !== "git" || "global" in call.flags)) await forgetStep(site.home, name);
    const where = printable(displayPath(path, site.cwd));
    print(changed ? `Removed the ${name} hook from ${where}.` : `There is no ${name} hook of hermes' in ${where}.`);
    printNotes(notes);
    return EXIT.ok;
  },
});

export const test: Command = defineCommand({
  ...SETUP,
  description: "Feed the installed hook something harmless and something that it must refuse, and show its answers",
  examples: ["hook test claude"],
  async run(call, context) {
    const [name, target, site] = targetOf(call, context);
    const { dim, green, red } = palette(wantsColour(STDOUT, context.env));
    const { path, trials, obstacles, notes } = await target.test(site);
    print(`The ${name} hook in ${printable(displayPath(path, site.cwd))}`);
    for (const { input, answer, isRight } of trials)
      print(`  ${isRight ? green("ok   ") : red("WRONG")}  ${printable(input)}\n         ${dim(printable(answer))}`);
    printNotes([...obstacles, ...notes]);
    const answersRightly = trials.every(({ isRight }) => isRight);
    const works = answersRightly && obstacles.length === 0;
    if (works) print(green("The hook works."));
    else print(red(answersRightly ? "The hook answers rightly, but is not on yet." : "The hook does not work."));
    return works ? EXIT.ok : EXIT.failed;
  },
});
