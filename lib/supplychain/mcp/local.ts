// The dependencies of servers whose code is in a folder on this machine.

import { dirname, join, resolve, sep } from "node:path";
import { expandTilde } from "../../config/home.ts";
import { remembered } from "../../platform/lazy.ts";
import { isPresent, isWithin, pathBelow, pathsIn, upwards } from "../../platform/paths.ts";
import type { Invocation } from "../../shell/types.ts";
import { contentsOf } from "../installs/contents.ts";
import type { InstallPlan } from "../installs/plan.ts";
import { formatOf } from "../inventory/formats.ts";
import { takeInventory } from "../inventory/scan.ts";
import type { Located, Problem } from "../inventory/types.ts";
import type { Ecosystem } from "../package.ts";
import type { Server } from "./config.ts";
import { guardFor, launchOf, type PathGuardOptions } from "./launch.ts";
import { rootOf } from "./plugins.ts";
import { filled } from "./variables.ts";

interface Dependencies {
  readonly sources: readonly Located[];
  readonly problems: readonly Problem[];
}

/** Reads the lockfiles, manifests and requirements files behind these servers. Each counts for the first that uses it. */
export function dependenciesOf(servers: readonly Server[], host: PathGuardOptions): Dependencies {
  const guard = guardFor(host);
  const read = remembered((files: string) =>
    takeInventory({ trees: files.split("\0").map((path) => ({ path })), venvs: [] }),
  );
  const found = servers.flatMap((written) => {
    const server = placed(written, host);
    const { calls, plans } = launchOf(server, guard, server.cwd);
    const projects = calls.map((call) => projectFilesOf(call, host.home.user)).filter((files) => files.length > 0);
    const all: Dependencies[] = [...projects.map((files) => read(files.join("\0"))), ...plans.map(installedBy)];
    return all.map((each) => ({ ...each, server }));
  });
  const used = found.flatMap(({ sources, server }) => sources.map((source) => ({ source, server })));
  const problems = found.flatMap((each) => each.problems);
  return {
    sources: firstOfEach(used, ({ source }) => source.path).map(({ source, server }) => forServer(source, server)),
    problems: firstOfEach(problems, ({ path, message }) => `${path}\0${message}`),
  };
}

function firstOfEach<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  return [...Map.groupBy(items, keyOf).values()].flatMap((same) => same.slice(0, 1));
}

function forServer(source: Located, { name }: Server): Located {
  return { ...source, entries: source.entries.map((entry) => ({ ...entry, server: name })) };
}

/** A server with the folder that it starts in, and with the variables that hosts set to folders filled in. */
function placed(server: Server, { home, cwd }: PathGuardOptions): Server & { readonly cwd: string } {
  const root = rootOf(server.path);
  // The user's own servers start wherever the host does.
  const project = server.project ?? (root === home.user || isInSettings(root, home.user) ? cwd : root);
  const folders: readonly (readonly [variable: RegExp, folder: string])[] = [
    [/^(?:\w*PLUGIN_ROOT|extensionPath)$/, root],
    [/^(?:workspace(?:Folder|Root|Path)|CLAUDE_PROJECT_DIR|PWD)$/, project],
    [/^(?:userHome|HOME)$/, home.user],
    [/^pathSeparator$/, sep],
  ];
  const fill = (text: string): string =>
    expandTilde(
      filled(text.replace(/\$\{\/\}/g, sep), (name) => folders.find(([variable]) => variable.test(name))?.[1]),
      home.user,
    );
  return { ...server, argv: server.argv.map(fill), cwd: resolve(project, fill(server.cwd ?? "")) };
}

/** Whether a folder lies among the programs' settings in a home. */
function isInSettings(folder: string, home: string): boolean {
  return isWithin(folder, home) && /^(?:\.|(?:Library|AppData)[\\/])/.test(pathBelow(folder, home));
}

/** What a manager such as `uv run` would install from files, by file. */
function installedBy(plan: InstallPlan): Dependencies {
  const { listed, problems } = contentsOf(plan);
  const placedEntries = listed.flatMap(({ place, ...entry }, at) =>
    place ? [{ entry, key: String(at), ...place() }] : [],
  );
  const sources = [...Map.groupBy(placedEntries, ({ path }) => path)].map(
    ([path, rows]): Located => ({
      path,
      format: formatOf(path)?.name ?? "requirements",
      entries: rows.map(({ entry, key }) => ({ ...entry, key })),
      lines: () => new Map(rows.flatMap(({ key, line }) => (line === null ? [] : [[key, line]]))),
    }),
  );
  return { sources, problems };
}

const SCRIPTS: readonly (readonly [ending: RegExp, ecosystem: Ecosystem])[] = [
  [/\.[cm]?[jt]s$/, "npm"],
  [/\.py$/, "PyPI"],
];
const INTERPRETER = /^(?:node(?:js)?|bun|deno|tsx|ts-node|python[\d.]*|fastmcp|mcp)$/;
const SCRIPT_RUNNER = /^(?:npm|pnpm|yarn|bun)$/;
const FOLDER_OPTION = /^(?:--prefix|--dir|--cwd|-C)$/;

/** The folder that a call's code is in, and that code's ecosystem. */
function codeOf({ program, argv, args, cwd }: Invocation): [folder: string, ecosystem: Ecosystem] | undefined {
  const command = argv[0]?.text ?? "";
  for (const word of [command, ...(INTERPRETER.test(program) ? args : [])]) {
    const [, ecosystem] = SCRIPTS.find(([ending]) => ending.test(word)) ?? [];
    // A script that is not built yet will have the same dependencies.
    if (ecosystem && !/^-|\$|:\/\//.test(word)) return [dirname(resolve(cwd, word)), ecosystem];
  }
  const [, owner] = /^(.*?)(?:^|[\\/])\.?venv[\\/](?:bin|Scripts)[\\/]/.exec(command) ?? [];
  if (owner !== undefined) return [resolve(cwd, owner), "PyPI"];
  const [module] =
    program.startsWith("python") && args.includes("-m") ? (args[args.indexOf("-m") + 1]?.split(".") ?? []) : [];
  if (module && [module, `${module}.py`, `src/${module}`].some((name) => isPresent(join(cwd, name))))
    return [cwd, "PyPI"];
  if (!SCRIPT_RUNNER.test(program) || !args.some((arg) => /^(?:run|run-script|start)$/.test(arg))) return undefined;
  const words = args.flatMap((arg) => (arg.startsWith("--") ? arg.split("=") : arg));
  return [resolve(cwd, words.find((_, at) => FOLDER_OPTION.test(words[at - 1] ?? "")) ?? ""), "npm"];
}

/** The dependency files from a call's code up to the nearest lockfile, short of the home and within a repository. */
function projectFilesOf(call: Invocation, home: string): string[] {
  const [start, ecosystem] = (call.isRemote ? undefined : codeOf(call)) ?? [];
  if (start === undefined) return [];
  let nearest: string[] = [];
  for (const folder of upwards(start)) {
    if (isWithin(home, folder)) break;
    const files = pathsIn(folder).filter((path) => formatOf(path)?.ecosystem === ecosystem && !formatOf(path)?.mark);
    if (files.some((path) => formatOf(path)?.role === "lock")) return [...nearest, ...files];
    if (nearest.length === 0) nearest = files;
    if (isPresent(join(folder, ".git"))) break;
  }
  return nearest;
}
