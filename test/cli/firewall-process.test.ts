// Behind the firewall hermes stays, as the program's parent. That must not show.
import { expect, test } from "bun:test";
import { chmodSync, existsSync } from "node:fs";
import { HERMES, Machine } from "../support/machine.ts";

const GUARD = [HERMES, "guard", "--firewall", "--"];

/** Counts the signals that it gets for a moment after the first, and exits with 40 more than that. */
const COUNTER = `let count = 0;
for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => count++ || setTimeout(() => process.exit(40 + count), 400));
console.log("ready", process.pid, process.env.SSL_CERT_FILE, process.stdin.isTTY);
setInterval(() => {}, 1000);`;

async function started(argv) {
  const child = new Machine({ "count.js": COUNTER }).spawn(argv);
  const { value } = await child.stdout.getReader().read();
  const [, pid, certificates] = Buffer.from(value).toString().split(" ");
  return { child, pid: Number(pid), certificates };
}

test("the exit status, stdin and other descriptors are the program's", async () => {
  const machine = new Machine({ plain: "exit 9" });
  chmodSync(machine.path("plain"), 0o755);
  expect(await machine.run([...GUARD, "sh", "-c", "cat; exit 3"], { stdin: "in" })).toMatchObject({
    code: 3,
    stdout: "in",
  });
  expect((await machine.run(["bash", "-c", `${GUARD.join(" ")} cat <(echo piped)`])).stdout).toBe("piped\n");
  expect((await machine.run([...GUARD, "sh", "-c", "yes | head -1"])).stderr).not.toContain("Broken pipe");
  expect((await machine.run([...GUARD, "./plain"])).code).toBe(9);
  expect(await machine.run([...GUARD, "no-such-program"])).toMatchObject({
    code: 127,
    stderr: "error: no-such-program: command not found\n",
  });
  expect((await machine.run([...GUARD, "sh", "-c", "kill -TERM $$"])).signal).toBe("SIGTERM");
});

test("Ctrl-C reaches the program once, on its terminal", async () => {
  const terminal = new Machine({ "count.js": COUNTER }).terminal([...GUARD, "node", "count.js"]);
  await terminal.waitFor("true");
  terminal.type("\x03");
  expect((await terminal.end()).code).toBe(41);
});

test.each([
  ["hermes alone", 1],
  ["the whole group", -1],
])("a signal to %s reaches the program once", async (_, sign) => {
  const { child, certificates } = await started([...GUARD, "node", "count.js"]);
  process.kill(sign * child.pid, "SIGTERM");
  expect([await child.exited, existsSync(certificates)]).toEqual([41, false]);
});

test("a signal that was ignored stays so", async () => {
  const { stdout } = await new Machine().run([
    "nohup",
    ...GUARD,
    "sh",
    "-c",
    "kill -HUP $$ $PPID; sleep 0.2; echo alive",
  ]);
  expect(stdout).toBe("alive\n");
});

test("after kill -9 nothing is left running, and no folder", async () => {
  const { child, pid, certificates } = await started([...GUARD, "node", "count.js"]);
  child.kill("SIGKILL");
  const isLeft = () => existsSync(certificates) || existsSync(`/proc/${pid}/fd/0`);
  for (let tries = 0; isLeft() && tries < 1000; tries++) await Bun.sleep(10);
  expect(isLeft()).toBe(false);
});
