import type { Firewall } from "../../../lib/firewall/firewall.ts";
import type { Router } from "../../../lib/firewall/upstream.ts";
import { HostList } from "../../../lib/net/proxy/hosts.ts";
import type { Env } from "../../../lib/platform/env.ts";
import { UsageError } from "../../../lib/platform/errors.ts";
import type { ExitStatus } from "../../../lib/platform/exec.ts";
import { lazy } from "../../../lib/platform/lazy.ts";
import { withoutShims } from "../../../lib/platform/programs.ts";
import { columns, counted } from "../../../lib/platform/prose.ts";
import { isPrevented } from "../../../lib/sandbox/containment.ts";
import { cleanEnvironment, passedVariables } from "../../../lib/sandbox/environment.ts";
import { sandboxRoutes } from "../../../lib/sandbox/routes.ts";
import type { SandboxResult } from "../../../lib/sandbox/run.ts";
import type { SandboxRequest } from "../../../lib/sandbox/types.ts";
import type { CommandLine } from "../../../lib/shell/analyze.ts";
import type { Call } from "../../cli/command.ts";
import { type Context, isCompiled } from "../../cli/context.ts";
import { isTerminal, STDERR, STDOUT } from "../../cli/output.ts";
import { SANDBOX_FLAGS } from "./_flags.ts";

type Flags = Call<typeof SANDBOX_FLAGS>["flags"];

/** What the flags hold a command to: a filtered environment, or a whole sandbox. */
export interface Confinement {
  readonly env: Env;
  readonly sandbox?: {
    readonly prevents: (rule: string) => boolean;
    /** What it may reach, if it has a network. */
    readonly routeOf: Router | undefined;
    readonly run: (firewall?: Firewall) => Promise<ExitStatus>;
  };
}

/** Which shell a sandbox has is known only inside it. */
const IN_SHELL = 'command -v bash >/dev/null && exec bash -c -- "$1"; exec sh -c -- "$1"';

/** Throws for a mistake in the flags before anybody is asked to approve the command. */
export async function confinementFor(flags: Flags, line: CommandLine, context: Context): Promise<Confinement> {
  const { sandbox: backend, "allow-read": readable = [], "allow-write": writable = [] } = flags;
  const stray = (["allow-host", "allow-read", "allow-write", "allow-calls"] as const).find((name) => flags[name]);
  if (!backend && stray) throw new UsageError(`--${stray} needs --sandbox`);
  if (!backend && !flags["clean-env"]) throw new UsageError("--env needs --sandbox or --clean-env");
  const { settings } = await context.config();
  const { warn } = context.messages;
  const isContainer = backend === "docker" || backend === "podman";
  const forwarded = isContainer ? settings["terminal.docker_forward_env"] : [];
  const listed = [...settings["terminal.env_passthrough"], ...forwarded];
  const passed = passedVariables(context.env, listed, flags.env ?? [], warn);
  if (!backend) return { env: { ...cleanEnvironment(context.env, "host"), ...passed } };

  // The flag's value is optional, so this word would be run as the program.
  if (line[1] === "--" && SANDBOX_FLAGS.sandbox.options.some((name) => name === line[0]))
    throw new UsageError(`write --sandbox=${line[0]}, with the equals sign`);
  if (isContainer && flags["allow-host"])
    throw new UsageError("a container has no network; --allow-host works with bubblewrap");
  const hosts = isContainer ? [] : [...settings["security.sandbox.allow_hosts"], ...(flags["allow-host"] ?? [])];
  const network = networkFor(hosts, context);
  const terms = { backend, settings, passed, readable, writable, network, warn, isOffline: context.offline };
  const run = async (firewall?: Firewall): Promise<ExitStatus> => {
    const argv = typeof line === "string" ? ["/bin/sh", "-c", IN_SHELL, "sh", line] : (firewall?.argv ?? line);
    const { runInSandbox } = await import("../../../lib/sandbox/run.ts");
    const isOnTerminal = isTerminal(0) && isTerminal(STDOUT);
    const outcome = await runInSandbox({
      ...context,
      ...terms,
      env: withoutShims(context.env),
      network: network && { ...network, firewall },
      liftedCalls: flags["allow-calls"] ?? [],
      argv,
      isOnTerminal,
    });
    explain(outcome, network === undefined && !isContainer, context);
    return outcome;
  };
  const prevents = (rule: string): boolean => isPrevented(rule, readable.length + writable.length > 0);
  const env = { ...cleanEnvironment(withoutShims(context.env), "bubblewrap"), ...passed };
  return { env, sandbox: { prevents, routeOf: network && sandboxRoutes(network, context.offline), run } };
}

function networkFor(written: readonly string[], context: Context): SandboxRequest["network"] {
  if (written.length === 0) return undefined;
  const hosts = new HostList(written);
  if (!isCompiled()) throw new UsageError("a sandbox's network needs the compiled binary; npm run build writes it");
  const guard = lazy(async () => (await import("../../cli/network.ts")).urlGuardFor(context));
  return { hosts, guard, executable: process.execPath };
}

function explain(
  { code, signal, refusals, hints }: SandboxResult,
  mayLackNetwork: boolean,
  { messages }: Context,
): void {
  if (refusals.length > 0) {
    messages.warn(`the sandbox did not connect to ${counted(refusals.length, "destination")}:`);
    const rows = refusals.map(({ destination, reason, count }) => [
      destination.slice(0, 300),
      reason.slice(0, 300) + (count > 1 ? ` (${count} tries)` : ""),
    ]);
    for (const row of columns(rows)) messages.info(`  ${row}`);
  }
  if (code !== 0 && hints[0]) messages.info(hints[0]);
  else if (mayLackNetwork && code !== 0 && code < 126 && !signal && isTerminal(STDERR))
    messages.info("The sandbox had no network. If the command needs a host, name it with --allow-host.");
}
