import { existsSync } from "node:fs";
import { causeOf, Failure, UsageError } from "../../lib/platform/errors.ts";
import { displayPath } from "../../lib/platform/paths.ts";
import { columns, didYouMean } from "../../lib/platform/prose.ts";
import { printable, printableJson } from "../../lib/platform/terminal.ts";
import { splitAtVersion } from "../../lib/supplychain/package.ts";
import { declaredNames, isToolName, toolFor } from "../../lib/supplychain/tools/declaration.ts";
import { installTool, removeTool } from "../../lib/supplychain/tools/install.ts";
import { toolPath } from "../../lib/supplychain/tools/platforms.ts";
import {
  forgetFailedInstall,
  type InstalledTool,
  inspectTool,
  installedNames,
} from "../../lib/supplychain/tools/receipts.ts";
import { type Command, defineCommand, EXIT, type Group, JSON_FLAG } from "../cli/command.ts";
import type { Context } from "../cli/context.ts";
import { httpClientFor } from "../cli/network.ts";
import { createProgress, print, printLines } from "../cli/output.ts";

const install: Command = defineCommand({
  description: "Download a tool, check its SHA-256 and its signature, and put it in the home's bin/",
  operands: { "NAME...": "tirith, or a tool under security.tools. NAME@VERSION takes another version" },
  flags: {
    "require-signature": { description: "Fail unless a signature is verified" },
    "allow-downgrade": { description: "Replace a newer version" },
    mirror: { valueHint: "URL", description: "Download from here in place of the release's host" },
    force: { description: "Download it again, even over a file that hermes did not install" },
  },
  examples: ["tools install tirith --require-signature", "tools install demo@1.3.0"],
  async run({ flags, operands }, context) {
    const { home, env, now, cwd } = context;
    const { settings } = await context.config();
    const tools = operands
      .map(splitAtVersion)
      .map(([name, version]) => toolFor({ name, version, mirror: flags.mirror }, settings, home));
    for (const tool of tools) {
      const progress = createProgress(env);
      const outcome = await installTool({
        tool,
        home,
        env,
        now,
        client: () => httpClientFor(context),
        onProgress: progress.update,
        requiresSignature: flags["require-signature"] ?? settings["security.require_tool_signatures"],
        allowsDowngrade: flags["allow-downgrade"],
        isForced: flags.force,
      }).finally(progress.clear);
      forgetFailedInstall(home, tool.name);
      const what = `${tool.name} ${tool.version} at ${displayPath(outcome.path, cwd)}`;
      printLines(`${outcome.isNew ? "Installed" : "Already installed:"} ${what}; ${provenanceText(outcome.receipt)}.`);
      for (const warning of outcome.warnings) context.messages.warn(warning);
    }
    return EXIT.ok;
  },
});

function provenanceText({ signature, signer }: InstalledTool["receipt"]): string {
  if (signature === "verified") return `signature verified (${signer})`;
  return signature === "unsigned" ? "SHA-256 only, since no signer is declared" : "SHA-256 only, signature NOT checked";
}

const STATE_TEXT: Readonly<Record<string, string>> = {
  changed: "CHANGED since it was installed",
  missing: "MISSING",
  unreadable: "UNREADABLE",
};

interface Row extends Partial<Pick<InstalledTool, "path" | "receipt">> {
  readonly name: string;
  readonly state: InstalledTool["state"] | "unreadable" | "not installed" | "not installed by hermes";
}

/** One tool's row. A damaged receipt is only a warning, so that it does not hide the other tools. */
function rowOf(name: string, { home, messages }: Context): Row {
  try {
    const isThere = existsSync(toolPath(home, name));
    return inspectTool(home, name) ?? { name, state: isThere ? "not installed by hermes" : "not installed" };
  } catch (error) {
    messages.warn(causeOf(error));
    return { name, state: "unreadable" };
  }
}

function cellsOf({ name, state, receipt }: Row): string[] {
  const cells = [name, receipt?.version ?? "-", STATE_TEXT[state] ?? state];
  return (receipt ? [...cells, provenanceText(receipt)] : cells).map(printable);
}

function report(names: readonly string[], context: Context, asJson = false): Row[] {
  const rows = names.map((name) => rowOf(name, context));
  const tools = rows.map(({ name, state, path, receipt }) => ({
    name,
    state,
    path,
    ...receipt,
    declaration: undefined,
  }));
  if (asJson) print(printableJson({ schema: 1, tools }, 2));
  else print(rows.length > 0 ? columns(rows.map(cellsOf)).join("\n") : "No tools are installed.");
  return rows;
}

const list: Command = defineCommand({
  description: "List the tools that are installed or declared",
  flags: JSON_FLAG,
  examples: ["tools list"],
  async run({ flags }, context) {
    const declared = declaredNames((await context.config()).settings).filter(isToolName);
    const rows = report([...new Set([...installedNames(context.home), ...declared])].sort(), context, flags.json);
    return rows.some(({ state }) => state === "unreadable") ? EXIT.failed : EXIT.ok;
  },
});

function requireNames(names: readonly string[]): readonly string[] {
  const odd = names.find((name) => !isToolName(name));
  if (odd !== undefined) throw new UsageError(`"${odd}" is not a tool's name`);
  return names;
}

const verify: Command = defineCommand({
  description: "Check that the installed tools are still the files that were verified",
  operands: { "[NAME...]": "Default: all" },
  flags: JSON_FLAG,
  examples: ["tools verify"],
  run({ flags, operands }, context) {
    const names = operands.length > 0 ? requireNames(operands) : installedNames(context.home);
    return report(names, context, flags.json).every(({ state }) => state === "intact") ? EXIT.ok : EXIT.failed;
  },
});

const remove: Command = defineCommand({
  description: "Remove a tool that hermes installed, and its receipt",
  operands: { "NAME...": "The tool" },
  flags: {},
  examples: ["tools remove tirith"],
  async run({ operands }, { home }) {
    for (const name of requireNames(operands)) {
      if (!(await removeTool(home, name)))
        throw new Failure(`hermes has not installed ${name}.${didYouMean(name, installedNames(home))}`);
      print(`Removed ${name}.`);
    }
    return EXIT.ok;
  },
});

export const tools: Group = {
  description: "Install binaries whose checksum and signature are verified first",
  commands: { install: () => install, list: () => list, verify: () => verify, remove: () => remove },
  examples: ["tools install tirith", "tools verify"],
};
