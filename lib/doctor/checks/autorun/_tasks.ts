// The tasks that VS Code and its forks run when a folder is opened, and those that they depend on.

import * as v from "valibot";
import { isTable, LenientText, mapped, type Table, valueAt } from "../../../platform/data.ts";
import type { CommandLine } from "../../../shell/text.ts";
import { quoted } from "../../../shell/words.ts";
import { type AutorunCommand, inPowerShell, type Reader, type Steps, Words } from "./_reader.ts";

const PLATFORMS = ["linux", "osx", "windows"] as const;

const Plain = v.union([v.string(), mapped(v.number(), String), mapped(Words, (words) => words.join(" "))]);
/** A command or an argument, which may come with a way of quoting it. */
const Text = v.union([Plain, mapped(v.object({ value: Plain }), ({ value }) => value)]);
const Task = v.object({
  type: LenientText,
  command: v.fallback(v.optional(Text), undefined),
  args: v.fallback(v.array(v.fallback(Text, "")), []),
  script: LenientText,
  path: LenientText,
});
const Shell = v.object({ executable: v.string(), args: v.fallback(Words, ["-c"]) });

/** A task, or a part of the file that gives tasks their defaults. */
interface Section {
  readonly table: Table;
  readonly steps: Steps;
}

export const folderOpenTasks: Reader = {
  mentions: /folderOpen/i,
  commandsIn(data) {
    // A workspace file holds a whole tasks.json under `tasks`.
    const file = isTable(data.tasks) ? { table: data.tasks, steps: ["tasks"] } : { table: data, steps: [] };
    const tasks = [file, ...PLATFORMS.flatMap((platform) => sectionAt(file, platform))].flatMap(tasksIn);
    const named = Map.groupBy(tasks, ({ table }) => labelOf(table));
    const started = new Set(tasks.filter(runsOnOpen));
    for (const task of started) {
      for (const name of [task.table.dependsOn ?? []].flat().map(labelOf))
        for (const needed of named.get(name) ?? detectedTask(name, task)) started.add(needed);
    }
    return [...started].flatMap((task) => commandsOf(task, file));
  },
};

function sectionAt({ table, steps }: Section, key: string): Section[] {
  const inner = table[key];
  return isTable(inner) ? [{ table: inner, steps: [...steps, key] }] : [];
}

function tasksIn({ table: { tasks }, steps }: Section): Section[] {
  if (!Array.isArray(tasks)) return [];
  return tasks.flatMap((table, index) => (isTable(table) ? [{ table, steps: [...steps, "tasks", index] }] : []));
}

function runsOnOpen({ table }: Section): boolean {
  return v.parse(LenientText, valueAt(table, "runOptions", "runOn"))?.toLowerCase() === "folderopen";
}

/** The name of a task, or of the one that an item of `dependsOn` means. */
function labelOf(task: unknown): string {
  if (!isTable(task)) return v.parse(LenientText, task) ?? "";
  const { script } = v.parse(Task, task);
  return v.parse(LenientText, task.label ?? task.taskName) ?? (script ? `npm: ${script}` : "");
}

/** The task that the editor makes of a package.json script, though the file does not list it. */
function detectedTask(label: string, { steps }: Section): Section[] {
  const script = /^npm: (.+)/.exec(label)?.[1];
  return script ? [{ table: { type: "npm", script }, steps: [...steps, "dependsOn"] }] : [];
}

/** What a task runs on each platform. A later section overrides an earlier one. */
function commandsOf(task: Section, file: Section): AutorunCommand[] {
  return PLATFORMS.flatMap((platform) => {
    const sections = [file, ...sectionAt(file, platform), task, ...sectionAt(task, platform)];
    const last = (...keys: string[]): Section | undefined =>
      sections.findLast(({ table }) => valueAt(table, ...keys) !== undefined);
    const setting = (...keys: string[]): unknown => valueAt(last(...keys)?.table, ...keys);
    const merged = v.parse(Task, Object.fromEntries(Object.keys(Task.entries).map((key) => [key, setting(key)])));
    const origin = last("command");
    const shell = v.safeParse(Shell, setting("options", "shell"));
    const isForWindows = origin?.steps.at(-1) === "windows";
    return linesOf(merged, shell.success ? shell.output : undefined, isForWindows).map((line) => ({
      line,
      role: "folder-open task",
      steps: origin ? [...origin.steps, "command"] : [...task.steps, "script"],
      folder: v.parse(LenientText, setting("options", "cwd")) ?? merged.path,
    }));
  });
}

function linesOf(
  { type, command, args, script }: v.InferOutput<typeof Task>,
  shell: v.InferOutput<typeof Shell> | undefined,
  isForWindows: boolean,
): CommandLine[] {
  if (type === "npm" && script) return [script === "install" ? ["npm", "install"] : ["npm", "run", script]];
  if (command === undefined) return [];
  if (type === "process") return [[command, ...args]];
  // The editor quotes only an argument that has a space and no quotes of its own, so a lone `|` is a pipe.
  const text = [command, ...args.map((arg) => (/^[^"'].*\s/s.test(arg) ? quoted(arg) : arg))].join(" ");
  return [isForWindows ? inPowerShell(text) : text, ...(shell ? [[shell.executable, ...shell.args, text]] : [])];
}
