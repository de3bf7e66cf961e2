import { isTable } from "../platform/data.ts";
import { lazy } from "../platform/lazy.ts";
import { listKindOf, secretKindOf } from "./names.ts";
import { HIDDEN, hinted } from "./secret.ts";

// Loaded late: every command may have to print a message, but most print none.
const detectors = lazy((): typeof import("./scan.ts") => require("./scan.ts"));

export function redact(text: string): string {
  const { masked, scanText } = detectors();
  return masked(text, scanText(text).secrets);
}

/** A copy of parsed data with its secrets masked, judging each value by its key as well. */
export function redactData(value: unknown, key = ""): unknown {
  if (Array.isArray(value)) {
    const itemName = /^(?:password|token)$/.test(listKindOf(key) ?? "") ? key.replace(/(?<!s)s$/i, "") : key;
    // In an argument list, a flag names the item after it.
    return value.map((item, index) =>
      redactData(item, /^--[\w-]+$/.test(String(value[index - 1])) ? String(value[index - 1]) : itemName),
    );
  }
  if (isTable(value))
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, redactData(inner, name)]));
  const kind = secretKindOf(key);
  if (typeof value === "number" && kind === "password") return HIDDEN;
  if (typeof value !== "string") return value;
  if (!kind || kind === "key" || /^(?:\$\{\w+\}|--[\w-]+|)$/.test(value)) return redact(value);
  return kind === "password" ? HIDDEN : hinted(value);
}
