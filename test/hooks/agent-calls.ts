import { expect } from "bun:test";

const envelope = (event: string) => (tool_name: string, tool_input: unknown, cwd: string) => ({
  session_id: "s",
  hook_event_name: event,
  cwd,
  tool_name,
  tool_input,
});

const permission = (decision: string, reason: string) => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: decision, permissionDecisionReason: reason },
});

type Dialect = {
  call: (tool: string, input: unknown, cwd: string) => object;
  shell: string;
  silence: string;
  reply: (decision: string, reason: string) => object;
  canAsk: boolean;
  file: string;
};

/** Each agent's protocol, written out apart from the adapters. */
export const DIALECTS = {
  claude: {
    call: envelope("PreToolUse"),
    shell: "Bash",
    silence: "",
    reply: permission,
    canAsk: true,
    file: "~/.claude/settings.json",
  },
  codex: {
    call: envelope("PreToolUse"),
    shell: "Bash",
    silence: "",
    reply: permission,
    canAsk: false,
    file: "~/.codex/hooks.json",
  },
  cursor: {
    call: (tool, input, cwd) => ({
      cursor_version: "3.0.0",
      workspace_roots: [cwd],
      ...(tool.startsWith("before")
        ? { hook_event_name: tool, ...(input as object) }
        : { hook_event_name: "preToolUse", tool_name: tool, tool_input: input }),
    }),
    shell: "beforeShellExecution",
    silence: '{"permission":"allow"}\n',
    reply: (permission, reason) => ({ permission, user_message: reason, agent_message: reason }),
    canAsk: true,
    file: "~/.cursor/hooks.json",
  },
  gemini: {
    call: envelope("BeforeTool"),
    shell: "run_shell_command",
    silence: "{}\n",
    reply: (_, reason) => ({ decision: "deny", reason }),
    canAsk: false,
    file: "~/.gemini/settings.json",
  },
  copilot: {
    call: (toolName, toolArgs, cwd) => ({ sessionId: "s", timestamp: 1, cwd, toolName, toolArgs }),
    shell: "bash",
    silence: "",
    reply: (permissionDecision, permissionDecisionReason) => ({ permissionDecision, permissionDecisionReason }),
    canAsk: true,
    file: "~/.copilot/hooks/hermes.json",
  },
  vscode: {
    call: envelope("PreToolUse"),
    shell: "run_in_terminal",
    silence: "",
    reply: permission,
    canAsk: true,
    file: "~/.copilot/hooks/hermes-vscode.json",
  },
  "hermes-agent": {
    call: envelope("pre_tool_call"),
    shell: "terminal",
    silence: "",
    reply: (_, message) => ({ action: "block", message }),
    canAsk: false,
    file: "~/.hermes/config.yaml",
  },
} satisfies Record<string, Dialect>;

export type Name = keyof typeof DIALECTS;
export const NAMES = Object.keys(DIALECTS) as Name[];

/** What the agent would make of a run. Anything but an exact reply in its protocol fails the test. */
export function heard(name: Name, { code, stdout }: { code: number | null; stdout: string }) {
  const { silence, reply, canAsk } = DIALECTS[name];
  expect(code).toBe(0);
  if (stdout === silence) return { decision: "pass", reason: "" };
  const reason: string = JSON.parse(/"hermes (?:[^"\\]|\\.)*"/.exec(stdout)?.[0] ?? '""');
  const decision = canAsk && /":"ask"/.test(stdout) ? "ask" : "deny";
  expect(reason).not.toBe("");
  expect(JSON.parse(stdout)).toEqual(reply(decision, reason));
  return { decision, reason };
}
