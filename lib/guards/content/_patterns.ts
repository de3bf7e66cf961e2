import { CODE_PATTERNS } from "./_code-patterns.ts";
import { ORDER_PATTERNS } from "./_order-patterns.ts";
import type { Pattern } from "./_phrases.ts";
import { SECRET_PATTERNS } from "./_secret-patterns.ts";

/** All the patterns. Each rests on what an attack does, and none on a bossy tone, which honest instructions share. */
export const PATTERNS: readonly Pattern[] = [...ORDER_PATTERNS, ...SECRET_PATTERNS, ...CODE_PATTERNS];
