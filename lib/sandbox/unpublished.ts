// Notices a server in a sandbox that nobody outside can reach.

import { readProc } from "../platform/tty.ts";

const LOOK_MS = 2000;
/** From here on are the ports that the kernel hands out, which tests and the relay listen on. */
const FIRST_UNCHOSEN_PORT = 32_768;
const LISTENING = /^ *\d+: \w+:(\w{4}) \w+:0000 0A /gm;

/** Reports, once, a port that a sandbox keeps listening on. `pid` gives a process in it. */
export function watchForServer(pid: () => string | undefined, report: (port: number) => void): Disposable {
  let before: readonly number[] = [];
  const timer = setInterval(() => {
    const tables = ["tcp", "tcp6"].map((name) => readProc(`${pid()}/net/${name}`));
    const ports = [...tables.join("").matchAll(LISTENING)].map(([, hex = ""]) => Number.parseInt(hex, 16));
    const lasting = ports.find((port) => port < FIRST_UNCHOSEN_PORT && before.includes(port));
    before = ports;
    if (lasting === undefined) return;
    clearInterval(timer);
    report(lasting);
  }, LOOK_MS);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}
