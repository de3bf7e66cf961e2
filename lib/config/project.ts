import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { check } from "../platform/data.ts";
import { causeOf, UsageError } from "../platform/errors.ts";
import { isPlaceholder, isPresent, isWithin, pathBelow, repositoryRoot, upwards } from "../platform/paths.ts";
import { didYouMean } from "../platform/prose.ts";
import type { Home } from "./home.ts";
import { damageIn, strayKeys, strayWarning } from "./rule-lists.ts";
import type { Settings } from "./schema.ts";
import { writtenAt } from "./tree.ts";
import { readingsOf } from "./typography.ts";
import { type Ack, AckSchema, FormatVersion, type Schema, StringList } from "./values.ts";
import { type Changes, updateYamlFile } from "./write.ts";
import { parseYamlFile, placeOf, settingsTextIfAny, type YamlFile } from "./yaml-file.ts";

/** A repository's `.hermes.yaml`. It is untrusted: no `${VAR}` is expanded, and it speaks only for its own tree. */
export interface ProjectPolicy {
  readonly path: string;
  readonly folder: string;
  readonly acks: readonly Ack[];
  readonly ignore: readonly string[];
  readonly deny: readonly string[];
  readonly ask: readonly string[];
  readonly warnings: readonly string[];
  /** It has `acks` or `ignore`, which the settings do not let count. */
  readonly isOverruled?: boolean;
}

const FILE_NAME = ".hermes.yaml";
const LISTS: readonly string[] = ["acks", "ignore", "deny", "ask"];
const KEYS: readonly string[] = ["version", ...LISTS];
const MAX_WARNINGS = 5;

/** The folders whose policy may apply in `folder`, nearest first: up to the repository's root, or else to `cwd`. */
function policyFolders(folder: string, cwd: string): string[] {
  const above = [...upwards(folder)];
  return above.slice(0, above.indexOf(repositoryRoot(folder) ?? (isWithin(folder, cwd) ? cwd : folder)) + 1);
}

/** Reads a policy file's text from somewhere other than the disk; undefined if there is none. */
export type PolicyReader = (path: string, maxBytes: number) => string | undefined;

/** The nearest policy at or above `folder`. */
export async function findProjectPolicy(
  folder: string,
  cwd: string,
  read?: PolicyReader,
): Promise<ProjectPolicy | undefined> {
  for (const each of policyFolders(folder, cwd)) {
    const path = join(each, FILE_NAME);
    const text = !read && isPlaceholder(path) ? undefined : settingsTextIfAny(path, read);
    if (text !== undefined) return readPolicy(await parseYamlFile(path, text), each);
  }
  return undefined;
}

/** The policy without its `acks` and `ignore`, if the settings do not let a project excuse itself. */
export function asAllowed(policy: ProjectPolicy | undefined, settings: Settings): ProjectPolicy | undefined {
  if (!policy || settings["security.allow_project_acks"]) return policy;
  return { ...policy, acks: [], ignore: [], isOverruled: policy.acks.length + policy.ignore.length > 0 };
}

/** Changes the policy that applies in `cwd`, creating it at the repository's root if there is none. */
export async function updateProjectPolicy(
  cwd: string,
  home: Home,
  changes: Changes,
): Promise<{ path: string; changed: boolean }> {
  const folders = policyFolders(cwd, cwd);
  const folder = folders.find((each) => isPresent(join(each, FILE_NAME))) ?? folders.at(-1) ?? cwd;
  const path = join(folder, FILE_NAME);
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
    throw new UsageError(`${path} is a symbolic link; a checkout may not redirect a write`);
  const createsFile = !existsSync(path) && Object.values(changes).some((change) => change(undefined) !== undefined);
  const all = createsFile ? { version: (): number => 1, ...changes } : changes;
  return { path, changed: await updateYamlFile(path, home, 0o644, all, (file) => readPolicy(file, folder)) };
}

async function readPolicy(file: YamlFile, folder: string): Promise<ProjectPolicy> {
  const read = async <T>(key: string, schema: Schema<T>, absent: unknown): Promise<T> => {
    try {
      return check(schema, writtenAt(file.data, [key]) ?? absent, key);
    } catch (error) {
      throw new UsageError(`${await placeOf(file, [key])}: ${causeOf(error)}`);
    }
  };
  await read("version", FormatVersion, 1);
  const strays = strayKeys(file.data, LISTS, () => true);
  const forbidding = async (key: string): Promise<string[]> => {
    const rules = await read(key, StringList, []);
    const damage = await damageIn(file, [key], rules);
    if (damage) throw new UsageError(damage);
    const strayed = strays.flatMap(({ meant, items }) => (meant === key ? items : []));
    return [...rules, ...strayed.filter((item) => typeof item === "string")];
  };
  const unknown = Object.keys(file.data).filter(
    (key) => !KEYS.includes(key) && !strays.some(({ keys }) => keys[0] === key),
  );
  const warnings = await Promise.all([
    ...strays.slice(0, MAX_WARNINGS).map((stray) => strayWarning(file, stray, ["deny", "ask"].includes(stray.meant))),
    ...unknown
      .slice(0, MAX_WARNINGS)
      .map(async (key) => `${await placeOf(file, [key])}: "${key}" has no effect here.${didYouMean(key, KEYS)}`),
    ...["acks", "ignore"].map((key) => damageIn(file, [key], file.data[key])),
  ]);
  return {
    path: file.path,
    folder,
    acks: await read("acks", v.array(AckSchema, "expected a list"), []),
    ignore: await read("ignore", StringList, []),
    deny: await forbidding("deny"),
    ask: await forbidding("ask"),
    warnings: warnings.filter((warning) => warning !== undefined),
  };
}

/**
 * Tells which paths the policy's `ignore` globs exclude from a scan of `start`.
 * A glob that covers `start` itself is set aside: whoever names a path wants it scanned.
 */
export function ignoredBy(policy: ProjectPolicy, start: string): (path: string) => boolean {
  // Bun.Glob, because picomatch backtracks for seconds on a hostile pattern.
  const globs = policy.ignore
    .flatMap(readingsOf)
    .map((pattern) => new Bun.Glob(pattern.replace(/^(?:\.?\/)+|\/$|(?<!\*)(?:\/\*\*)+$/g, "").replace(/^!/, "\\!")));
  const covers = (glob: Bun.Glob, path: string): boolean =>
    path !== policy.folder && isWithin(path, policy.folder) && glob.match(pathBelow(path, policy.folder));
  const active = globs.filter((glob) => ![...upwards(start)].some((path) => covers(glob, path)));
  return (path) => active.some((glob) => covers(glob, path));
}
