import { lazy } from "../../platform/lazy.ts";
import type { Invocation } from "../../shell/types.ts";
import type { RuleContext } from "./context.ts";
import type { Evidence } from "./evidence/evidence.ts";
import type { Loss } from "./rule.ts";

/** Loaded on first use, since most commands raise no question. */
const loaded = lazy((): { Evidence: typeof Evidence } => require("./evidence/evidence.ts"));

/** Puts a question about a call to the disk and to git, for a hit's `weigh`. */
export function byEvidence(call: Invocation, context: RuleContext, ask: (evidence: Evidence) => Loss): () => Loss {
  return () => loaded().Evidence.consult(call, context, ask);
}
