import { isShell, UNKNOWN } from "../../../shell/mod.ts";
import { readInlineCode } from "../_inline-code.ts";
import { type Check, defineRules, type Family } from "../rule.ts";
import { wipeOf } from "./deletion.ts";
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

const everyCall: Check = (call, scene) => {
  const { code, program, launcher } = call;
  if (code?.text === undefined || code.language === "windows") return undefined;
  if (code.language === "shell") {
    // What the shell would run is judged in its own right, so the wrapper adds no risk.
    const rule = code.from === "flag" ? RULES.shell : code.from === "heredoc" && RULES.shellHeredoc;
    return isShell(program) && launcher?.program !== "ssh" && rule && { ...rule, isHarmless: () => true };
  }
  const { isPlain, deletes, forksForever, trees, commands, strings } = readInlineCode(
    code.text,
    code.language,
    scene.host.home.user,
  );
  const namesProtectedFile = (): boolean =>
    strings.some(
      (text) =>
        text.length < 200 &&
        scene.protections("read", { text: text.replace(/^~/, scene.host.home.user) }, call).length > 0,
    );
  const isKnown = code.text.trim() !== UNKNOWN && strings.length < 1000;
  return [
    {
      ...(code.from === "flag" ? RULES.flag : RULES.heredoc),
      isHarmless: () => isKnown && isPlain && !namesProtectedFile(),
    },
    wipeOf(
      trees.map((text) => ({ text })),
      call,
      scene,
    ) ||
      (deletes && RULES.deletes),
    forksForever && processes.rules.forkBomb,
    commands.map((command) => scene.judgeNested(command, call)),
  ];
};

/** awk is everyday text processing, so only the commands that it spells out count. */
const awk: Check = (call, scene) =>
  call.args
    .filter((arg) => /\bsystem\s*\(/.test(arg))
    .flatMap((arg) => readInlineCode(arg, "other", "").commands)
    .map((command) => scene.judgeNested(command, call));

export const scripts: Family = { title: "Inline code", rules: RULES, everyCall, programs: { "awk gawk mawk": awk } };
