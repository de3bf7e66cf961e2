// The scripts of a package.json.

import { posix } from "node:path";
import { noteEffort } from "../../../platform/effort.ts";
import { quietly } from "../../../platform/errors.ts";
import { fnmatch } from "../../../platform/fnmatch.ts";
import { upwards } from "../../../platform/paths.ts";
import { optionParser } from "../../../shell/options.ts";
import { type Invocation, UNKNOWN, type Word } from "../../../shell/types.ts";
import { pathOf } from "../../../shell/words.ts";
import { isFile, lineAt, type SourceFinder, type Step, scriptText } from "./_source.ts";
import { STARTERS } from "./starters.ts";

/** What a call asks its package manager to run. */
interface Request {
  /** The scripts' names, or patterns for them. */
  readonly names: readonly string[];
  readonly parameters?: readonly Word[];
  readonly folder?: string | undefined;
  /** The workspace's members in which to run them, by name, folder or pattern. */
  readonly members?: readonly string[];
  readonly skipsHooks?: boolean;
}

const COMMON =
  "C|prefix|dir|cwd|folder= F|filter|workspace|member= r|ws|workspaces|recursive|all ignore-scripts h|help";
const npmOptions = optionParser(
  `${COMMON.replace("F|", "w|")} loglevel= registry= cache= script-shell= omit= include=`,
);
/** The others hand a script all that follows its name. */
const leadingOptions = optionParser(`${COMMON} workspace-root reporter= loglevel=`, "stop");

const RUN = /^(?:run|run-script|rum|urn)$/;
const NPM_SHORTHANDS: Readonly<Record<string, string>> = {
  t: "test",
  tst: "test",
  test: "test",
  start: "start",
  stop: "stop",
  restart: "restart",
};
const INSTALL = /^(?:install|i|ci)$/;
/** Commands that win over a script of the same name. */
const BUILT_IN =
  /^(?:add|remove|update|upgrade|exec|dlx|x|publish|pack|link|unlink|init|create|audit|list|why|info|config)$/;
const MAX_MEMBERS = 50;

export const packageScripts: SourceFinder = (call) => {
  const request = call.isRemote ? undefined : requestOf(call);
  const start = pathOf(request?.folder ?? ".", call.cwd);
  if (!request || start.includes(UNKNOWN)) return [];
  const folders = upwards(start)
    .filter((folder) => isFile(manifestIn(folder)))
    .toArray();
  const chosen = request.members?.length ? membersOf(folders, request.members) : folders.slice(0, 1);
  return chosen.map((folder) => ({
    path: manifestIn(folder),
    folder,
    parameters: request.parameters ?? [],
    stepsIn: (text) => stepsIn(text, request),
  }));
};

function manifestIn(folder: string): string {
  return posix.join(folder, "package.json");
}

function requestOf({ program, argv, args }: Invocation): Request | undefined {
  if (program === "node" && args[0] === "--run")
    return { names: args.slice(1, 2), parameters: argv.slice(4), skipsHooks: true };
  if (!STARTERS.package.test(program)) return undefined;
  if (/^run-|-run-/.test(program))
    return { names: args.filter((arg) => !arg.startsWith("-")).map((arg) => arg.split(" ")[0] ?? "") };
  const isMember = program === "yarn" && args[0] === "workspace";
  const parse = program === "npm" ? npmOptions : leadingOptions;
  const first = parse(argv.slice(isMember ? 3 : 1));
  const verb = first.operands[0]?.text ?? (program === "yarn" ? "install" : "");
  const second = RUN.test(verb) && program !== "npm" ? parse(first.operands.slice(1)) : undefined;
  const [name, ...rest] = second?.operands ?? first.operands.slice(RUN.test(verb) ? 1 : 0);
  const given = second ? [first, second] : [first];
  const has = (option: string): boolean => given.some((options) => options.has(option));
  const values = (option: string): string[] =>
    given.flatMap((options) => options.values(option).map(({ text }) => text));
  const members = [...values("member"), ...(isMember ? args.slice(1, 2) : [])];
  const where = { folder: values("folder").at(-1), members: members.length === 0 && has("all") ? ["*"] : members };
  if (has("help")) return undefined;
  if (INSTALL.test(verb)) {
    const isBare =
      rest.every(({ text }) => text.startsWith("-")) &&
      !args.some((arg) => /^(?:--ignore-scripts|--dry-run|-g)$|-only$/.test(arg));
    return isBare
      ? { ...where, names: ["preinstall", "install", "postinstall", "prepare"], skipsHooks: true }
      : undefined;
  }
  const isBuiltIn = BUILT_IN.test(verb) || (program === "bun" && /^(?:test|build)$/.test(verb));
  const script = RUN.test(verb) ? name?.text : program === "npm" || verb === "t" ? NPM_SHORTHANDS[verb] : verb;
  if (typeof script !== "string" || isBuiltIn) return undefined;
  return {
    ...where,
    names: [script],
    parameters: rest.slice(rest[0]?.text === "--" ? 1 : 0),
    skipsHooks: has("ignore-scripts"),
  };
}

function stepsIn(text: string, { names, parameters = [], skipsHooks }: Request): Step[] {
  const scripts = new Map(
    Object.entries(
      fieldOf(
        quietly(() => JSON.parse(text)),
        "scripts",
      ) ?? {},
    ),
  );
  const step = (name: string, tail = ""): Step[] => {
    const content: unknown = scripts.get(name);
    if (typeof content !== "string") return [];
    const line = lineAt(text, text.indexOf(JSON.stringify(name), text.indexOf('"scripts"')));
    return [{ text: content + tail, line, content }];
  };
  return names
    .flatMap((name) => [...scripts.keys()].filter(name.includes("*") ? fnmatch(name) : (each) => each === name))
    .flatMap((name) => {
      const own = step(name, parameters.length > 0 ? ' "$@"' : "");
      return skipsHooks ? own : [...step(`pre${name}`), ...own, ...step(`post${name}`)];
    });
}

function fieldOf(data: unknown, name: string): unknown {
  return typeof data === "object" && data !== null ? Reflect.get(data, name) : undefined;
}

function fieldIn(path: string, name: string): unknown {
  const parse = path.endsWith(".json") ? JSON.parse : Bun.YAML.parse;
  return fieldOf(
    quietly(() => parse(scriptText(path) ?? "")),
    name,
  );
}

/** The members that `wanted` selects, of the nearest workspace among these folders. */
function membersOf(folders: readonly string[], wanted: readonly string[]): string[] {
  for (const root of folders) {
    const listed = fieldIn(`${root}/pnpm-workspace.yaml`, "packages") ?? fieldIn(manifestIn(root), "workspaces");
    const patterns = fieldOf(listed, "packages") ?? listed;
    if (!Array.isArray(patterns)) continue;
    const matchers = wanted.map((each) => fnmatch(each.replace(/^\.\/|\/$|\.\.\./g, "")));
    noteEffort();
    // `**` would walk through every node_modules.
    const find = (pattern: unknown): string[] => [
      ...new Bun.Glob(manifestIn(String(pattern).replaceAll("**", "*"))).scanSync(root),
    ];
    const isWanted = (file: string): boolean =>
      matchers.some(
        (matches) => matches(posix.dirname(file)) || matches(String(fieldIn(posix.join(root, file), "name"))),
      );
    return patterns
      .flatMap((pattern) => quietly(() => find(pattern)) ?? [])
      .filter(isWanted)
      .slice(0, MAX_MEMBERS)
      .map((file) => posix.dirname(posix.join(root, file)));
  }
  return [];
}
