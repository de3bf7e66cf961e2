// The refused calls as a seccomp program, which is what bubblewrap takes. See seccomp(2).
import { errnoOf, type RefusedCall } from "./refused.ts";

/** A classic BPF instruction. A jump says how many of the following ones it skips. */
type Instruction = readonly [code: number, skipIfTrue: number, skipIfFalse: number, operand: number];

/** The kernel's AUDIT_ARCH values, in the order of a call's numbers. A 64-bit process can make 32-bit calls too. */
const ARCHITECTURES: readonly number[] = [0xc000_003e, 0x4000_0003, 0xc000_00b7, 0x4000_0028];

/** x32 passes for x86-64, and sets this bit in numbers of its own. */
const X32_BIT = 0x4000_0000;

/** Offsets in `struct seccomp_data`. An argument has 8 bytes, the low half first. */
const [NUMBER, ARCHITECTURE, ARGUMENTS] = [0, 4, 16];

const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const and = (mask: number): Instruction => [0x54, 0, 0, mask];
const fail = (errno: number): Instruction => [0x06, 0, 0, 0x0005_0000 | errno];
const ALLOW: Instruction = [0x06, 0, 0, 0x7fff_0000];
const NO_SUCH_CALL: Instruction = fail(errnoOf({ seemsAbsent: true }));

/** Runs `body` only if the loaded word is `value`. */
function ifEqual(value: number, body: readonly Instruction[]): Instruction[] {
  return [[0x15, 0, body.length, value], ...body];
}

function refusal(call: RefusedCall, number: number): Instruction[] {
  const { when } = call;
  const refuse = [fail(errnoOf(call))];
  const body = when ? [load(ARGUMENTS + 8 * when.argument), and(when.mask), ...ifEqual(when.value, refuse)] : refuse;
  return [load(NUMBER), ...ifEqual(number, body)];
}

export function seccompProgram(calls: readonly RefusedCall[]): Uint8Array {
  const sections = ARCHITECTURES.flatMap((architecture, column) =>
    ifEqual(architecture, [
      ...calls.flatMap((call) => {
        const number = call.numbers[column];
        return typeof number === "number" ? refusal(call, number) : [];
      }),
      ALLOW,
    ]),
  );
  const noX32 = [load(NUMBER), and(X32_BIT), ...ifEqual(X32_BIT, [NO_SUCH_CALL])];
  const program = [...noX32, load(ARCHITECTURE), ...sections, NO_SUCH_CALL];
  const words = program.flatMap(([code, ifTrue, ifFalse, operand]) => [
    code | (ifTrue << 16) | (ifFalse << 24),
    operand,
  ]);
  return new Uint8Array(Uint32Array.from(words).buffer);
}
