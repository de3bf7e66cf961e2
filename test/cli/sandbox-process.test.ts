import { expect } from "bun:test";
import { chmodSync, existsSync, readdirSync, readlinkSync } from "node:fs";
import { HERMES, Machine } from "../support/machine.ts";
import { inSandbox } from "../support/sandbox.ts";
import { testWith, tool } from "../support/tools.ts";

testWith(["bwrap"], "a signal during the set-up leaves nothing running", async () => {
  // Like the real one, this starts the command from a child that does not yet die with it.
  const machine = new Machine({
    "~/bin/bwrap": `#!/bin/sh\n(touch ~/started; sleep 0.3; exec ${tool("bwrap")} "$@") &\nwait $!\n`,
  });
  chmodSync(machine.path("~/bin/bwrap"), 0o755);
  machine.env.PATH = `${machine.path("~/bin")}:${machine.env.PATH}`;
  const child = machine.spawn([HERMES, "guard", "--sandbox", "-c", "sleep 2; echo outlived"]);
  while (!existsSync(machine.path("~/started"))) await Bun.sleep(5);
  child.kill("SIGTERM");
  expect(await new Response(child.stdout).text()).toBe("");
  await child.exited;
  expect(child.signalCode).toBe("SIGTERM");
  expect(await new Response(child.stderr).text()).toBe("");
  expect(readdirSync(machine.project)).toEqual([]);
});

testWith(["bwrap"], "has namespaces and a session of its own, and no privileges", async () => {
  const machine = new Machine();
  const names = ["pid", "ipc", "net", "mnt"].map((name) => `/proc/self/ns/${name}`);
  const { stdout } = await inSandbox(machine, `readlink ${names.join(" ")}; cat /proc/self/status`);
  for (const name of names) expect(stdout).not.toContain(readlinkSync(name));
  expect(stdout).toMatch(/^NoNewPrivs:\s1$/m);
  expect(stdout).toMatch(/^CapEff:\s0+$/m);
  expect(stdout).toMatch(/^SigIgn:\s0+$/m);
});

testWith(["bwrap"], "ends as the command does", async () => {
  const machine = new Machine();
  expect(await inSandbox(machine, "cat; exit 7", [], { stdin: "in" })).toMatchObject({ code: 7, stdout: "in" });
  expect((await machine.hermes("guard --sandbox -- no-such-program")).code).toBe(127);
  expect(await machine.hermes(["guard", "--sandbox", "printf", "%s|", "a b", "$HOME"])).toMatchObject({
    stdout: "a b|$HOME|",
    stderr: "",
  });
});

testWith(["bwrap"], "reads the terminal and gets Ctrl-C, but cannot type into it", async () => {
  const machine = new Machine();
  const text =
    "trap 'echo handled; exit 9' INT; read word; (: </dev/tty) 2>/dev/null || echo \"no tty, $word\"; sleep 100";
  const terminal = machine.terminal([HERMES, "guard", "--sandbox", "-c", text]);
  terminal.type("hello\r");
  await terminal.waitFor("no tty, hello");
  await Bun.sleep(200);
  terminal.type("\x03");
  expect(await terminal.end()).toMatchObject({ code: 9, screen: expect.stringContaining("handled") });
});

testWith(["bwrap"], "dies of a signal that the command died of", async () => {
  const machine = new Machine();
  const child = machine.spawn([HERMES, "guard", "--sandbox", "-c", "echo up; exec sleep 100"]);
  await child.stdout.getReader().read();
  child.kill("SIGTERM");
  await child.exited;
  expect(child.signalCode).toBe("SIGTERM");
  expect(readdirSync(machine.project)).toEqual([]);
});

testWith(["bwrap", "git"], "a failure on a terminal mentions the network only if that may be why", async () => {
  const machine = new Machine();
  const said = async (text: string) =>
    (await machine.terminal([HERMES, "guard", "--sandbox", "-c", text]).end()).screen;
  expect(await said("git checkout absent")).not.toContain("network");
  for (const text of ["git fetch", "git status; ls absent"]) expect(await said(text)).toContain("had no network");
});
