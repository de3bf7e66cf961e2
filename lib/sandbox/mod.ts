/** A boundary that the operating system enforces: bubblewrap or a container, and the one way out of it. */

export type { SandboxSupport } from "./backends.ts";
export { isPrevented } from "./containment.ts";
export { HostList } from "./egress/hosts.ts";
export { startRelay } from "./egress/relay.ts";
export { cleanEnvironment, passedVariables } from "./environment.ts";
export type { Outcome } from "./run.ts";
export type { Request } from "./types.ts";
