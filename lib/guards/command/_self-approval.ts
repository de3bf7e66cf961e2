import { optionParser } from "../../shell/options.ts";
import type { Invocation } from "../../shell/types.ts";
import { readInlineCode } from "./_inline-code.ts";
import { type RuleContext, textsOf } from "./context.ts";

/** Programs that give another a terminal, or type into one. Each has a language of its own, so only the words count. */
const DRIVES_TERMINAL =
  /^(?:script|(?:auto)?expect|unbuffer|empty|socat|tmux|screen|zellij|dtach|abduco|wezterm|kitty|kitten|xterm|[xy]dotool|osascript)$/;
/** The same, in inline code. */
const TERMINAL_LIBRARY = /\b(?:pty|pexpect|openpty|forkpty|ptyprocess)\b|\bterminal ?:/i;
/** The two words, through any quotes, commas, key names and options between them. */
const SPELLED_OUT = /\bapprovals(?:\W|Space|-p\W+[\w-]+\W|--profile\W+[\w-]+\W|--offline){1,40}allow\b/;
/** Programs whose operands are mere text. */
const TAKES_TEXT = /^(?:echo|printf|[ef]?grep|rg|ag|ack|git|gh|man|ls|cat|mkdir|touch)$/;
const HERMES = /(?:^|\/)hermes[\w.@-]*$/i;

const globalOptions = optionParser("p|profile=");

/** Whether a call runs `approvals allow`, or writes the file in which that keeps its passes. */
export function approvesItself(call: Invocation, context: RuleContext): boolean {
  return startsAllow(call, context) || typesAllow(call) || writesPasses(call, context);
}

/** The binary works under any name, so its arguments give it away: at the start, or behind an unknown launcher. */
function startsAllow(call: Invocation, { analysis }: RuleContext): boolean {
  if (!call.args.includes("allow") || TAKES_TEXT.test(call.program)) return false;
  const options = globalOptions(call.argv.slice(1));
  const words = textsOf(options.operands);
  const at = words.findIndex((word, index) => word === "approvals" && words[index + 1] === "allow");
  if (at === 0) return !/^approvals allow (?:--help|-h)$/.test(call.args.join(" "));
  if (at < 0 || words[0] === "check") return false;
  // What a known launcher starts is judged in its own right.
  return HERMES.test(words[at - 1] ?? "") && !analysis.invocations.some(({ launcher }) => launcher === call);
}

function typesAllow({ program, args, stdin, code, writtenInputs }: Invocation): boolean {
  const isCode = code?.text !== undefined && code.language !== "shell";
  if (isCode && SPELLED_OUT.test(code.text) && TERMINAL_LIBRARY.test(code.text)) return true;
  return DRIVES_TERMINAL.test(program) && SPELLED_OUT.test([...args, stdin?.text ?? "", ...writtenInputs].join(" "));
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
