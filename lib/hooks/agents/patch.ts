/** Looser than any one agent's parser, so that it finds every header that one of them would. */
const HEADER = /^\s*\*\*\*\s*(?:(?:add|update|delete|(move))\s+file|move\s+to):(.*)$/is;

/** The files that a `*** Begin Patch` text would create, change, delete or move. */
export function pathsInPatch(patch: string): string[] {
  return patch.split("\n").flatMap((line) => {
    const [, isMove, named] = HEADER.exec(line) ?? [];
    if (named === undefined) return [];
    // Rust and Python trim a few control characters that JavaScript does not.
    return (isMove ? named.split("->") : [named]).map((path) => path.replace(/\p{Cc}/gu, " ").trim());
  });
}
