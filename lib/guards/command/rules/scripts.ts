import { isShell } from "../../../shell/interpreters.ts";
import type { CommandLine } from "../../../shell/text.ts";
import { type Code, type Invocation, UNKNOWN } from "../../../shell/types.ts";
import { embeddedCommands } from "../_embedded.ts";
import { byEvidence } from "../_evidence.ts";
import { readInlineCode } from "../_inline-code.ts";
import { isDisk } from "../_targets.ts";
import type { RuleContext } from "../context.ts";
import type { CheckResult, Family, RuleCheck } from "../family.ts";
import { defineRules } from "../family.ts";
import type { Hit } from "../rule.ts";
import { wipeOf } from "./deletion.ts";
import { disks } from "./disks.ts";
import { processes } from "./processes.ts";

const IN_A_FILE = "Put the code in a file, where it can be reviewed";

const RULES = defineRules({
  shell: {
    id: "script.shell-flag",
    keys: ["shell command via -c/-lc flag"],
    tier: "ordinary",
    why: "hands a command to another shell",
    safer: "Run the command directly",
    example: "sh -c id",
  },
  shellHeredoc: {
    id: "script.shell-heredoc",
    keys: ["shell execution via heredoc"],
    tier: "ordinary",
    why: "hands commands to another shell",
    safer: "Run the commands directly",
    example: "bash <<< id",
  },
  flag: {
    id: "script.flag",
    keys: ["script execution via -e/-c flag"],
    tier: "ordinary",
    why: "runs inline code, which can do anything that a program can",
    safer: IN_A_FILE,
    example: "node -e 'fetch(process.argv[1])'",
  },
  heredoc: {
    id: "script.heredoc",
    keys: ["script execution via heredoc"],
    tier: "ordinary",
    why: "runs inline code, which can do anything that a program can",
    safer: IN_A_FILE,
    example: "python3 <<< 'import socket'",
  },
  deletes: {
    id: "script.deletes",
    keys: ["inline code deletes files"],
    tier: "destructive",
    why: "deletes files from inside a script",
    safer: "Delete them by name with rm, where the paths can be seen",
    example: `python3 -c 'import shutil; shutil.rmtree("data")'`,
  },
});

/** Matches `sh -c` or a heredoc for a shell, as harmless: what the shell would run is judged in its own right. */
function judgeShell({ from }: Code, { program, launcher }: Invocation): CheckResult {
  const rule = from === "flag" ? RULES.shell : from === "heredoc" && RULES.shellHeredoc;
  return isShell(program) && launcher?.program !== "ssh" && rule && { ...rule, isHarmless: () => true };
}

/** Judges a command inside other code by its words alone, since where and when it runs cannot be seen. */
function judgeEmbedded(command: CommandLine, call: Invocation, context: RuleContext): Hit[] {
  return context.judgeNested(command, call).map((hit) => ({ ...hit, weigh: undefined }));
}

function judgeScript(code: Code, call: Invocation, context: RuleContext): CheckResult {
  const { text = "", language, from } = code;
  const home = context.host.home.user;
  const { isPlain, deletes, forksForever, trees, written, commands, strings } = readInlineCode(text, language, home);
  const wipe = wipeOf(
    trees.map((tree) => ({ text: tree })),
    call,
    context,
  );
  const spelledOut = [
    wipe,
    written.some((file) => isDisk(file, call, context)) && disks.rules.write,
    forksForever && processes.rules.forkBomb,
    commands.map((command) => judgeEmbedded(command, call, context)),
  ];
  // Code in a file is what the advice asks for, so only what it spells out counts.
  if (from === "file" && !call.code?.file?.pipe) return spelledOut;
  const isProtected = (string: string): boolean =>
    string.length < 200 && context.protections("read", { text: string.replace(/^~/, home) }, call).length > 0;
  const isKnown = text.trim() !== UNKNOWN && strings.length < 1000;
  const isHarmless = (): boolean => isKnown && isPlain && !strings.some(isProtected);
  const weigh = byEvidence(call, context, (evidence) =>
    isKnown && !strings.some(isProtected) ? evidence.code(code) : undefined,
  );
  return [
    { ...(from === "flag" ? RULES.flag : RULES.heredoc), isHarmless, weigh },
    deletes && !wipe && { ...RULES.deletes, weigh },
    spelledOut,
  ];
}

const everyCall: RuleCheck = (call, context) => {
  const { code } = call;
  const embedded = embeddedCommands(call).map((command) => judgeEmbedded(command, call, context));
  if (code?.text === undefined || code.language === "windows") return embedded;
  return [embedded, code.language === "shell" ? judgeShell(code, call) : judgeScript(code, call, context)];
};

/** Matches `node -c` with code, as harmless. It only checks a file, but Hermes Agent lists it as passing code. */
const node: RuleCheck = ({ args: [option, text = ""] }) =>
  option === "-c" && /[\s(]/.test(text) && { ...RULES.flag, isHarmless: () => true };

export const scripts: Family = { title: "Inline code", rules: RULES, everyCall, programs: { node } };
