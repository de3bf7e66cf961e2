/** Masks secrets in text, in streams and in parsed data. */

export { secretKindOf } from "./names.ts";
export { redact, redactData } from "./redact.ts";
export { Redactor } from "./stream.ts";
