import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { effectiveValue, userConfigPath } from "../../lib/config/load.ts";
import { SETTINGS } from "../../lib/config/schema.ts";
import { envFileOf } from "../../lib/config/secrets.ts";
import { rewriteConfig, updateConfig, valueFromText } from "../../lib/config/write.ts";
import type { Env } from "../../lib/platform/env.ts";
import { ExpectedError, Failure, UsageError } from "../../lib/platform/errors.ts";
import { didYouMean } from "../../lib/platform/prose.ts";
import { textFrom } from "../../lib/platform/read.ts";
import { printableJson } from "../../lib/platform/terminal.ts";
import { redactData } from "../../lib/redact/redact.ts";
import { type Command, defineCommand, EXIT, type Group, JSON_FLAG } from "../cli/command.ts";
import { warningsOn } from "../cli/key-warnings.ts";
import { print, printLines } from "../cli/output.ts";

const KEY = "A dotted key, such as approvals.mode";
const choices = (): string[] => Object.keys(SETTINGS);

const get: Command = defineCommand({
  description: "Print the value in force, or all settings",
  operands: { "[KEY]": KEY },
  choices,
  flags: JSON_FLAG,
  examples: ["config get approvals.mode", "config get security --json"],
  async run({ flags, operands: [key] }, context) {
    const loaded = await context.config();
    const found = effectiveValue(loaded, key);
    const value = loaded.settings["security.redact_secrets"] ? redactData(found, key?.split(".").at(-1)) : found;
    if (value === undefined) throw new Failure(`${key} is not set.${didYouMean(key ?? "", Object.keys(SETTINGS))}`);
    if (flags.json) print(printableJson(value, 2));
    else if (typeof value !== "object") printLines(String(value));
    else {
      const yaml = (await import("yaml")).stringify(value, {
        lineWidth: 0,
        aliasDuplicateObjects: false,
        compat: "yaml-1.1",
      });
      printLines(yaml.trimEnd().split("\n"));
    }
    return EXIT.ok;
  },
});

const set: Command = defineCommand({
  description: "Change one setting, keeping the rest of the file as it is",
  operands: { KEY, VALUE: 'Text, a number, true or false, or a list such as \'["a", "b"]\'' },
  choices,
  flags: {},
  examples: ["config set approvals.mode manual", "config set approvals.deny '[\"git push --force*\"]'"],
  async run({ operands: [key = "", text = ""] }, { home, env, messages }) {
    const value = valueFromText(checkedKey(key), text);
    await updateConfig(home, env, { [key]: () => value });
    printLines(`Set ${key} in ${userConfigPath(home)}.`);
    for (const warning of warningsOn(key, value, envFileOf(home))) messages.warn(warning);
    return EXIT.ok;
  },
});

const unset: Command = defineCommand({
  description: "Remove one setting, so that its default applies",
  operands: { KEY },
  choices,
  flags: {},
  examples: ["config unset approvals.mode"],
  async run({ operands: [key = ""] }, { home, env }) {
    const changed = await updateConfig(home, env, { [checkedKey(key)]: () => undefined });
    printLines(changed ? `Removed ${key} from ${userConfigPath(home)}.` : `${key} is not in ${userConfigPath(home)}.`);
    return EXIT.ok;
  },
});

const edit: Command = defineCommand({
  description: "Edit a copy in $VISUAL or $EDITOR, and save it if it is valid",
  flags: {},
  examples: ["config edit"],
  async run(_, { home, env }) {
    const draft = join(mkdtempSync(join(tmpdir(), "hermes-")), "config.yaml");
    let hasEdits = false;
    try {
      const changed = await rewriteConfig(home, env, (text) => {
        writeFileSync(draft, text, { mode: 0o600 });
        runEditor(draft, env);
        const edited = textFrom(readFileSync(draft));
        hasEdits = edited !== text;
        return edited;
      });
      hasEdits = false;
      printLines(changed ? `Saved ${userConfigPath(home)}.` : "Nothing changed.");
      return EXIT.ok;
    } catch (error) {
      if (hasEdits && error instanceof ExpectedError)
        error.message += `. Nothing was saved; your edits are in ${draft}`;
      throw error;
    } finally {
      if (!hasEdits) rmSync(dirname(draft), { recursive: true });
    }
  },
});

const path: Command = defineCommand({
  description: "Print where config.yaml is",
  flags: {},
  examples: ["config path"],
  run(_, { home }) {
    printLines(userConfigPath(home));
    return EXIT.ok;
  },
});

export const config: Group = {
  description: "Read and change settings",
  commands: { get: () => get, set: () => set, unset: () => unset, edit: () => edit, path: () => path },
  examples: [...get.examples, ...set.examples],
};

function checkedKey(key: string): string {
  if (!/^[^.\s]+(?:\.[^.\s]+){0,31}$/.test(key))
    throw new UsageError(`"${key}" is not a dotted key such as approvals.mode`);
  return key;
}

/** Opens a file in the user's editor. As in git, the shell gets the editor's name, since it may carry arguments. */
function runEditor(file: string, env: Env): void {
  const windows = process.platform === "win32";
  const editor = env.VISUAL || env.EDITOR || (windows ? "notepad" : "vi");
  const argv = windows ? ["cmd", "/c", editor, file] : ["/bin/sh", "-c", `${editor} "$1"`, "sh", file];
  const { success } = Bun.spawnSync(argv, { env, stdio: ["inherit", "inherit", "inherit"] });
  if (!success) throw new Failure(`the editor (${editor}) failed; set EDITOR to one that works`);
}
