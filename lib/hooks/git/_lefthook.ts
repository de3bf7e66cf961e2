import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { type Home, updateYamlFile } from "../../config/mod.ts";
import { isTable, MIB, parseYaml, readTextIfPresent, writeAtomically } from "../../platform/mod.ts";
import { snippetIn } from "./_snippet.ts";

const KEY = ["pre-commit", "commands", "hermes"] as const;

/** The YAML file that the command goes in. lefthook merges its local file into a config of any other language. */
export function lefthookConfig(root: string): string | undefined {
  for (const stem of ["lefthook", ".lefthook", ".config/lefthook"]) {
    const has = (extension: string): boolean => existsSync(join(root, stem + extension));
    const yaml = [".yml", ".yaml"].find(has);
    if (yaml || [".toml", ".json", ".jsonc"].some(has)) return join(root, stem + (yaml ?? "-local.yml"));
  }
  return undefined;
}

function valueIn(path: string, keys: readonly string[]): unknown {
  try {
    return keys.reduce(
      (table, key) => (isTable(table) ? table[key] : undefined),
      parseYaml(readTextIfPresent(path, MIB) ?? ""),
    );
  } catch {
    return undefined;
  }
}

export function installedInLefthook(path: string): string | undefined {
  const run = valueIn(path, [...KEY, "run"]);
  return typeof run === "string" ? snippetIn(run) : undefined;
}

/** The config before and after hermes changed it, in base64. An edit of YAML cannot always be undone to the byte. */
const Backup = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ v: v.literal(1), before: v.nullable(v.string()), after: v.string() }),
);

export class Lefthook {
  readonly #path: string;
  readonly #backup: string;
  readonly #home: Home;

  constructor(path: string, gitFolder: string, home: Home) {
    this.#path = path;
    this.#backup = join(gitFolder, "hermes-lefthook-backup.json");
    this.#home = home;
  }

  async add(snippet: string): Promise<boolean> {
    const installed = installedInLefthook(this.#path);
    if (installed === snippet) return false;
    if (installed === undefined && valueIn(this.#path, KEY) !== undefined)
      throw new Error("it has another command called hermes");
    await this.remove();
    const before = this.#bytes();
    await this.#set(KEY, { run: snippet });
    writeAtomically(this.#backup, JSON.stringify({ v: 1, before, after: this.#bytes() }), 0o600);
    return true;
  }

  async remove(): Promise<boolean> {
    if (installedInLefthook(this.#path) === undefined) return false;
    const backup = v.safeParse(Backup, readTextIfPresent(this.#backup, 8 * MIB));
    const before = backup.success && backup.output.after === this.#bytes() ? backup.output.before : undefined;
    if (before === null) rmSync(this.#path);
    else if (before !== undefined) writeAtomically(this.#path, Buffer.from(before, "base64"), this.#mode());
    else {
      const isSole = (depth: number): boolean =>
        Object.keys(valueIn(this.#path, KEY.slice(0, depth)) ?? {}).length === 1;
      await this.#set(KEY.slice(0, !isSole(2) ? 3 : !isSole(1) ? 2 : 1), undefined);
    }
    rmSync(this.#backup, { force: true });
    return true;
  }

  #set(keys: readonly string[], value: unknown): Promise<boolean> {
    return updateYamlFile(
      this.#path,
      this.#home,
      this.#mode(),
      { [keys.join(".")]: () => value },
      async () => undefined,
    );
  }

  #bytes(): string | null {
    return existsSync(this.#path) ? readFileSync(this.#path, "base64") : null;
  }

  #mode(): number {
    return (statSync(this.#path, { throwIfNoEntry: false })?.mode ?? 0o644) & 0o7777;
  }
}
