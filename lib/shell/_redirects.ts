import type { Redirection } from "unbash";
import type { Expander } from "./_expand.ts";
import { LIMITS } from "./_frame.ts";
import { type Redirect, ShellError, type Stream } from "./types.ts";
import { literal } from "./words.ts";

/** The files that redirections open, and the standard input that they leave the command with. */
export function resolveRedirections(
  nodes: readonly Redirection[],
  expander: Expander,
  inherited: Stream | undefined,
): { redirects: Redirect[]; stdin: Stream | undefined } {
  const redirects: Redirect[] = [];
  let stdin = inherited;
  for (const node of nodes) {
    const fd =
      node.descriptor?.type === "FileDescriptor" ? node.descriptor.value : node.operator.startsWith("<") ? 0 : 1;
    if (node.type === "HereDoc") {
      const { text, feeds } = node.body.parts
        ? expander.body(node.body.parts)
        : literal(node.delimiter?.quoted ? node.body.text : node.body.text.replace(/\\([$`\\])/g, "$1"));
      if (fd === 0) stdin = { text, feeds, isHeredoc: true };
      continue;
    }
    if (!node.target) throw new ShellError("malformed", `nothing follows ${node.operator}`);
    if (node.type === "HereString") {
      const { text, feeds } = expander.single(node.target);
      if (fd === 0) stdin = { text, feeds, isHeredoc: true };
      continue;
    }
    for (const target of expander.fields(node.target)) {
      if (node.operator.endsWith("&") && /^\d*-?$/.test(target.text)) continue;
      const mode =
        node.operator === "<" || node.operator === "<&" ? "read" : node.operator.endsWith(">>") ? "append" : "write";
      if (redirects.push({ mode, fd, target }) > LIMITS.redirections)
        throw new ShellError("limit", `one command has more than ${LIMITS.redirections} redirections`);
      if (mode === "read" && fd === 0) stdin = target.pipe ?? { feeds: [], file: target };
    }
  }
  return { redirects, stdin };
}
