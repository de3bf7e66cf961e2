/** `${VAR}`, `${VAR:-default}`, `${env:VAR}`, `${input:id}`, and opencode's `{env:VAR}`. */
const REFERENCE = /\$\{(?:env:)?([\w:.-]+?)(?::-([^}]*))?\}|\{env:(\w+)\}/g;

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
