import type { WrittenValue } from "../../../config/written.ts";
import { secretKindOf } from "../../../redact/names.ts";
import { redact } from "../../../redact/redact.ts";

/** Whether a value is a switch, a count or a blank to be filled in, where a secret might stand. */
export function isPlaceholder(value: string): boolean {
  return /^(?:|true|false|yes|no|on|off|none|null|\d{1,7}|<.*>|your[-_ ].*|change[-_ ]?me)$/i.test(value);
}

const REFERENCE = /^\$\w+$|\$\{\w+\}/;

/** Whether a variable or key holds a secret itself, as opposed to a switch, a count or a `${REFERENCE}`. */
export function holdsSecret({ name, value }: Pick<WrittenValue, "name" | "value">): boolean {
  if (typeof value !== "string" || isPlaceholder(value) || REFERENCE.test(value)) return false;
  const kind = secretKindOf(name);
  // A known key's shape or a password in a URL tells, whatever the name.
  return (kind !== undefined && kind !== "key") || redact(value) !== value;
}
