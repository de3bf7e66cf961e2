/** A patch's file header. It is looser than any one agent's parser, so that it finds all that one of them would. */
const HEADER = /^\s*\*\*\*\s*(?:(?:add|update|delete|(move))\s+file|move\s+to):(.*)$/is;

/** The files that a `*** Begin Patch` text would create, change, delete or move. */
export function pathsInPatch(patch: string): string[] {
  return patch.split("\n").flatMap((line) => {
    // Rust and Python count a few control characters as space that JavaScript does not.
    const [, isMove, named] = HEADER.exec(line.replace(/\p{Cc}/gu, " ")) ?? [];
    if (named === undefined) return [];
    return (isMove ? named.split("->") : [named]).map((path) => path.trim());
  });
}
