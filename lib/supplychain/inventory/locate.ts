import { lazy } from "../../platform/lazy.ts";
import type { Entry, Graph, Located } from "./types.ts";

export interface Place {
  readonly path: string;
  readonly line: number | null;
}

/** Answers questions about one source's entries, doing each piece of work at most once. */
interface Locator {
  readonly place: (entry: Entry) => Place;
  /** The direct dependencies that bring an entry in, where the file says. */
  readonly via: (entry: Entry) => string[];
}

/** The most entries of one file to explain, since each answer walks the graph. */
const MAX_EXPLAINED = 200;

export function locatorFor(source: Located): Locator {
  let explained = 0;
  const lines = lazy(source.lines);
  const upward = lazy(() => {
    const graph = source.graph?.();
    const dependents = new Map<string, string[]>();
    for (const [parent, children] of graph?.dependencies ?? []) {
      for (const child of children) dependents.get(child)?.push(parent) ?? dependents.set(child, [parent]);
    }
    const direct = new Set(graph?.direct);
    return { dependents, direct: source.entries.filter((entry) => direct.has(entry.key)) };
  });
  return {
    place: (entry) => ({ path: entry.path ?? source.path, line: lines().get(entry.key) ?? null }),
    via: (entry) => {
      if (++explained > MAX_EXPLAINED) return [];
      const { dependents, direct } = upward();
      const above = new Set([entry.key]);
      for (const key of above) for (const parent of dependents.get(key) ?? []) above.add(parent);
      return direct.filter(({ key }) => key !== entry.key && above.has(key)).map(({ name }) => name);
    },
  };
}

/** A graph for a file that does not say what the project asks for: whatever nothing else requires is direct. */
export function rootedAtUnrequired(dependencies: ReadonlyMap<string, readonly string[]>): Graph {
  const required = new Set([...dependencies.values()].flat());
  return { dependencies, direct: [...dependencies.keys()].filter((key) => !required.has(key)) };
}
