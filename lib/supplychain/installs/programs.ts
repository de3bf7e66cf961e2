import type { Invocation } from "../../shell/types.ts";

const MANAGER =
  /^(npm|npx|pnpm|pn|pnpx|pnx|yarn|yarnpkg|bun|bunx|deno|dx|corepack|ni|nci|nlx|nr|nup|nun|na|pip|pipx|pipenv|uv|uvx|poetry|pdm|hatch|python|py|pypy|cargo|gem|bundler?)(?:-?[\d.]+)?(?:\.ps1)?$/;

/** The package manager that a call starts, without a version such as pip3.12's. No other command loads the rest of this folder. */
export function managerNameOf({ program }: Pick<Invocation, "program">): string | undefined {
  return MANAGER.exec(program)?.[1];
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
