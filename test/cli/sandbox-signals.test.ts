import { expect } from "bun:test";
import { chmodSync, existsSync, readdirSync } from "node:fs";
import { HERMES, Machine } from "../support/machine.ts";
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
