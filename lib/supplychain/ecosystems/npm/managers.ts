import {
  Arguments,
  abbreviated,
  doubtfulAmong,
  type Grammar,
  grammar,
  specsOf,
  verbAt,
} from "../../installs/arguments.ts";
import { readAs } from "../../installs/specs.ts";
import type { Install, Manager, ManagerName, Spec } from "../../installs/types.ts";
import { splitAtVersion } from "../../package.ts";
import { npmRequest } from "./request.ts";

const VALUES = `C prefix cwd dir registry reg *:registry cache cache-* userconfig globalconfig config loglevel reporter tag otp
  omit include only also before scope location install-strategy save-prefix script-shell shell node-options cpu os libc
  proxy https-proxy noproxy ca cafile cert key *:_* F filter package call allow-build store-dir *-folder mutex
  network-* fetch-* maxsockets mode backend linker min-release-age minimum-release-age`;
const SWITCHES = `y yes n no no-* q quiet s silent d dd ddd verbose g global f force S save D dev save-dev P prod production
  save-prod O optional save-optional peer save-peer E exact save-exact B save-bundle T tilde W ws workspaces r recursive
  offline prefer-* ignore-* legacy-* strict-* frozen-lockfile pure-lockfile immutable* check-* *-only dry-run json
  audit fund bun trust shell-mode foreground-scripts include-workspace-root workspace-root parseable h help`;

/** One letter means different things to each of them. */
const GRAMMARS = {
  npm: grammar(`${VALUES} w workspace c`, `${SWITCHES} p`),
  npx: grammar(`${VALUES} w workspace c p`, SWITCHES),
  pnpm: grammar(VALUES, `${SWITCHES} w c workspace`),
  other: grammar(`${VALUES} p`, SWITCHES),
  otherInstall: grammar(VALUES, `${SWITCHES} p`),
} as const satisfies Record<string, Grammar>;

function registryOptions(args: Arguments): string[] {
  return [...args.repeated("reg", "registry"), ...args.repeated("userconfig"), ...args.repeated("before")];
}

/** The operands up to the first that is surely one. */
function candidatesAmong(operands: readonly Spec[]): Spec[] {
  return operands.slice(0, operands.findIndex(({ isDoubtful }) => !isDoubtful) + 1 || undefined);
}

