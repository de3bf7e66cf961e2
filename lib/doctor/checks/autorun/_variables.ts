// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the shell's variables
import type { CommandLine } from "../../../shell/text.ts";

const ROOT_NAME = "(?:[A-Z]+_)?(?:PROJECT_DIR|PLUGIN_ROOT)";
/** The ways in which hosts name the project's or the plugin's root. */
const ROOT = new RegExp(
  [
    String.raw`\$${ROOT_NAME}\b`,
    String.raw`\$\{(?:${ROOT_NAME}(?::-[^{}]*)?|(?:workspace|localWorkspace|containerWorkspace)Folder|workspaceRoot|extensionPath)\}`,
    // Where a dev container has the project, unless it is told otherwise.
    String.raw`(?<![\w./}])/workspaces/(?:\$\{\w+\}|[\w.-]+)(?=/)`,
    String.raw`\$\(git rev-parse --show-toplevel\)`,
  ].join("|"),
  "g",
);

/** A text with the host's variables as a shell would have them, so that the scripts that it names can be found. */
export function withVariables(text: string, root: string): string {
  return text
    .replace(ROOT, () => root)
    .replace(/\$\{(?:\/|pathSeparator)\}/g, "/")
    .replaceAll("${userHome}", "${HOME}")
    .replace(/\$\{(?:env|localEnv|containerEnv):(\w+)(?::[^{}]*)?\}/g, "${$1}")
    .replace(/\$\{(?:config|command|input|workspaceFolder):[^{}]*\}/g, "${EDITOR_VALUE}");
}

export function lineWithVariables(line: CommandLine, root: string): CommandLine {
  return typeof line === "string" ? withVariables(line, root) : line.map((word) => withVariables(word, root));
}
