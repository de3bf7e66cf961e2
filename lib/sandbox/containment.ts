/** Rule families whose harm a sandbox contains. Losing work is not among them, since the project is writable. */
const OUTSIDE = /^(?:exec|net|system|process|container|hermes|permissions)\.|^script\.(?!deletes)/;
/** Rule families about files, whose harm is contained only while the user opens no further path. */
const FILES = /^(?:write|secret)\./;

/** Whether a sandbox prevents what a command rule would ask about. */
export function isPrevented(rule: string, opensPaths: boolean): boolean {
  return OUTSIDE.test(rule) || (!opensPaths && FILES.test(rule));
}
