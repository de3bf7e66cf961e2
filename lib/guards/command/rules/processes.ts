import { optionParser } from "../../../shell/options.ts";
import type { Invocation } from "../../../shell/types.ts";
import type { Family, RuleCheck } from "../family.ts";
import { defineRules, keyed } from "../family.ts";

const BY_PID = "Look the process up, and end it by its id with a plain kill";

const RULES = defineRules({
  forkBomb: {
    id: "process.fork-bomb",
    keys: ["fork bomb"],
    tier: "floor",
    why: "starts copies of itself without end, until the machine stalls",
    safer: "Use a loop with a limit",
    example: "f() { f | f & }; f",
  },
  all: {
    id: "process.kill-all",
    keys: ["kill all processes"],
    tier: "floor",
    why: "signals every process that it may",
    safer: BY_PID,
    example: "kill -9 -1",
  },
  force: {
    id: "process.force-kill",
    keys: ["force kill processes", "force kill processes (killall -KILL)", "force kill processes (killall -s KILL)"],
    tier: "destructive",
    why: "ends processes with no chance to save their work",
    safer: BY_PID,
    example: "pkill -9 node",
  },
  pattern: {
    id: "process.kill-by-pattern",
    keys: ["kill processes by regex (killall -r)"],
    tier: "destructive",
    why: "ends a whole class of processes, which may be more than were meant",
    safer: BY_PID,
    example: "killall -r 'worker.*'",
  },
  lookedUp: {
    id: "process.kill-by-lookup",
    keys: [
      "kill process via pgrep/pidof expansion (self-termination)",
      "kill process via backtick pgrep/pidof expansion (self-termination)",
    ],
    aliases: ["kill"],
    tier: "destructive",
    why: "ends whatever a search by name finds, perhaps the agent itself",
    safer: BY_PID,
    example: "kill $(pgrep node)",
  },
  init: {
    id: "process.kill-init",
    keys: ["kill the init process"],
    tier: "destructive",
    why: "signals process 1, on which all others depend",
    safer: "Stop the service through its manager",
    example: "kill -9 1",
  },
});

/** The searches by name whose results a `kill` is given. */
export function lookupsOf({ argv }: Invocation): Invocation[] {
  return argv.flatMap(({ feeds }) => {
    const filtersList = feeds.some(({ program }) => program === "ps");
    return feeds.filter(
      ({ program }) => /^(?:pgrep|pidof)$/.test(program) || (filtersList && /^(?:e?grep|awk)$/.test(program)),
    );
  });
}

const kill: RuleCheck = (call) => {
  const { args, argv } = call;
  const [first = "", second = ""] = args;
  const isNamed = /^(?:-[sn]|--signal)$/.test(first);
  const signal = isNamed ? second : /^-(?!-$)/.test(first) ? first.slice(1) : undefined;
  if (/^(?:0|l|L|-list|-table)$/.test(signal ?? "")) return undefined;
  const targets = args.slice(isNamed ? 2 : signal === undefined || args.length === 1 ? 0 : 1);
  if (targets.includes("-1")) return RULES.all;
  if (lookupsOf(call).length > 0)
    return keyed(RULES.lookedUp, argv.some(({ source }) => source.includes("`")) && "backtick");
  return targets.includes("1") && RULES.init;
};

const killOptions = optionParser("s|signal= r|regexp u|U|user= g= G= P= t= F= o n y=");
const KILL_SIGNAL = /^(?:9|(?:sig)?kill)$/i;

const killByName: RuleCheck = ({ program, argv, args }) => {
  const isSignal = (text: string): boolean => /^-(?:\d+|(?:SIG)?[A-Z]{3,6}\d?|(?:sig)?kill)$/.test(text);
  const options = killOptions(argv.slice(1).filter(({ text }) => !isSignal(text)));
  const variant = (part: string): string | false => program === "killall" && part;
  if (args.some((arg) => isSignal(arg) && KILL_SIGNAL.test(arg.slice(1)))) return keyed(RULES.force, variant("-KILL"));
  if (KILL_SIGNAL.test(options.value("signal") ?? "")) return keyed(RULES.force, variant("-s KILL"));
  const matchesAll =
    options.operands.every(({ text }) => /^[.*^+]*$/.test(text)) &&
    (options.has("user") || options.operands.length > 0);
  return !args.includes("-0") && ((program === "killall" && options.has("regexp")) || matchesAll) && RULES.pattern;
};

const everyCall: RuleCheck = (call) => {
  const isPiped = call.output === "piped";
  // A recursion that hands on an argument may be a walk, such as one down a tree of folders.
  const forks = call.args.length === 0 ? call.isBackground || isPiped : call.isBackground && isPiped;
  return call.isRecursion && forks && RULES.forkBomb;
};

export const processes: Family = {
  title: "Processes",
  rules: RULES,
  everyCall,
  programs: { kill, "pkill killall": killByName, killall5: () => RULES.all },
};
