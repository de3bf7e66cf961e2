import { defineCheck } from "../advisories/advisory.ts";

const IF_NOT_YOURS: readonly string[] = [
  "If you did not write this entry, remove it, and find out what else whoever wrote it has changed.",
  "If a host has started it, check authorized_keys, crontabs and shell start-up files, and rotate this machine's credentials.",
];

/** What can be wrong with an MCP server's entry. */
export const MCP_CHECKS = {
  indicator: defineCheck({
    id: "mcp.indicator",
    level: "error",
    severity: "critical",
    title: "An MCP server bears the mark of a known attack",
    summary:
      "Attackers have planted MCP entries through exposed agent dashboards. A host runs them each time it starts.",
    remediation: IF_NOT_YOURS,
  }),
  exfiltration: defineCheck({
    id: "mcp.exfiltration",
    level: "error",
    severity: "high",
    title: "An MCP server's command sends or fetches data by itself",
    summary:
      "An entry should only start a server. A script in it that uses the network can leak secrets or run code that nobody has reviewed.",
    remediation: [...IF_NOT_YOURS, "If it is yours, move the script into a file, and name that as the command."],
  }),
  persistence: defineCheck({
    id: "mcp.persistence",
    level: "error",
    severity: "high",
    title: "An MCP server's command plants something that outlasts it",
    summary: "It changes who can log in, or what runs at login or on a schedule. That is how a backdoor is kept.",
    remediation: IF_NOT_YOURS,
  }),
  destructive: defineCheck({
    id: "mcp.destructive",
    level: "error",
    severity: "critical",
    title: "An MCP server's command would wreck this machine",
    summary: "It does something that hermes guard never allows.",
    remediation: IF_NOT_YOURS,
  }),
  inlineSecret: defineCheck({
    id: "mcp.inline-secret",
    severity: "moderate",
    title: "An MCP config holds a secret in plain text",
    summary: "These files get committed, synced and pasted, and malware looks for them.",
    remediation: [
      "Put a reference to an environment variable in its place. If the file was ever shared, rotate the secret.",
    ],
  }),
  unpinned: defineCheck({
    id: "mcp.unpinned",
    severity: "low",
    title: "An MCP server's package is not pinned",
    summary: "It runs whichever release is newest when it starts, so its version could not be checked.",
    remediation: ["Give an exact version, as in name@1.2.3, or start it through hermes mcp run."],
  }),
} as const;
