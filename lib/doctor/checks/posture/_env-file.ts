import type { WrittenValue } from "../../../config/written.ts";
import { secretKindOf } from "../../../redact/names.ts";
import { redact } from "../../../redact/redact.ts";

/** Values that are no secret: a switch, a count, a reference to a variable, or a blank to be filled in. */
const NO_SECRET = /^(?:|true|false|yes|no|on|off|none|null|\d{1,7}|<.*>|your[-_ ].*|change[-_ ]?me|\$\w+)$|\$\{\w+\}/i;

/** Whether a variable or key holds a secret itself, as opposed to a switch, a count or a `${REFERENCE}`. */
export function holdsSecret({ name, value }: Pick<WrittenValue, "name" | "value">): boolean {
  if (typeof value !== "string" || NO_SECRET.test(value)) return false;
  const kind = secretKindOf(name);
  // A known key's shape or a password in a URL tells, whatever the name.
  return (kind !== undefined && kind !== "key") || redact(value) !== value;
}
