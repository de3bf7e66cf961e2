import { dirname, relative, resolve } from "node:path";
import type { UnattendedCommand } from "../../../guards/command/unattended.ts";
import { check, parseJson, parseJsonc, parseToml, type Table, TableSchema } from "../../../platform/data.ts";
import { FormatError, quietly } from "../../../platform/errors.ts";
import { lazy } from "../../../platform/lazy.ts";
import { jsonLines, jsonPath } from "../../../supplychain/inventory/lines.ts";
import { agentSettings } from "./_agents.ts";
import { devContainer } from "./_containers.ts";
import { installScripts } from "./_install-scripts.ts";
import type { AutorunCommand, Reader } from "./_reader.ts";
import { folderOpenTasks } from "./_tasks.ts";
import { lineWithVariables, withVariables } from "./_variables.ts";
import type { AutorunFile, AutorunKind } from "./files.ts";

/** A command that is ready to be judged, and where its file has it. */
export interface PlacedCommand extends UnattendedCommand {
  readonly role: string;
  readonly lineNumber: () => number | null;
}

const READERS: Readonly<Record<AutorunKind, Reader>> = {
  agent: agentSettings,
  tasks: folderOpenTasks,
  container: devContainer,
  package: installScripts,
};
const MAX_COMMANDS = 500;
const MAX_DEPTH = 10;
/** The folders between a project's or a plugin's root and such a file. */
const HOST_FOLDER = /[\\/](?:\.(?:github|devcontainer)[\\/][^\\/]+|\.[^\\/]+|hooks)$/;

/** The distinct commands that a file starts by itself. Throws a FormatError if it may have some, but cannot be read. */
export function commandsIn(file: AutorunFile, saved: string): PlacedCommand[] {
  const text = saved.replace(/\r\r?\n|\r/g, "\n");
  const reader = READERS[file.kind];
  const isToml = /\.toml$/i.test(file.path);
  const parse = (): Table =>
    check(TableSchema, isToml ? parseToml(text) : (quietly(() => parseJson(text)) ?? parseJsonc(text)));
  const data = reader.mentions.test(text) || text.includes("\\u") ? parse() : (quietly(parse) ?? {});
  const found = reader.commandsIn(data);
  const distinct = [...new Map(found.map((command) => [JSON.stringify(command), command])).values()];
  if (distinct.length > MAX_COMMANDS) throw new FormatError(`more than the limit of ${MAX_COMMANDS} commands`);
  const lines = lazy(() => jsonLines(text, MAX_DEPTH));
  const root = rootOf(file);
  return distinct.map(({ line, folder = ".", steps, ...rest }) => {
    const cwd = resolve(root, withVariables(folder, "."));
    return {
      ...rest,
      cwd,
      line: lineWithVariables(line, relative(cwd, root) || "."),
      lineNumber: () =>
        isToml
          ? tomlLine(text, { line, steps })
          : (lines().get(jsonPath(...steps)) ?? lines().get(jsonPath(...steps.slice(0, -1))) ?? null),
    };
  });
}

function rootOf({ path, kind, isGlobal }: AutorunFile): string {
  const folder = dirname(path);
  const isAtRoot = kind === "package" || /(?:\.devcontainer\.json|\.code-workspace)$/i.test(path);
  return isGlobal || isAtRoot ? folder : folder.replace(HOST_FOLDER, "") || "/";
}

/** The line that holds the start of a command, or else the first that sets its key. */
function tomlLine(text: string, { line, steps }: Pick<AutorunCommand, "line" | "steps">): number | null {
  const rows = text.split("\n");
  const start = typeof line === "string" ? line.trim().split(/["'\\\n]/, 1)[0] : undefined;
  const setsKey = (row: string): boolean => !row.trimStart().startsWith("#") && row.includes(String(steps.at(-1)));
  const exact = rows.findIndex((row) => setsKey(row) && start !== undefined && row.includes(start));
  return (exact < 0 ? rows.findIndex(setsKey) : exact) + 1 || null;
}
