import type { Invocation } from "../../shell/types.ts";

const NAMES =
  "npm|npx|pnpm|pn|pnpx|pnx|yarn|yarnpkg|bun|bunx|deno|dx|corepack|ni|nci|nlx|nr|nup|nun|na|pip|pipx|pipenv|uv|uvx|poetry|pdm|hatch|python|py|pypy|cargo|gem|bundler?";
const MANAGER = new RegExp(String.raw`^(${NAMES})(?:-?[\d.]+)?(?:\.ps1)?$`);

/** A package manager's name in any text, unless an everyday command follows that names no package. */
export const MENTIONS_MANAGER: RegExp = new RegExp(
  String.raw`(?<![\w.-])(?:${NAMES})(?:-?[\d.]+)?(?![\w:/-])(?!(?<=npm) (?:ci|test|start|run)(?:\s|$))`,
);

/** Whether shell text is worth parsing for the packages that it names. */
export function mayInstall(text: string): boolean {
  return MENTIONS_MANAGER.test(text);
}

/** The package manager that a call starts, without a version such as pip3.12's. No other command loads the rest of this folder. */
export function managerNameOf({ program }: Pick<Invocation, "program">): string | undefined {
  return MANAGER.exec(program)?.[1];
}

/** Whether a call is worth loading the readers of installs for. Running a script, the commonest call of all, is not. */
export function mayHavePlan(call: Invocation): boolean {
  const [manager, first = ""] = [managerNameOf(call), call.args[0]];
  if (manager === undefined) return registersServer(call);
  if (manager === "npm") return !/^(?:test|start|run)$/.test(first);
  return !/^(?:python|py|pypy)$/.test(manager) || first.startsWith("-");
}

const MCP_HOST =
  /^(?:claude(?:-code)?|codex|gemini(?:-cli)?|qwen(?:-code)?|copilot|cursor(?:-agent)?|agent|amp|droid|opencode|auggie|cline|kimi|q|kiro(?:-cli)?|hermes|code(?:-insiders|-oss)?|codium|windsurf)$/;

/** Whether a call adds an MCP server to an agent's or an editor's settings. */
export function registersServer({ program, args }: Invocation): boolean {
  return (
    MCP_HOST.test(program) &&
    args.some(
      (arg, at) => /^--add-mcp(?:=|$)/.test(arg) || (/^add(?:-json)?$/.test(arg) && args.lastIndexOf("mcp", at) >= 0),
    )
  );
}
