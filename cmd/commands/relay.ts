import { startRelay } from "../../lib/sandbox/relay.ts";
import { type Command, defineCommand } from "../cli/command.ts";
import { print } from "../cli/output.ts";

export const relay: Command = defineCommand({
  description: "Connect a sandbox's loopback to its proxy and its published ports. guard --sandbox starts this inside",
  flags: {},
  examples: ["_relay"],
  run() {
    // The command may need the network while it handles a signal. This ends with the sandbox.
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR2"]) process.on(signal, () => {});
    startRelay();
    print("listening");
    return new Promise(() => {});
  },
});
