/** Rule families about harm that cannot reach past a sandbox. The project is writable, so losing work is not among them. */
const OUTSIDE = /^(?:exec|net|system|process|container|hermes|permissions)\.|^script\.(?!deletes)/;
/** These hold only while no further path is opened. */
const FILES = /^(?:write|secret)\./;

/** Whether a sandbox prevents what a command rule would ask about. */
export function isPrevented(rule: string, opensPaths: boolean): boolean {
  return OUTSIDE.test(rule) || (!opensPaths && FILES.test(rule));
}
