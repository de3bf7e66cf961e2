/** The guards: whether a path, a URL or a command should be allowed, and what may be shown of it. */

export * from "./command/mod.ts";
export * from "./content/mod.ts";
export * from "./env/mod.ts";
export * from "./http/mod.ts";
export * from "./path/mod.ts";
export * from "./redact/mod.ts";
export * from "./url/mod.ts";
export { type Decision, type Finding, type Verdict, verdictOf } from "./verdict.ts";
