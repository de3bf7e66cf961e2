// The system calls that a sandbox refuses. Those that need a capability are not listed, since it has none.

/** The groups that a user may let through, because debuggers and browsers need them. */
export type LiftableCalls = "ptrace" | "namespaces";

/** A call's number on x86-64, i386, arm64 and 32-bit Arm, from the kernel's tables. */
type CallNumbers = readonly [x64: number | null, i386: number, arm64: number | null, arm: number | null];

export interface RefusedCall {
  readonly name: string;
  readonly numbers: CallNumbers;
  readonly group?: LiftableCalls;
  /** Refuses it only if the low 32 bits of this argument, under the mask, have this value. */
  readonly when?: { readonly argument: number; readonly mask: number; readonly value: number };
  /** It seems absent rather than forbidden, so that programs fall back to an older call. */
  readonly seemsAbsent?: true;
}

const CLONE_NEWUSER = 0x1000_0000;
const TIOCSTI = 0x5412;
const TIOCLINUX = 0x541c;
const AF_VSOCK = 40;
const SYS_SOCKET = 1;

const NEW_USER: RefusedCall["when"] = { argument: 0, mask: CLONE_NEWUSER, value: CLONE_NEWUSER };
const equals = (argument: number, value: number): RefusedCall["when"] => ({ argument, mask: 0xffff_ffff, value });

const REFUSED: readonly RefusedCall[] = [
  // No namespace separates the keyrings, which hold Kerberos tickets and the keys of encrypted homes.
  { name: "add_key", numbers: [248, 286, 217, 309] },
  { name: "request_key", numbers: [249, 287, 218, 310] },
  { name: "keyctl", numbers: [250, 288, 219, 311] },

  // Reaching into another process.
  { name: "ptrace", numbers: [101, 26, 117, 26], group: "ptrace" },
  { name: "process_vm_readv", numbers: [310, 347, 270, 376], group: "ptrace" },
  { name: "process_vm_writev", numbers: [311, 348, 271, 377], group: "ptrace" },
  { name: "pidfd_getfd", numbers: [438, 438, 438, 438], group: "ptrace" },

  // A new user namespace gives every capability back. A filter cannot read clone3's flags, which lie in memory.
  { name: "unshare", numbers: [272, 310, 97, 337], group: "namespaces", when: NEW_USER },
  { name: "clone", numbers: [56, 120, 220, 120], group: "namespaces", when: NEW_USER },
  { name: "clone3", numbers: [435, 435, 435, 435], group: "namespaces", seemsAbsent: true },

  // The kernel's log, and the usual footholds of kernel exploits. io_uring also opens sockets past this filter.
  { name: "bpf", numbers: [321, 357, 280, 386] },
  { name: "perf_event_open", numbers: [298, 336, 241, 364] },
  { name: "userfaultfd", numbers: [323, 374, 282, 388] },
  { name: "syslog", numbers: [103, 103, 116, 103] },
  { name: "io_uring_setup", numbers: [425, 425, 425, 425], seemsAbsent: true },

  // Typing into the terminal.
  { name: "ioctl", numbers: [16, 54, 29, 54], when: equals(1, TIOCSTI) },
  { name: "ioctl", numbers: [16, 54, 29, 54], when: equals(1, TIOCLINUX) },

  // A virtual machine's socket to its host knows no network namespace. i386's older call hides the socket's kind.
  { name: "socket", numbers: [41, 359, 198, 281], when: equals(0, AF_VSOCK) },
  { name: "socketcall", numbers: [null, 102, null, null], when: equals(0, SYS_SOCKET), seemsAbsent: true },
];

export function refusedCalls(lifted: readonly LiftableCalls[]): RefusedCall[] {
  return REFUSED.filter(({ group }) => !group || !lifted.includes(group));
}

const [EPERM, ENOSYS] = [1, 38];

/** The error that a refused call gives. These are Linux's numbers, whatever the host. */
export function errnoOf({ seemsAbsent }: Pick<RefusedCall, "seemsAbsent">): number {
  return seemsAbsent ? ENOSYS : EPERM;
}
