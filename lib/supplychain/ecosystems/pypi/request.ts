import { unpinned, VARIABLE } from "../../installs/specs.ts";
import type { RequestedPackage } from "../../installs/types.ts";
import { parseRequirement } from "./requirement.ts";

/** PEP 508, or the `name@1.0` and `name@^1` of uvx and Poetry. */
export function pythonRequest(spec: string): RequestedPackage | undefined {
  const [, name, rest = ""] = /^\s*([A-Za-z\d][\w.-]*)\s*(?:\[[^\]]*\])?\s*([<>=!~@(].*)?$/s.exec(spec) ?? [];
  if (name !== undefined && VARIABLE.test(rest) && !/^@.*[:/]/s.test(rest))
    return { ...unpinned("PyPI", name), isUnresolved: true };
  const tag = /^@\s*([^:/\\]*)$/.exec(rest)?.[1];
  const clauses = tag === undefined ? rest : /^v?\d/.test(tag) ? `==${tag}` : /^[<>=!]/.test(tag) ? tag : "";
  const found = parseRequirement(
    name !== undefined && (tag !== undefined || !rest.startsWith("@")) ? name + clauses : spec,
  );
  // A malformed range still names the package.
  if (!found) return name === undefined ? undefined : unpinned("PyPI", name);
  const range = found.version === null ? clauses.replace(/;.*/s, "") || (tag ?? "") : "";
  return found.origin === "registry" ? { ...found, range } : undefined;
}
