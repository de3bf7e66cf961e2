/** Maps offsets to line numbers in one pass. The offsets must not decrease. */
export function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let nextBreak = text.indexOf("\n");
  return (offset) => {
    for (; nextBreak >= 0 && nextBreak < offset; line++) nextBreak = text.indexOf("\n", nextBreak + 1);
    return line;
  };
}

/** Makes repeated names unique, in order: `a`, `a#2`, `a#3`. */
export function uniqueKeys(): (name: string) => string {
  const counts = new Map<string, number>();
  return (name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name}#${count}`;
  };
}

/** The line of each match of a global pattern, by its first group, numbered as {@link uniqueKeys} does. */
export function matchLines(text: string, pattern: RegExp): Map<string, number> {
  const lineAt = lineCounter(text);
  const keyFor = uniqueKeys();
  const lines = new Map<string, number>();
  for (const match of text.matchAll(pattern)) lines.set(keyFor(match[1] ?? ""), lineAt(match.index));
  return lines;
}

/** The lines of JSON members whose names are unique and given in the file's order. */
export function memberLines(text: string, names: readonly string[]): Map<string, number> {
  const lineAt = lineCounter(text);
  const lines = new Map<string, number>();
  let offset = 0;
  for (const name of names) {
    offset = text.indexOf(`"${name}":`, offset);
    // Spaced or escaped differently from how the tools write it, which takes the slower way.
    if (offset < 0) return matchLines(text.replaceAll("\\/", "/"), /"([^"\n]*)"\s*:\s*[{[]/g);
    lines.set(name, lineAt(offset));
  }
  return lines;
}

/** The key under which {@link jsonLines} files the member at this path. */
export function jsonPath(...steps: readonly (string | number)[]): string {
  return steps.join("\0");
}

/** The line of every member of a valid JSON or JSONC text, down to `maxDepth`. */
export function jsonLines(text: string, maxDepth: number): Map<string, number> {
  const lineAt = lineCounter(text);
  const lines = new Map<string, number>();
  const steps: (string | number)[] = [];
  for (const { 0: token, 1: name, 2: colon, index } of text.matchAll(JSON_TOKEN)) {
    const last = steps.length - 1;
    const step = steps[last];
    if (token === "{" || token === "[") steps.push(token === "[" ? 0 : "");
    else if (token === "}" || token === "]") steps.pop();
    else if (token === "," && typeof step === "number") steps[last] = step + 1;
    else if (colon !== undefined && steps.length <= maxDepth) {
      steps[last] = name?.replaceAll("\\/", "/") ?? "";
      lines.set(jsonPath(...steps), lineAt(index));
    }
  }
  return lines;
}

const JSON_TOKEN = /"([^"\\]*(?:\\.[^"\\]*)*)"(\s*:)?|\/\/.*|\/\*[\s\S]*?\*\/|[{}[\],]/g;
