// pnpm, Yarn and Bun. Each takes a word that is not one of its subcommands for a script of the project.

import type { Grammar } from "../../../installs/arguments.ts";
import { Arguments, anyWord, wordsBefore } from "../../../installs/arguments.ts";
import { RESOLVES } from "../../../installs/specs.ts";
import type { Install } from "../../../installs/types.ts";
import type { InstallKind, Subcommand } from "./actions.ts";
import { audits, creates, dispatch, installs, namesOf, runner, stores } from "./actions.ts";
import { GRAMMARS } from "./options.ts";

const PNPM_LOCKFILES = ["pnpm-lock.yaml"];
const YARN_LOCKFILES = ["yarn.lock"];
const BUN_LOCKFILES = ["bun.lock", "bun.lockb", "package-lock.json", "yarn.lock", "pnpm-lock.yaml"];

/** How many words such as `recursive` or `workspace NAME` are followed to the subcommand. */
const MAX_PREFIXES = 4;

function adds(lockfiles: readonly string[], kind: InstallKind = "install"): Subcommand[1] {
  return (args, operands) => installs(args, operands, lockfiles, kind);
}

/** Installs the project. Its operands are no packages to fetch. */
function syncs(lockfiles: readonly string[]): Subcommand[1] {
  return (args) => (args.has("check") ? RESOLVES : installs(args, [], lockfiles, "install"));
}

/** Runs the user's program, after an install if there is no node_modules. */
function installsFirst(args: Arguments, lockfiles: readonly string[]): Install {
  const folder = args.value("C", "prefix", "cwd", "dir");
  return { specs: [], project: { manifests: ["package.json"], lockfiles, folder }, needs: "node_modules" };
}

/** Finds the subcommand, and the words around it. */
function headOf(words: readonly string[], options: Grammar, subcommands: readonly Subcommand[], more: string): Head {
  const outer = new Arguments(words, options, "stop");
  const { name = "", rest = [] } =
    outer.subcommand(new RegExp(`${namesOf(subcommands).source}|${anyWord(more).source}`)) ?? {};
  return { outer, name, rest, before: wordsBefore(words, rest) };
}

interface Head {
  /** The options before the subcommand. */
  readonly outer: Arguments;
  /** Empty if it is none of those that were asked for. */
  readonly name: string;
  readonly before: readonly string[];
  readonly rest: readonly string[];
}

/** Drops the operand of `workspace NAME` or `with VERSION`. After an unknown option it passes for that option's value. */
function withoutOperand(
  words: readonly string[],
  options: Grammar,
  subcommands: readonly Subcommand[],
): readonly string[] {
  const args = new Arguments(words, options, "stop");
  const hasSubcommand = args.subcommand(namesOf(subcommands)) ?? args.subcommand(/^dlx$/);
  return args.operands[0]?.isDoubtful && hasSubcommand ? words : args.rest;
}

const PNPM: readonly Subcommand[] = [
  [anyWord("add i install it install-test fetch"), adds(PNPM_LOCKFILES)],
  [anyWord("ci ic clean-install install-clean"), adds(PNPM_LOCKFILES, "clean")],
  [anyWord("up update upgrade"), adds(PNPM_LOCKFILES, "update")],
  [anyWord("dedupe deploy pipeline patch-commit"), syncs(PNPM_LOCKFILES)],
  [
    anyWord("remove uninstall rm un uni prune import link ln unlink dislink patch patch-remove self-update"),
    () => RESOLVES,
  ],
  [anyWord("create"), creates],
  [anyWord("store"), stores],
  [anyWord("audit"), audits],
];

/** pnpm's other subcommands, which install nothing. `rebuild` is not one: it installs first, as a script does. */
const PNPM_IDLE = `access init edit outdated change version lane bugs issues list ls ll la licen[sc]es fund why view info show v sbom
  whoami (?:un)?deprecate (?:un)?publish (?:un)?star stars dist-tags? ping doctor search s se find pack stage peers
  set-script ss tasks completion find-hash runtime rt env shim bin clean purge root prefix config c get set pkg pack-app cache
  catalog cat-file cat-index ignored-builds approve-builds permissions approve docs home repo setup login adduser team owners?
  logout profile token help server`;

