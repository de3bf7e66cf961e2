// What the subcommands of npm, pnpm, Yarn and Bun do, whatever each manager calls them.

import type { Grammar } from "../../../installs/arguments.ts";
import { Arguments, doubtfulAmong, specsOf, verbAt } from "../../../installs/arguments.ts";
import { RESOLVES } from "../../../installs/specs.ts";
import type { Install, Spec } from "../../../installs/types.ts";
import { splitAtVersion } from "../../../package.ts";

function registryOptions(args: Arguments): string[] {
  return [...args.repeated("reg", "registry"), ...args.repeated("userconfig"), ...args.repeated("before")];
}

/** The operands up to the first that is surely one. */
function candidatesAmong(operands: readonly Spec[]): Spec[] {
  return operands.slice(0, operands.findIndex(({ isDoubtful }) => !isDoubtful) + 1 || undefined);
}

/** The first operand is the package, unless an option names the packages and leaves it only a command. */
export function runs(args: Arguments, operands: readonly Spec[], prefersLocal: boolean): Install {
  const named = specsOf(args.values("p", "package"));
  const candidates = candidatesAmong(operands);
  const isNamed = named.length > 0 || args.values("c", "call").length > 0;
  return {
    specs: isNamed ? [...named, ...doubtfulAmong(candidates)] : candidates,
    isRunner: true,
    prefersLocal: prefersLocal && named.length === 0,
    registryOptions: registryOptions(args),
  };
}

export function runner(
  options: Grammar,
  prefersLocal: boolean,
): (words: readonly string[], outer?: Arguments) => Install {
  return (words, outer) => {
    const args = new Arguments(words, options, "stop");
    // `pnpm --package=x dlx y` has its options before the subcommand.
    const before = outer?.values("package") ?? [];
    const install = runs(args, args.operands, prefersLocal);
    const specs = before.length > 0 ? specsOf([...before, ...args.values("p", "package")]) : install.specs;
    return { ...install, specs, registryOptions: [...(outer ? registryOptions(outer) : []), ...registryOptions(args)] };
  };
}

/** `npm create vite@5` runs create-vite@5, and `npm create @scope` runs @scope/create. */
export function creates(args: Arguments, operands: readonly Spec[]): Install {
  const initializer = ({ text, isDoubtful }: Spec): Spec => {
    const [name, range] = splitAtVersion(text);
    const full = /^@[^/]+$/.test(name) ? `${name}/create` : name.replace(/^(@[^/]+\/)?(?=[^/]+$)/, "$1create-");
    return { text: range === undefined ? full : `${full}@${range}`, isDoubtful };
  };
  return runs(args, operands.map(initializer), false);
}

/** `clean` installs the lockfile as it is, and `update` chooses versions anew. */
export type InstallKind = "install" | "clean" | "update";

/** An update renews the packages that it names, or else all. That is how a bad one is got rid of. */
export function installs(
  args: Arguments,
  specs: readonly Spec[],
  lockfiles: readonly string[],
  kind: InstallKind,
): Install {
  if (args.has("dry-run")) return RESOLVES;
  const isGlobal = args.has("g", "global") || args.value("location") === "global";
  const onlyLocks = args.has("package-lock-only", "lockfile-only") || args.value("mode") === "update-lockfile";
  const renewed = kind === "update" ? specs : [];
  const renewsAll = kind === "update" && (specs.length === 0 || specs.some(({ text }) => text.includes("*")));
  const isUnlocked = args.has("no-package-lock", "no-lockfile") || args.value("package-lock") === "false";
  const ignoresLock = kind !== "clean" && (renewsAll || onlyLocks || isUnlocked);
  const folder = args.value("C", "prefix", "cwd", "dir");
  const isFrozen = kind === "clean" || args.has("frozen-lockfile", "immutable");
  const project = { manifests: ["package.json"], lockfiles: ignoresLock ? [] : lockfiles, renewed, folder, isFrozen };
  // pnpm's --workspace links the workspace's own packages.
  const isLinked = args.has("workspace") && args.value("workspace") === undefined;
  return { specs: isLinked ? [] : specs, project: isGlobal ? undefined : project };
}

/** One subcommand: the names that it goes by, and what it would install. */
export type Subcommand = readonly [
  names: RegExp,
  read: (args: Arguments, operands: readonly Spec[]) => Install | undefined,
];

/** Matches the name of any of these subcommands. */
export function namesOf(subcommands: readonly Subcommand[]): RegExp {
  return new RegExp(subcommands.map(([{ source }]) => source).join("|"));
}

/** What the subcommand among these arguments would install, if it is in the table. */
export function dispatch(args: Arguments, subcommands: readonly Subcommand[]): Install | undefined {
  const { name = "", operands = [] } = args.subcommand(namesOf(subcommands)) ?? {};
  return args.has("h", "help") ? undefined : subcommands.find(([names]) => names.test(name))?.[1](args, operands);
}

/** `cache add` and `store add`, which download a package without installing it. */
export function stores(_: Arguments, operands: readonly Spec[]): Install | undefined {
  const at = verbAt(operands, /^add$/);
  return operands[at]?.text === "add" ? { specs: operands.slice(at + 1) } : undefined;
}

/** An audit installs only when it is told to fix what it finds. */
export function audits(args: Arguments, operands: readonly Spec[]): Install | undefined {
  return args.has("fix") || operands.some(({ text }) => text === "fix") ? RESOLVES : undefined;
}
