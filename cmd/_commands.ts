import type { Group } from "./_command.ts";

/** Every command. One `import()` each, so that a run loads only what it needs. */
export const HERMES: Group = {
  description: "Finds known-malicious packages, and guards commands, paths and URLs",
  commands: {
    doctor: async () => (await import("./doctor.ts")).doctor,
    inventory: async () => (await import("./inventory.ts")).inventory,
    advisories: async () => (await import("./advisories.ts")).advisories,
    security: async () => (await import("./security.ts")).security,
    mcp: async () => (await import("./mcp.ts")).mcp,
    scan: async () => (await import("./scan.ts")).scan,
    guard: async () => (await import("./guard.ts")).guard,
    hook: async () => (await import("./hook.ts")).hook,
    approvals: async () => (await import("./approvals.ts")).approvals,
    check: async () => (await import("./check.ts")).check,
    fetch: async () => (await import("./fetch.ts")).fetch,
    redact: async () => (await import("./redact.ts")).redact,
    deps: async () => (await import("./deps.ts")).deps,
    tools: async () => (await import("./tools.ts")).tools,
    verify: async () => (await import("./verify.ts")).verify,
    config: async () => (await import("./config.ts")).config,
    completion: async () => (await import("./completion.ts")).completion,
    _complete: async () => (await import("./_complete.ts")).complete,
    _relay: async () => (await import("./_relay.ts")).relay,
  },
  examples: ["doctor", "guard -- git push --force", "advisories show chalk-debug-2025-09"],
};
