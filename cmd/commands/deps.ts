import { ensure } from "../../lib/lazydeps/ensure.ts";
import { FeatureUnavailable } from "../../lib/lazydeps/errors.ts";
import { allFeatures } from "../../lib/lazydeps/features.ts";
import { type State, type Status, statusOf } from "../../lib/lazydeps/status.ts";
import type { Ensured } from "../../lib/lazydeps/types.ts";
import { findDestination, packagesOf, placesOf } from "../../lib/lazydeps/venv.ts";
import { displayPath } from "../../lib/platform/paths.ts";
import { columns, counted } from "../../lib/platform/prose.ts";
import { printable, printableJson } from "../../lib/platform/terminal.ts";
import { type Command, defineCommand, EXIT, type Group, JSON_FLAG } from "../cli/command.ts";
import type { Context } from "../cli/context.ts";
import { createProgress, print } from "../cli/output.ts";

const VENV_FLAG = {
  venv: { valueHint: "DIR", description: "Default: Hermes Agent's venv, or else the active one" },
} as const;

const STATE_TEXT: Readonly<Record<State, string>> = {
  installed: "installed",
  missing: "missing",
  "other-version": "other version",
  incomplete: "half installed",
};

const list: Command = defineCommand({
  description: "Show each feature as installed, missing or at another version, without starting Python",
  flags: { ...VENV_FLAG, ...JSON_FLAG },
  examples: ["deps list"],
  run({ flags }, context) {
    const venv = findDestination(flags.venv, context);
    const present = venv ? packagesOf(venv) : new Map();
    const features = allFeatures().map((feature) => ({ name: feature.name, ...statusOf(feature, present) }));
    if (!venv) context.messages.warn("found no venv of Hermes Agent's, and none is active; name one with --venv");
    if (flags.json) {
      const rows = features.map(({ name, state, pins }) => ({
        name,
        state,
        packages: pins.map(({ pin, installed = null, state }) => ({
          name: pin.name,
          spec: pin.spec,
          installed,
          state,
        })),
      }));
      print(printableJson({ schema: 1, ...(venv ? placesOf(venv) : { venv: null }), features: rows }, 2));
    } else {
      const rows = features.map(({ name, state, pins }) => [name, STATE_TEXT[state], pins.map(pinText).join(" ")]);
      print(columns(rows).join("\n"));
    }
    return EXIT.ok;
  },
});

function pinText({ pin, installed, state }: Status["pins"][number]): string {
  return printable(pin.spec + (state === "other-version" ? ` (has ${installed})` : ""));
}

function installing(isExplicit: boolean, description: string, examples: readonly string[]): Command {
  return defineCommand({
    description,
    examples,
    operands: { FEATURE: "One of those in deps list" },
    choices: () => allFeatures().map(({ name }) => name),
    flags: {
      ...VENV_FLAG,
      "dry-run": { description: "Resolve, vet and show the plan, but change nothing" },
      upgrade: { description: "Allow installed packages to be replaced, by older versions too" },
      ...JSON_FLAG,
    },
    async run({ flags, operands: [name = ""] }, context) {
      const isDryRun = flags["dry-run"] ?? false;
      const progress = createProgress(context.env);
      let step = "";
      const ticking = setInterval(
        () => progress.update(() => `${Math.floor(performance.now() / 1000)} s  ${step}`),
        100,
      );
      const stop = (): void => {
        clearInterval(ticking);
        progress.clear();
      };
      try {
        const ensured = await ensure(name, {
          ...context,
          ...{ isExplicit, isDryRun, venv: flags.venv, mayReplace: flags.upgrade, isOffline: context.offline },
          client: async () => (await import("../cli/network.ts")).httpClientFor(context),
          warn: (message) => {
            progress.clear();
            context.messages.warn(message);
          },
          onProgress: (text) => {
            step = text;
          },
        }).finally(stop);
        if (flags.json) print(printableJson({ schema: 1, ...ensured, dry_run: isDryRun }, 2));
        else print(ensuredText(ensured, isDryRun, context));
        return EXIT.ok;
      } catch (error) {
        if (!(error instanceof FeatureUnavailable)) throw error;
        return explain(error, flags.json ?? false, context);
      }
    },
  });
}

function ensuredText({ feature, venv, target, changes }: Ensured, isDryRun: boolean, { cwd }: Context): string {
  const where = printable(displayPath(target ?? venv, cwd));
  if (changes.length === 0)
    return `${feature} is already installed ${target ? "for" : "in"} ${printable(displayPath(venv, cwd))}.`;
  const needsUpgrade = isDryRun && changes.some(({ replaces }) => replaces);
  return [
    `${isDryRun ? "Would install" : "Installed"} ${feature} in ${where}, with ${counted(changes.length, "checked package")}:`,
    ...changes.map(({ name, version, replaces }) =>
      printable(`  ${name} ${version}${replaces ? `, in place of ${replaces}` : ""}`),
    ),
    ...(needsUpgrade ? ["Replacing a package takes --upgrade."] : []),
  ].join("\n");
}

function explain(error: FeatureUnavailable, asJson: boolean, { messages, program }: Context): number {
  const { feature, reason, message, installerError, manualCommand } = error;
  // Doing it by hand is the way round the very check that failed.
  const manual = reason === "malware" || reason === "unverified" ? undefined : manualCommand;
  const details = { reason, message, installer_error: installerError, manual_command: manual };
  if (asJson) print(printableJson({ schema: 1, feature, error: details }, 2));
  messages.error(message);
  for (const line of installerError.split(/\r?\n/).filter(Boolean)) messages.info(`  ${line}`);
  if (reason === "disabled" && !message.includes("administrator"))
    messages.info(`To install it, checked: ${program} deps install ${feature}`);
  if (manual) messages.info(`By hand, unchecked: ${manual}`);
  return reason === "settings" ? EXIT.misuse : EXIT.failed;
}

export const deps: Group = {
  description: "Install Hermes Agent's optional Python dependencies, after vetting all that they bring",
  commands: {
    list: () => list,
    ensure: () =>
      installing(false, "Install a feature if it is missing and lazy installs are allowed", ["deps ensure tts.edge"]),
    install: () =>
      installing(true, "Install a feature, even if lazy installs are off", ["deps install tts.edge --dry-run"]),
  },
  examples: ["deps list", "deps ensure tts.edge"],
};
