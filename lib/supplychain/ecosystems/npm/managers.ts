import { existsSync } from "node:fs";
import { join } from "node:path";
import { upwards } from "../../../platform/paths.ts";
import type { Grammar } from "../../installs/arguments.ts";
import { readAs } from "../../installs/specs.ts";
import type { Install, Manager, ManagerName } from "../../installs/types.ts";
import { splitAtVersion } from "../../package.ts";
import { runner } from "./commands/actions.ts";
import { readDeno } from "./commands/deno.ts";
import { readNpm } from "./commands/npm.ts";
import { GRAMMARS } from "./commands/options.ts";
import { readBun, readPnpm, readYarn } from "./commands/relatives.ts";
import { npmRequest } from "./request.ts";

/** `corepack pnpm@9 add x` is `pnpm add x`, whatever options come first, and `corepack use pnpm@9` ends with an install. */
function corepack(words: readonly string[]): Install | undefined {
  const at = words.findIndex((word) => /^(?:np[mx]|pnp[mx]|pnx?|yarn(?:pkg)?)(?:@|$)/.test(word));
  const verb = words
    .slice(0, Math.max(at, 0))
    .find((word) => /^(?:use|enable|disable|install|prepare|pack)$/.test(word));
  if (at < 0 || (verb !== undefined && verb !== "use")) return undefined;
  return readAs(NPM_MANAGERS[splitAtVersion(words[at] ?? "")[0]], verb ? ["install"] : words.slice(at + 1));
}

/** The files by which `ni` and its kin choose a manager. */
const MARKS: readonly (readonly [file: string, program: string])[] = [
  ["bun.lock", "bun"],
  ["bun.lockb", "bun"],
  ["deno.lock", "deno"],
  ["pnpm-lock.yaml", "pnpm"],
  ["pnpm-workspace.yaml", "pnpm"],
  ["yarn.lock", "yarn"],
  ["package-lock.json", "npm"],
];

/** A program of @antfu/ni, which gives the project's own manager the subcommand that `verbFor` says. */
function ni(verbFor: (program: string) => readonly string[]): Manager {
  return manager("npm", (words, cwd = "") => {
    const marks = upwards(cwd).flatMap((folder) => MARKS.filter(([file]) => existsSync(join(folder, file))));
    const program = (cwd.startsWith("/") ? marks.next().value?.[1] : undefined) ?? "npm";
    const isAsking = /^(?:-[vh]|--version|--help)$/.test(words[0] ?? "") || words.includes("?");
    return isAsking ? undefined : readAs(NPM_MANAGERS[program], [...verbFor(program), ...words]);
  });
}

function manager(name: ManagerName, read: Manager["read"]): Manager {
  return { name, read, request: npmRequest };
}

function runnerOf(name: ManagerName, options: Grammar, prefersLocal: boolean): Manager {
  return manager(name, (words) => runner(options, prefersLocal)(words));
}

const pnpm = manager("pnpm", (words) => readPnpm(words));
const yarn = manager("yarn", (words) => readYarn(words));
const pnpx = runnerOf("pnpm", GRAMMARS.pnpm, false);

export const NPM_MANAGERS: Readonly<Record<string, Manager>> = {
  npm: manager("npm", readNpm),
  npx: runnerOf("npm", GRAMMARS.npx, true),
  pnpm,
  pn: pnpm,
  pnpx,
  pnx: pnpx,
  yarn,
  yarnpkg: yarn,
  bun: manager("bun", readBun),
  bunx: runnerOf("bun", GRAMMARS.bunx, true),
  deno: manager("deno", readDeno),
  dx: manager("deno", (words) => readDeno(["x", ...words])),
  corepack: manager("npm", corepack),
  ni: ni(() => ["install"]),
  nci: ni((program) => (program === "yarn" ? ["install", "--immutable"] : ["ci"])),
  nlx: ni((program) => ({ npm: ["x"], bun: ["x"], deno: ["x"] })[program] ?? ["dlx"]),
  nr: ni((program) => [program === "deno" ? "task" : "run"]),
  nup: ni((program) => [program === "yarn" ? "up" : "update"]),
  nun: ni(() => ["remove"]),
  na: ni(() => []),
};
