import type { Firewall } from "../../../lib/firewall/firewall.ts";
import { destinationOf, HostList } from "../../../lib/net/proxy/hosts.ts";
import type { Env } from "../../../lib/platform/env.ts";
import { UsageError } from "../../../lib/platform/errors.ts";
import type { ExitStatus } from "../../../lib/platform/exec.ts";
import { lazy } from "../../../lib/platform/lazy.ts";
import { withoutShims } from "../../../lib/platform/programs.ts";
import { checkoutOf } from "../../../lib/sandbox/checkout.ts";
import { isPrevented } from "../../../lib/sandbox/containment.ts";
import { cleanEnvironment, passedVariables } from "../../../lib/sandbox/environment.ts";
import { sandboxRoutes } from "../../../lib/sandbox/routes.ts";
import type { CommandLine } from "../../../lib/shell/text.ts";
import type { Call } from "../../cli/command.ts";
import { type Context, isCompiled } from "../../cli/context.ts";
import type { Sandbox } from "../../cli/firewall.ts";
import { isTerminal, STDERR, STDOUT } from "../../cli/output.ts";
import { explain } from "./_explain.ts";
import { SANDBOX_FLAGS } from "./_flags.ts";

type Flags = Call<typeof SANDBOX_FLAGS>["flags"];

/** What the flags hold a command to: a filtered environment, or a whole sandbox. */
export interface Confinement {
  readonly env: Env;
  readonly sandbox?: Sandbox & { readonly prevents: (rule: string) => boolean };
}

const NO_NETWORK =
  "The sandbox had no network. If the command needs a host, name it with --allow-host; if it installs packages, add --firewall.";

/** Which shell a sandbox has is known only inside it. */
const IN_SHELL = 'command -v bash >/dev/null && exec bash -c -- "$1"; exec sh -c -- "$1"';

/** Throws for a mistake in the flags before anybody is asked to approve the command. */
export async function confinementFor(flags: Flags, line: CommandLine, context: Context): Promise<Confinement> {
  const { sandbox: backend, "allow-read": readable = [], "allow-write": writable = [] } = flags;
  const stray = (["allow-host", "publish", "allow-read", "allow-write", "allow-calls"] as const).find(
    (name) => flags[name],
  );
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
  const published = flags.publish ? (await import("../../../lib/sandbox/ports.ts")).publicationsIn(flags.publish) : [];
  const needsRelay = flags["allow-host"] !== undefined || published.length > 0;
  const obstacle = relayObstacle();
  if (obstacle && needsRelay) throw new UsageError(obstacle);
  const written = [...settings["security.sandbox.allow_hosts"], ...(flags["allow-host"] ?? [])];
  const network = {
    hosts: new HostList(written),
    guard: lazy(async () => (await import("../../cli/network.ts")).urlGuardFor(context)),
  };
  const terms = { backend, settings, passed, readable, writable, published, needsRelay, warn };
  let explainRun = (): void => {};
  const run = async (firewall?: Firewall): Promise<ExitStatus> => {
    const argv = typeof line === "string" ? ["/bin/sh", "-c", IN_SHELL, "sh", line] : (firewall?.argv ?? line);
    const { runInSandbox } = await import("../../../lib/sandbox/run.ts");
    const hasNetwork = !obstacle && (firewall !== undefined || written.length > 0);
    const outcome = await runInSandbox({
      ...context,
      ...terms,
      env: withoutShims(context.env),
      network: hasNetwork ? { ...network, firewall } : undefined,
      liftedCalls: flags["allow-calls"] ?? [],
      argv,
      isOffline: context.offline,
      isOnTerminal: isTerminal(0) && isTerminal(STDOUT),
    });
    const guess = hasNetwork || !outcome.mayNeedNetwork || !isTerminal(STDERR) ? undefined : (obstacle ?? NO_NETWORK);
    explainRun = () => explain(outcome, firewall?.advice, guess, context.messages);
    return outcome;
  };
  const boundary = {
    lists: (url: URL) => network.hosts.find(destinationOf(url)) !== undefined,
    routeOf: sandboxRoutes(network, context.offline),
    env: withoutShims(context.env),
    project: checkoutOf(context),
  };
  const prevents = (rule: string): boolean => isPrevented(rule, readable.length + writable.length > 0);
  const env = { ...cleanEnvironment(withoutShims(context.env), "bubblewrap"), ...passed };
  return { env, sandbox: { prevents, boundary: obstacle ? undefined : boundary, run, explain: () => explainRun() } };
}

/** Why hermes cannot run itself inside a sandbox, as the relay, if it cannot. */
function relayObstacle(): string | undefined {
  if (process.platform !== "linux")
    return "a sandbox has a network and ports only on Linux, since hermes has to run inside it too";
  return isCompiled() ? undefined : "a sandbox's network needs the compiled binary; npm run build writes it";
}
