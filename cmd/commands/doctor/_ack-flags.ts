export const ACK_FLAGS = {
  ack: { valueHint: "ID", repeats: true, description: "Acknowledge an advisory, so that it no longer fails the run" },
  unack: { valueHint: "ID", repeats: true, description: "Take an acknowledgement back" },
  package: { valueHint: "NAME@VERSION", description: "Acknowledge only this package" },
  until: { valueHint: "DATE", description: "Let the acknowledgement expire after this day" },
  reason: { valueHint: "TEXT", description: "Record why; reports show it" },
  project: { description: "Use the project's .hermes.yaml instead of your own settings" },
} as const;
