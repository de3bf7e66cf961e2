import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import * as v from "valibot";
import type { Home } from "../../config/home.ts";
import { updateYamlFile } from "../../config/write.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { isTable, jsonAs, parseJsonc, parseToml, parseYaml, valueAt } from "../../platform/data.ts";
import { Failure, quietly } from "../../platform/errors.ts";
import { MIB, readTextIfPresent } from "../../platform/read.ts";
import { CHECKED_HOOKS, type CheckedHook, snippetIn } from "./_snippet.ts";

const CONDITION_KEYS: readonly string[] = ["skip", "only", "glob", "exclude", "files", "root"];
const STEMS: readonly string[] = ["lefthook", ".lefthook", ".config/lefthook"];
const PARSERS: Readonly<Record<string, (text: string) => unknown>> = {
  ".yml": parseYaml,
  ".yaml": parseYaml,
  ".json": parseJsonc,
  ".jsonc": parseJsonc,
  ".toml": parseToml,
};

function keyOf(hook: CheckedHook): string[] {
  return [hook, "commands", "hermes"];
}

/** The config file that lefthook would read: the first that it finds, since it ignores the others. */
function firstConfig(root: string, suffix: "" | "-local"): string | undefined {
  return Object.keys(PARSERS)
    .flatMap((extension) => STEMS.map((stem) => join(root, stem + suffix + extension)))
    .find(existsSync);
}

function isYaml(path: string): boolean {
  return PARSERS[extname(path)] === parseYaml;
}

/** The team's config, and the person's own that lefthook merges into it. */
export function lefthookConfigs(root: string): string[] {
  return [firstConfig(root, ""), firstConfig(root, "-local")].flatMap((path) => path ?? []);
}

/** The file that the command is in, or goes in. That is YAML if it can be, since only YAML is edited. */
export function lefthookConfig(root: string): string | undefined {
  const configs = lefthookConfigs(root);
  const chosen = configs.find((path) => installedInLefthook(path) !== undefined) ?? configs.find(isYaml);
  return chosen ?? firstConfig(root, "-local") ?? configs[0]?.replace(/\.\w+$/, "-local.yml");
}

function valueIn(path: string, keys: readonly string[]): unknown {
  const config = quietly(() => PARSERS[extname(path)]?.(readTextIfPresent(path, MIB) ?? ""));
  return valueAt(config, ...keys);
}

/** Whether lefthook is configured for a kind of hook. It then moves any other hook of that kind out of git's way. */
export function lefthookHandles(root: string, hook: CheckedHook): boolean {
  return lefthookConfigs(root).some((path) => valueIn(path, [hook]) !== undefined);
}

/** Whether a config keeps hermes' command from running: always, or for some commits. */
export function settingsIn(path: string, kind: CheckedHook): { isOff: boolean; isConditional: boolean } {
  const [hook = {}, command = {}] = [[kind], keyOf(kind)].map((keys) => [valueIn(path, keys)].find(isTable));
  const isReplaced = command.run !== undefined && installedInLefthook(path, kind) === undefined;
  const tags: unknown[] = ["hermes", command.tags ?? []].flat();
  const isExcluded = [hook.exclude_tags].flat().some((tag) => tags.includes(tag));
  const isOff = isReplaced || isExcluded || [hook, command].some(({ skip, only }) => skip === true || only === false);
  const conditions = [hook, command].flatMap((table) => CONDITION_KEYS.map((key) => table[key]));
  return { isOff, isConditional: !isOff && conditions.some(Boolean) };
}

export function installedInLefthook(path: string, hook: CheckedHook = "pre-commit"): string | undefined {
  const run = valueIn(path, [...keyOf(hook), "run"]);
  return typeof run === "string" ? snippetIn(run) : undefined;
}

/** The config before and after hermes changed it, in base64. An edit of YAML cannot always be undone to the byte. */
const Backup = v.object({ v: v.literal(1), before: v.nullable(v.string()), after: v.string() });

export class Lefthook {
  readonly #path: string;
  readonly #backup: string;
  readonly #home: Home;

  constructor(path: string, gitFolder: string, home: Home) {
    this.#path = path;
    this.#backup = join(gitFolder, "hermes-lefthook-backup.json");
    this.#home = home;
  }

  async add(snippet: string, hooks: readonly CheckedHook[]): Promise<boolean> {
    if (hooks.every((hook) => installedInLefthook(this.#path, hook) === snippet)) return false;
    // A new lefthook-local.yml would hide this one, and its commands with it.
    if (!isYaml(this.#path))
      throw new Failure(`hermes edits only YAML; convert ${this.#path} to it, and install again`);
    const installed = this.#installed();
    if (hooks.some((hook) => !installed.includes(hook) && valueIn(this.#path, keyOf(hook)) !== undefined))
      throw new Error("it has another command called hermes");
    await this.remove();
    const before = this.#bytes();
    for (const hook of hooks) await this.#set(keyOf(hook), { run: snippet });
    writeAtomically(this.#backup, JSON.stringify({ v: 1, before, after: this.#bytes() }), 0o600);
    return true;
  }

  async remove(): Promise<boolean> {
    const installed = this.#installed();
    if (installed.length === 0) return false;
    const backup = jsonAs(Backup, readTextIfPresent(this.#backup, 8 * MIB));
    const before = backup?.after === this.#bytes() ? backup.before : undefined;
    if (before === null) rmSync(this.#path);
    else if (before !== undefined) writeAtomically(this.#path, Buffer.from(before, "base64"), this.#mode());
    else for (const hook of installed) await this.#unset(keyOf(hook));
    rmSync(this.#backup, { force: true });
    return true;
  }

  #installed(): CheckedHook[] {
    return CHECKED_HOOKS.filter((hook) => installedInLefthook(this.#path, hook) !== undefined);
  }

  /** Takes out a command, and the sections that this leaves empty. */
  #unset(key: readonly string[]): Promise<boolean> {
    const isSole = (depth: number): boolean => Object.keys(valueIn(this.#path, key.slice(0, depth)) ?? {}).length === 1;
    return this.#set(key.slice(0, !isSole(2) ? 3 : !isSole(1) ? 2 : 1), undefined);
  }

  #set(keys: readonly string[], value: unknown): Promise<boolean> {
    return updateYamlFile(this.#path, this.#home, this.#mode(), { [keys.join(".")]: () => value });
  }

  #bytes(): string | null {
    return existsSync(this.#path) ? readFileSync(this.#path, "base64") : null;
  }

  #mode(): number {
    return (statSync(this.#path, { throwIfNoEntry: false })?.mode ?? 0o644) & 0o7777;
  }
}
