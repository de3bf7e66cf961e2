import { basename, dirname, join } from "node:path";
import * as v from "valibot";
import { check, valueAt } from "../../platform/data.ts";
import { isPresent } from "../../platform/paths.ts";
import { commandText } from "../../shell/text.ts";
import { vscodeUserFolders } from "../../supplychain/mcp/editors.ts";
import type { HookSite } from "../target.ts";
import { callInEnvelope, permissionReply, shellEnvelope, unwrapped } from "./_envelope.ts";
import { isOnPath } from "./_presence.ts";
import { Layers, note, projectRoot } from "./_switches.ts";
import type { Agent, Caveat, InstalledHook } from "./agent.ts";
import { copilot, isFromCopilot, VSCODE_HOOK_FILE } from "./copilot.ts";
import { fetchOrRead, list, read, search, shell, type ToolReader, write } from "./tools.ts";

/** The folders that VS Code loads hooks from, as its settings spell them. COPILOT_HOME does not move the first. */
const [USER_FOLDER, PROJECT_FOLDER] = ["~/.copilot/hooks", ".github/hooks"];

const NewTask = v.object({
  workspaceFolder: v.nullish(v.string()),
  task: v.object({ command: v.string(), args: v.nullish(v.array(v.string()), []) }),
});

/** A task's command, which is shell text, followed by its arguments. */
const newTask: ToolReader = (input) => {
  const { workspaceFolder, task } = check(NewTask, input, "the tool's input");
  return shell({ command: `${task.command} ${commandText(task.args)}`.trim(), cwd: workspaceFolder });
};

/** Reads a tool whose one field may be left out. */
function ifGiven(field: string, reader: ToolReader): ToolReader {
  return (input) => (valueAt(input, field) ? reader(input) : []);
}

function userFile({ home }: HookSite): string {
  return join(home.user, ".copilot/hooks", VSCODE_HOOK_FILE);
}

/** Whether Copilot CLI is there, and keeps its hook where VS Code runs it too. */
function isCoveredByCopilot(site: HookSite): boolean {
  return copilot.isPresent(site) && dirname(copilot.userFile(site)) === dirname(userFile(site));
}

function caveats(site: HookSite, { path }: InstalledHook): Caveat[] {
  const layers = new Layers([
    join(projectRoot(site), ".vscode/settings.json"),
    ...vscodeUserFolders(site).map((folder) => join(folder, "settings.json")),
  ]);
  const twin = join(dirname(path), basename(copilot.userFile(site)));
  return [
    ...layers.offIf(false, "chat.useHooks"),
    ...layers.offIf(false, "chat.hookFilesLocations", site.isProject ? PROJECT_FOLDER : USER_FOLDER),
    ...(isPresent(twin) ? [note(`VS Code and Copilot CLI also run ${twin}, so one of the two hooks is enough.`)] : []),
    ...(site.isProject ? [note("VS Code runs a project's hooks only in a trusted workspace.")] : []),
    note("Your organization's policy can switch VS Code's hooks off."),
    ...layers.notes,
  ];
}

export const vscode: Agent = {
  name: "vscode",
  title: "VS Code",
  callIn(payload) {
    const call = callInEnvelope(payload, true);
    return { ...call, input: unwrapped(call.input) };
  },
  tools: {
    run_in_terminal: shell,
    // What is typed into a terminal may be the answer to a program's question.
    send_to_terminal: (input) => ifGiven("command", shell)(input).map((action) => ({ ...action, mayBeProse: true })),
    create_and_run_task: newTask,
    read_file: read,
    view_image: read,
    copilot_getNotebookSummary: read,
    read_notebook_cell_output: read,
    grep_search: search,
    file_search: (input) => list({ pattern: valueAt(input, "query") }),
    list_dir: list,
    create_file: write,
    create_directory: write,
    insert_edit_into_file: write,
    replace_string_in_file: write,
    multi_replace_string_in_file: write,
    edit_notebook_file: write,
    apply_patch: write,
    edit_files: write,
    editFiles: write,
    fetch_webpage: fetchOrRead,
    open_simple_browser: fetchOrRead,
    open_browser_page: ifGiven("url", fetchOrRead),
    navigate_page: ifGiven("url", fetchOrRead),
  },
  reply: permissionReply,
  shellPayload: shellEnvelope("PreToolUse", "run_in_terminal"),

  isPresent: (site) =>
    (vscodeUserFolders(site).some(isPresent) || isOnPath(site, "code", "code-insiders")) && !isCoveredByCopilot(site),
  userFile,
  projectFile: `${PROJECT_FOLDER}/${VSCODE_HOOK_FILE}`,
  layout: {
    registrations: [{ event: "PreToolUse" }],
    isGrouped: false,
    commandKey: "command",
    options: { type: "command" },
    failsOpen: true,
    timeout: { key: "timeout", perSecond: 1 },
    // Copilot CLI loads the same folders, and wants a version.
    header: { version: 1 },
  },
  caveats,
};

/** Whether VS Code's agent sent a payload. Only its tools' names tell it from Copilot CLI's and Claude Code's. */
export function isFromVscode(payload: unknown): boolean {
  const tool = valueAt(payload, "tool_name");
  const isAmong = ({ tools }: Agent): boolean => typeof tool === "string" && Object.hasOwn(tools, tool);
  return isAmong(vscode) && !(isAmong(copilot) && isFromCopilot(payload));
}
