import type { Machine } from "./machine.ts";
import { tool } from "./tools.ts";

// The arguments are wrong on purpose: a call that reaches the kernel does nothing, and fails in another way.
const REFUSED = {
  add_key: "add_key, 0, 0, 0",
  request_key: "request_key, 0, 0, 0",
  keyctl: "keyctl, 0, 0, 0",
  ptrace: "ptrace, 2, -1, 0",
  process_vm_readv: "process_vm_readv, 0, 0, 0, 0, 0, 1",
  process_vm_writev: "process_vm_writev, 0, 0, 0, 0, 0, 1",
  pidfd_getfd: "pidfd_getfd, -1, 0, 0",
  "unshare user": "unshare, CLONE_NEWUSER | 1",
  "clone user": "clone, CLONE_NEWUSER | CLONE_FS, 0, 0",
  clone3: "clone3, 0, 0",
  bpf: "bpf, -1, 0, 0",
  perf_event_open: "perf_event_open, 0, 0, 0, 0, -1",
  userfaultfd: "userfaultfd, -1",
  syslog: "syslog, -1, 0, 0",
  io_uring_setup: "io_uring_setup, 0, 0",
  "ioctl TIOCSTI": "ioctl, -1, TIOCSTI, 0",
  "ioctl TIOCSTI with high bits": "ioctl, -1, TIOCSTI | 1L << 32, 0",
  "ioctl TIOCLINUX": "ioctl, -1, TIOCLINUX, 0",
  "socket vsock": "socket, AF_VSOCK, -1, 0",
};
const PASSING = {
  "unshare files": "unshare, CLONE_FILES | 1",
  "clone thread": "clone, CLONE_THREAD, 0, 0",
  "ioctl TCGETS": "ioctl, -1, TCGETS, 0",
  "socket inet": "socket, AF_INET, -1, 0",
};
const I386 = process.arch === "x64" ? { "i386 keyctl": 288, "i386 ptrace": 26 } : {};

export const CALLS = { refused: [...Object.keys(REFUSED), ...Object.keys(I386)] };

const SOURCE = `#define _GNU_SOURCE
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>
void say(const char *name, int error) { if (error == EPERM || error == ENOSYS) puts(name); }
int main() {
  long result;
${Object.entries({ ...REFUSED, ...PASSING })
  .map(([name, call]) => `  errno = 0; syscall(SYS_${call}); say("${name}", errno);`)
  .join("\n")}
${Object.entries({ ...I386, ...(process.arch === "x64" && { "i386 getpid": 20 }) })
  .map(
    ([name, number]) =>
      `  asm volatile("int $0x80" : "=a"(result) : "a"(${number}), "b"(2), "c"(-1)); say("${name}", -result);`,
  )
  .join("\n")}
}
`;

/** Adds ./probe, which prints the system calls that are refused to it. */
export async function compileProbe(machine: Machine) {
  await machine.write({ "probe.c": SOURCE }).must([...tool("cc"), "-static", "probe.c", "-o", "probe"]);
  return machine;
}

export const refusedIn = ({ stdout }: { stdout: string }) => stdout.trim().split("\n");
