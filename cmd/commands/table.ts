import type { Group } from "../cli/command.ts";

/** Every command. One `import()` each, so that a run loads only what it needs. */
export const HERMES: Group = {
  description: "Finds known-malicious packages, and guards commands, paths and URLs",
  commands: {
    setup: async () => (await import("./setup.ts")).setup,
    status: async () => (await import("./status.ts")).status,
    doctor: async () => (await import("./doctor/doctor.ts")).doctor,
    inventory: async () => (await import("./inventory.ts")).inventory,
    advisories: async () => (await import("./advisories/advisories.ts")).advisories,
    security: async () => (await import("./security.ts")).security,
    mcp: async () => (await import("./mcp/mcp.ts")).mcp,
    scan: async () => (await import("./scan/scan.ts")).scan,
    guard: async () => (await import("./guard/guard.ts")).guard,
    hook: async () => (await import("./hook/hook.ts")).hook,
    approvals: async () => (await import("./approvals/approvals.ts")).approvals,
    pairing: async () => (await import("./pairing.ts")).pairing,
    check: async () => (await import("./check.ts")).check,
    fetch: async () => (await import("./fetch.ts")).fetch,
    redact: async () => (await import("./redact.ts")).redact,
    deps: async () => (await import("./deps.ts")).deps,
    tools: async () => (await import("./tools.ts")).tools,
    verify: async () => (await import("./verify.ts")).verify,
    config: async () => (await import("./config.ts")).config,
    completion: async () => (await import("./completion.ts")).completion,
    _complete: async () => (await import("./complete.ts")).completerFor(HERMES),
    _relay: async () => (await import("./relay.ts")).relay,
    _refresh: async () => (await import("./advisories/refresh.ts")).refresh,
  },
  examples: ["setup", "doctor", "guard -- git push --force", "advisories show chalk-debug-2025-09"],
};