/** The first operand is the package, unless an option names the packages and leaves it only a command. */
function runs(args: Arguments, operands: readonly Spec[], prefersLocal: boolean): Install {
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

function runner(options: Grammar, prefersLocal: boolean): (words: readonly string[], outer?: Arguments) => Install {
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
function creates(args: Arguments, operands: readonly Spec[]): Install {
  const initializer = ({ text, isDoubtful }: Spec): Spec => {
    const [name, range] = splitAtVersion(text);
    const full = /^@[^/]+$/.test(name) ? `${name}/create` : name.replace(/^(@[^/]+\/)?(?=[^/]+$)/, "$1create-");
    return { text: range === undefined ? full : `${full}@${range}`, isDoubtful };
  };
  return runs(args, operands.map(initializer), false);
}

/** An update chooses versions anew, for the packages that it names or else for all. That is how a bad one is got rid of. */
function installs(
  args: Arguments,
  specs: readonly Spec[],
  lockfiles: readonly string[],
  verb: string,
): Install | undefined {
  if (args.has("dry-run", "h", "help")) return undefined;
  const isGlobal = args.has("g", "global") || args.value("location") === "global";
  const onlyLocks = args.has("package-lock-only", "lockfile-only") || args.value("mode") === "update-lockfile";
  const renewed = UPDATE.test(verb) ? specs : [];
  const renewsAll = UPDATE.test(verb) && (specs.length === 0 || specs.some(({ text }) => text.includes("*")));
  const isUnlocked = args.has("no-package-lock", "no-lockfile") || args.value("package-lock") === "false";
  const ignoresLock = !CLEAN_INSTALL.test(verb) && (renewsAll || onlyLocks || isUnlocked);
  const folder = args.value("C", "prefix", "cwd", "dir");
  const project = { manifests: ["package.json"], lockfiles: ignoresLock ? [] : lockfiles, renewed, folder };
  // pnpm's --workspace links the workspace's own packages.
  const isLinked = args.has("workspace") && args.value("workspace") === undefined;
  return { specs: isLinked ? [] : specs, project: isGlobal ? undefined : project };
}

const UPDATE = abbreviated("up|date upg|rade ud|pate");
const CREATE = abbreviated("cr|eate ini|t inn|it");
const NPM_INSTALL = abbreviated("add i|nstall isnt|all it install-t|est installTest");
const CLEAN_INSTALL = abbreviated(`ci ic cit sit clean-install|-test install-cl|ean isntall-|clean install-ci|-test
  cleanInstall|Test installClean installCiTest`);
const OTHER_INSTALL = /^(?:add|a|i|install|ci|it|install-test|fetch)$/;

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

const NPM_COMMANDS = anyOf(NPM_INSTALL, CLEAN_INSTALL, UPDATE, CREATE, /^(?:exec|exe|x)$/);

function npm(words: readonly string[]): Install | undefined {
  const args = new Arguments(words, GRAMMARS.npm);
  const { name, operands = [] } = args.subcommand(NPM_COMMANDS) ?? {};
  if (name === undefined) return undefined;
  if (CREATE.test(name)) return creates(args, operands);
  if (/^(?:exec|exe|x)$/.test(name)) return runs(args, operands, true);
  return installs(args, operands, ["npm-shrinkwrap.json", "package-lock.json", "yarn.lock"], name);
}

const OTHER_COMMANDS = anyOf(OTHER_INSTALL, UPDATE, /^(?:create|dlx|x|global|recursive|workspace|workspaces)$/);

const INNER_VERB = anyOf(OTHER_INSTALL, UPDATE);

/** Where `add` stands after `global`, `recursive` or `workspace NAME`. */
function innerVerbAt(outer: string, operands: readonly Spec[]): number {
  if (outer !== "workspace") return verbAt(operands, INNER_VERB);
  const start = operands[0]?.isDoubtful && !INNER_VERB.test(operands[1]?.text ?? "") ? 2 : 1;
  const at = verbAt(operands.slice(start), INNER_VERB);
  return at < 0 ? at : start + at;
}

/** pnpm, Yarn and Bun, which share most of their subcommands. */
function relative(program: "pnpm" | "yarn" | "bun", lockfiles: readonly string[]): Manager["read"] {
  const [options, runOptions] =
    program === "pnpm" ? [GRAMMARS.pnpm, GRAMMARS.pnpm] : [GRAMMARS.otherInstall, GRAMMARS.other];
  const run = runner(runOptions, program === "bun");
  return (words) => {
    const outer = new Arguments(words, options, "stop");
    const head = outer.subcommand(OTHER_COMMANDS);
    if (head?.name === (program === "bun" ? "x" : "dlx")) return run(head.rest, outer);
    const args = new Arguments(words, options);
    // Yarn alone installs.
    if (program === "yarn" && args.operands.every(({ isDoubtful }) => isDoubtful) && !args.has("v", "version"))
      return installs(args, [], lockfiles, "install");
    const { name = "", operands = [] } = args.subcommand(OTHER_COMMANDS) ?? {};
    if (name === "create") return creates(args, operands);
    if (name === "workspaces")
      return operands[0]?.text === "focus" ? installs(args, [], lockfiles, "install") : undefined;
    const skipped =
      name === "global" || name === "recursive" || name === "workspace" ? innerVerbAt(name, operands) : -1;
    const verb = operands[skipped]?.text ?? name;
    if (!OTHER_INSTALL.test(verb) && !UPDATE.test(verb)) return undefined;
    const install = installs(args, operands.slice(skipped + 1), lockfiles, verb);
    return install && name === "global" ? { specs: install.specs } : install;
  };
}

const DENO = grammar(
  "c config import-map lock cert root n name",
  "A y r q g f allow-* deny-* no-* unstable* quiet global",
);

/** Deno reads npm's packages under the `npm:` prefix. */
function deno(words: readonly string[]): Install | undefined {
  const { name, operands = [] } = new Arguments(words, DENO).subcommand(/^(?:run|serve|x|add|i|install|npm:.*)$/) ?? {};
  if (name === undefined) return undefined;
  const isRunner = !/^(?:add|i|install)$/.test(name);
  const named = name.startsWith("npm:") ? specsOf([name]) : isRunner ? candidatesAmong(operands) : operands;
  // A path inside the package may follow its version.
  const specs = named.flatMap((spec) => {
    const text = /^npm:((?:@[^/]+\/)?[^/]+)/.exec(spec.text)?.[1];
    return text === undefined ? [] : [{ ...spec, text }];
  });
  return { specs, isRunner };
}

/** `corepack pnpm@9 add x` is `pnpm add x`. */
function corepack([tool = "", ...words]: readonly string[]): Install | undefined {
  const [name] = splitAtVersion(tool);
  return /^(?:np[mx]|pnp[mx]|yarn(?:pkg)?)$/.test(name) ? readAs(NPM_MANAGERS[name], words) : undefined;
}

const manager = (name: ManagerName, read: Manager["read"]): Manager => ({ name, read, request: npmRequest });
const yarn = manager("yarn", relative("yarn", ["yarn.lock"]));
const pnpx = manager("pnpm", runner(GRAMMARS.pnpm, false));

export const NPM_MANAGERS: Readonly<Record<string, Manager>> = {
  npm: manager("npm", npm),
  npx: manager("npm", runner(GRAMMARS.npx, true)),
  pnpm: manager("pnpm", relative("pnpm", ["pnpm-lock.yaml"])),
  pnpx,
  pnx: pnpx,
  yarn,
  yarnpkg: yarn,
  bun: manager("bun", relative("bun", ["bun.lock", "bun.lockb", "package-lock.json", "yarn.lock", "pnpm-lock.yaml"])),
  deno: manager("deno", deno),
  corepack: manager("npm", corepack),
  bunx: manager("bun", runner(GRAMMARS.other, true)),
};
