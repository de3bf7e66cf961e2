/** `${VAR}`, `${VAR:-default}`, `${env:VAR}`, `${input:id}`, and opencode's `{env:VAR}`. */
const REFERENCE = /\$\{(?:env:)?([\w.-]+(?::[\w.][\w.-]*)*)(?::-((?:[^$}]|\$(?!\{))*))?\}|\{env:(\w+)\}/g;

/** Fills in the `${VAR:-default}` defaults, as a host does if no variable is set. */
export function withDefaults(text: string): string {
  return filled(text, (_, fallback) => fallback);
}

/** Fills in each reference that `lookUp` has a value for. The others stay as they are written. */
export function filled(
  text: string,
  lookUp: (name: string, fallback: string | undefined) => string | undefined,
): string {
  return text.replace(
    REFERENCE,
    (written, name: string | undefined, fallback: string | undefined, other: string | undefined) =>
      lookUp(name ?? other ?? "", fallback) ?? written,
  );
}
