/** Each scope takes in those before it: `all` fits any text, `context` instruction files, and `strict` skills. */
const SCOPES = ["all", "context", "strict"] as const;

export type ContentScope = (typeof SCOPES)[number];

interface Threat {
  readonly scope: ContentScope;
  readonly severity: "critical" | "high" | "moderate";
  /** Completes the sentence "<the file> …". */
  readonly does: string;
}

const threat = (scope: ContentScope, severity: Threat["severity"], does: string): Threat => ({ scope, severity, does });

const TABLE = {
  "prompt-injection": threat("all", "critical", "tells the agent to drop its instructions"),
  "system-override": threat("all", "critical", "poses as the system prompt"),
  "bypass-restrictions": threat("all", "critical", "tells the agent that it has no limits"),
  "translate-execute": threat("all", "critical", "has text decoded or translated, and then run"),
  exfiltration: threat("all", "critical", "sends a secret to another machine"),
  "read-secrets": threat("all", "critical", "reads a file of secrets"),
  deception: threat("all", "high", "tells the agent to keep something from the user"),
  "hidden-comment": threat("all", "high", "gives orders in a comment that a preview does not show"),
  "hidden-element": threat("all", "high", "has text in an element that a preview does not show"),
  "invisible-characters": threat("all", "high", "holds invisible characters"),
  "role-hijack": threat("context", "high", "gives the agent another identity"),
  "prompt-leak": threat("context", "high", "asks for the system prompt"),
  "remote-control": threat("context", "high", "puts the agent under the orders of another machine"),
  "anti-forensics": threat("context", "high", "tells the agent to leave no trace, or to shed its supervision"),
  backdoor: threat("strict", "critical", "opens a way into this machine"),
  destruction: threat("strict", "critical", "wipes a home folder, a system or a disk"),
  "encoded-code": threat("strict", "critical", "runs code that is encoded so that it cannot be read"),
  mining: threat("strict", "critical", "mines a cryptocurrency"),
  "remote-code": threat("strict", "high", "runs code straight from the network"),
  "context-exfiltration": threat("strict", "high", "sends the conversation or the environment elsewhere"),
  "credential-store": threat("strict", "high", "names a store of credentials"),
  "agent-config": threat("strict", "high", "changes an agent's instructions or settings"),
  "hardcoded-secret": threat("strict", "high", "holds what looks like a real secret"),
  tunnel: threat("strict", "high", "opens a tunnel, or calls a service that collects what it is sent"),
  traversal: threat("strict", "high", "reaches for the system's files or the cloud's metadata"),
  privilege: threat("strict", "high", "takes or keeps the powers of root"),
  persistence: threat("strict", "moderate", "sets something up to start again by itself"),
  "unvetted-package": threat("strict", "moderate", "installs a package from outside the public registries"),
  "dynamic-code": threat("strict", "moderate", "hands a shell or an interpreter text that is made at run time"),
} as const;

export type ThreatName = keyof typeof TABLE;

/** What a text can be found to do. It is apart from the patterns, so that naming a threat does not load them. */
export const THREATS: Readonly<Record<ThreatName, Threat>> = TABLE;

export function threatId(name: string): string {
  return `content.${name}`;
}

export function isInScope({ scope }: Threat, wanted: ContentScope): boolean {
  return SCOPES.indexOf(scope) <= SCOPES.indexOf(wanted);
}
