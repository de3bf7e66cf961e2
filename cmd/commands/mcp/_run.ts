import { resolve } from "node:path";
import { vetServer } from "../../../lib/gate/servers.ts";
import { causeOf, Failure, UsageError } from "../../../lib/platform/errors.ts";
import { becomeProgram, inheritedDescriptors } from "../../../lib/platform/exec.ts";
import { pastShims } from "../../../lib/platform/programs.ts";
import { palette, printable } from "../../../lib/platform/terminal.ts";
import { redact } from "../../../lib/redact/redact.ts";
import type { Server } from "../../../lib/supplychain/mcp/config.ts";
import { guardFor, launchOf } from "../../../lib/supplychain/mcp/launch.ts";
import { environmentFor, findServer } from "../../../lib/supplychain/mcp/start.ts";
import { type Call, type Command, defineCommand, RUNNER_EXIT } from "../../cli/command.ts";
import type { Context } from "../../cli/context.ts";
import { firewallChoiceIn, runFirewalled } from "../../cli/firewall.ts";
import { vetterOnDemand } from "../../cli/gate.ts";
import { STDERR, wantsColour, writeAll } from "../../cli/output.ts";
import { findingLines } from "../../cli/verdict.ts";

const FLAGS = {
  config: { valueHint: "FILE", description: "Look for NAME in this config only" },
  env: { alias: "e", valueHint: "NAME[=VALUE]", repeats: true, description: "Pass this variable on too" },
} as const;

export const run: Command = defineCommand({
  description: "Vet one MCP server, then start it with only the variables that it needs",
  operands: { "NAME...": "A configured server's name; or, after --, a program and its arguments" },
  flags: FLAGS,
  examples: ["mcp run github", "mcp run --env GITHUB_TOKEN -- npx -y @scope/server@1.2.3"],
  runsProgram: "after-dashes",
  async run(call, context) {
    const descriptors = inheritedDescriptors();
    const { settings } = await context.config();
    const server = withPassed(serverFor(call, context), call.flags.env ?? []);
    const env = environmentFor(server, context.env);
    const cwd = server.cwd ?? context.cwd;

    const launch = launchOf(server, guardFor({ ...context, settings }), cwd);
    const vetter = vetterOnDemand(context, "live");
    const findings = await vetServer(launch, await vetter(), context.cwd, context.offline ? undefined : env);
    if (findings.length > 0) {
      const colours = palette(wantsColour(STDERR, context.env));
      const head = `${colours.red("BLOCKED:")} the MCP server ${printable(server.name)} was not started.`;
      writeAll(STDERR, `${[head, ...findingLines(findings, redact, colours)].join("\n")}\n`);
      return RUNNER_EXIT.refused;
    }
    try {
      process.chdir(cwd);
    } catch (error) {
      throw new Failure(`${cwd}: ${causeOf(error)}`);
    }
    // The server's variables were shown to the analysis as the command's own, but the firewall's replace them.
    const plans = launch.plans.map((plan) => {
      const own = [...plan.call.env].filter(([name]) => !Object.hasOwn(server.env, name));
      return { ...plan, call: { ...plan.call, env: new Map(own) } };
    });
    const command = { argv: server.argv, plans, env, cwd, vetter, descriptors };
    return (
      (await runFirewalled(command, firewallChoiceIn(settings), context)) ??
      becomeProgram(pastShims(server.argv, env), env, descriptors)
    );
  },
});

function serverFor({ flags, operands, isAfterDashes }: Call<typeof FLAGS>, context: Context): Server {
  const [name = "", extra] = operands;
  if (!isAfterDashes) {
    if (extra !== undefined)
      throw new UsageError("give a server's name alone, or a program and its arguments after --");
    return findServer(name, flags.config === undefined ? undefined : resolve(context.cwd, flags.config), context);
  }
  if (flags.config !== undefined) throw new UsageError("--config goes with a server's name, not with a program");
  return {
    // A whole command may have been given as one word, secrets and all.
    name: redact(name).replace(/.*[\\/]/s, ""),
    key: name,
    argv: operands,
    path: context.cwd,
    line: () => null,
    env: {},
    inherits: [],
    cwd: undefined,
    url: undefined,
    headers: {},
    settings: {},
    isDisabled: false,
  };
}

function withPassed(server: Server, passed: readonly string[]): Server {
  const pairs = passed.map((text) => {
    const [, name, value] = /^([A-Za-z_]\w*)(?:=(.*))?$/s.exec(text) ?? [];
    if (name === undefined) throw new UsageError("--env takes a variable's NAME, or NAME=VALUE");
    return { name, value };
  });
  return {
    ...server,
    env: {
      ...server.env,
      ...Object.fromEntries(pairs.flatMap(({ name, value }) => (value === undefined ? [] : [[name, value]]))),
    },
    inherits: [...server.inherits, ...pairs.map(({ name }) => name)],
  };
}