export function readPnpm(words: readonly string[], prefixes = 0): Install | undefined {
  const more = `dlx recursive multi m pm with run run-script exec ${PNPM_IDLE}`;
  const { outer, name, before, rest } = headOf(words, GRAMMARS.pnpm, PNPM, more);
  if (name === "dlx") return runner(GRAMMARS.pnpm, false)(rest, outer);
  if (/^(?:recursive|multi|m|pm|with)$/.test(name)) {
    const inner = name === "with" ? withoutOperand(rest, GRAMMARS.pnpm, PNPM) : rest;
    return prefixes < MAX_PREFIXES ? readPnpm([...before, ...inner], prefixes + 1) : undefined;
  }
  if (namesOf(PNPM).test(name)) return dispatch(new Arguments(words, GRAMMARS.pnpm), PNPM);
  if (anyWord(PNPM_IDLE).test(name)) return undefined;
  const args = name === "" ? outer : new Arguments([...before, ...rest], GRAMMARS.pnpm, "stop");
  const isUnverified = args.value("config.verify-deps-before-run", "config.verifyDepsBeforeRun") === "false";
  return (name === "" && args.operands.length === 0) || args.has("h", "help") || isUnverified
    ? undefined
    : installsFirst(args, PNPM_LOCKFILES);
}

const YARN: readonly Subcommand[] = [
  [anyWord("add install"), adds(YARN_LOCKFILES)],
  [anyWord("up upgrade"), adds(YARN_LOCKFILES, "update")],
  [anyWord("dedupe focus unplug"), syncs(YARN_LOCKFILES)],
  [anyWord("remove upgrade-interactive upgradeInteractive import link unlink patch"), () => RESOLVES],
  [anyWord("set"), (_, [what]) => (what?.text === "resolution" ? RESOLVES : undefined)],
  [anyWord("create"), creates],
];

export function readYarn(words: readonly string[], prefixes = 0): Install | undefined {
  const { outer, name, before, rest } = headOf(
    words,
    GRAMMARS.yarn,
    YARN,
    "dlx run exec global workspace workspaces foreach",
  );
  if (name === "dlx") return runner(GRAMMARS.dlx, false)(rest, outer);
  if (/^(?:global|workspaces?|foreach)$/.test(name)) {
    const inner = name === "workspace" ? withoutOperand(rest, GRAMMARS.yarn, YARN) : rest;
    const install = prefixes < MAX_PREFIXES ? readYarn([...before, ...inner], prefixes + 1) : undefined;
    return install && name === "global" ? { specs: install.specs } : install;
  }
  const args = new Arguments(words, GRAMMARS.yarn);
  if (name !== "") return /^(?:run|exec)$/.test(name) ? undefined : dispatch(args, YARN);
  // Yarn alone installs.
  const isAlone = prefixes === 0 && args.operands.every(({ isDoubtful }) => isDoubtful);
  return isAlone && !args.has("v", "version", "h", "help") ? installs(args, [], YARN_LOCKFILES, "install") : undefined;
}

const BUN: readonly Subcommand[] = [
  [anyWord("add a i install"), adds(BUN_LOCKFILES)],
  [anyWord("ci"), adds(BUN_LOCKFILES, "clean")],
  [anyWord("up update"), adds(BUN_LOCKFILES, "update")],
  [anyWord("dedupe patch patch-commit"), syncs(BUN_LOCKFILES)],
  [anyWord("remove rm r uninstall prune link init"), () => RESOLVES],
  [anyWord("create c"), creates],
  [anyWord("audit"), audits],
];

export function readBun(words: readonly string[]): Install | undefined {
  const { outer, name, before, rest } = headOf(words, GRAMMARS.bun, BUN, "x run");
  if (name === "x") return runner(GRAMMARS.bunx, true)(rest, outer);
  if (name !== "" && name !== "run") return dispatch(new Arguments(words, GRAMMARS.bun), BUN);
  // Without node_modules, Bun fetches what a file imports.
  const args = name === "" ? outer : new Arguments([...before, ...rest], GRAMMARS.bun, "stop");
  const entry = args.operands.find(({ text }) => /\.[cm]?[jt]sx?$/.test(text))?.text;
  return entry && !args.has("no-install") ? { ...installsFirst(args, BUN_LOCKFILES), entry } : undefined;
}
