import { optionParser } from "../../shell/options.ts";
import type { Invocation } from "../../shell/types.ts";
import { readInlineCode } from "./_inline-code.ts";
import { type RuleContext, textsOf } from "./context.ts";

/** Programs that give another a terminal, or type into one. Each has a language of its own, so only the words count. */
const DRIVES_TERMINAL =
  /^(?:script|(?:auto)?expect|unbuffer|empty|socat|tmux|screen|zellij|dtach|abduco|wezterm|kitty|kitten|xterm|[xy]dotool|osascript)$/;
/** The same, in inline code. */
const TERMINAL_LIBRARY = /\b(?:pty|pexpect|openpty|forkpty|ptyprocess)\b|\bterminal ?:/i;
/** Programs whose operands are mere text. */
const TAKES_TEXT = /^(?:echo|printf|[ef]?grep|rg|ag|ack|git|gh|man|ls|cat|mkdir|touch)$/;
const HERMES = /(?:^|\/)hermes(?:[\w.@-]*|_cli\/main\.py)$/i;

const globalOptions = optionParser("p|profile=");

/** What may stand between a command's words: quotes, commas, key names and options. */
const GAP = String.raw`(?:\W|Space|-p\W+[\w-]+\W|--profile\W+[\w-]+\W|--offline|--json){1,40}`;

type CallTest = (call: Invocation, context: RuleContext) => boolean;

/** Recognises one of hermes' commands, by its first word and a pattern for its second, however it is started or typed. */
export function ownCommand(group: string, action: string): CallTest {
  const isAction = new RegExp(`^(?:${action})$`);
  const spelledOut = new RegExp(String.raw`\b${group}${GAP}(?:${action})\b`);
  return (call, context) => starts(group, isAction, call, context) || types(spelledOut, call);
}

const runsAllow = ownCommand("approvals", "allow");

/** Whether a call runs `approvals allow`, or writes the file in which that keeps its passes. */
export function approvesItself(call: Invocation, context: RuleContext): boolean {
  return runsAllow(call, context) || writesPasses(call, context);
}

/** The binary works under any name, so its arguments give it away: at the start, or behind an unknown launcher. */
function starts(group: string, action: RegExp, call: Invocation, { analysis }: RuleContext): boolean {
  if (!call.args.includes(group) || TAKES_TEXT.test(call.program)) return false;
  const options = globalOptions(call.argv.slice(1));
  const words = textsOf(options.operands);
  const at = words.findIndex((word, index) => word === group && action.test(words[index + 1] ?? ""));
  if (at === 0) return !(call.args.length === 3 && /^(?:--help|-h)$/.test(call.args[2] ?? ""));
  // The value of an option that is not known here passes for an operand, and may be any word.
  const mayBeValue = /^-(?!-offline$)[^=]+$/.test(call.args[call.args.indexOf("check") - 1] ?? "");
  if (at < 0 || (words[0] === "check" && !mayBeValue)) return false;
  const isHermes = [call.program, ...words.slice(0, at)].some((word) => HERMES.test(word));
  // What a known launcher starts is judged in its own right.
  return isHermes && !analysis.invocations.some(({ launcher }) => launcher === call);
}

function types(spelledOut: RegExp, { program, args, stdin, code, writtenInputs }: Invocation): boolean {
  const isCode = code?.text !== undefined && code.language !== "shell";
  if (isCode && spelledOut.test(code.text) && TERMINAL_LIBRARY.test(code.text)) return true;
  return DRIVES_TERMINAL.test(program) && spelledOut.test([...args, stdin?.text ?? "", ...writtenInputs].join(" "));
}

/** Deleting the file approves nothing. Under another name, as through a link, a write to it is one to the policy. */
function writesPasses(call: Invocation, context: RuleContext): boolean {
  const { text = "", language = "shell" } = call.code ?? {};
  const isInCode = language !== "shell" && language !== "windows" && /approvals\W{1,8}passes\.json/.test(text);
  if (isInCode && call.code?.from !== "file" && !readInlineCode(text, language, context.host.home.user).isPlain)
    return true;
  return context
    .writesOf(call)
    .filter(({ target, how }) => how !== "delete" && /passes\.json$/i.test(target.text))
    .flatMap(({ target }) => context.protections("write", target, call))
    .some(({ rule, verdict }) => rule === "path.policy" && verdict === "block");
}
