import { chmodSync } from "node:fs";
import { Machine } from "./machine.ts";

/** A machine with these settings, on which these programs only say that they ran. */
export function guarded(config = "", programs = ["docker", "git", "npm", "npx"]) {
  const machine = new Machine({ "~/.hermes/config.yaml": config });
  for (const name of programs) {
    machine.write({ [`~/bin/${name}`]: `#!/bin/sh\necho "ran ${name} $*"\n` });
    chmodSync(machine.path(`~/bin/${name}`), 0o755);
  }
  machine.env.PATH = `${machine.path("~/bin")}:${machine.env.PATH}`;
  return machine;
}
