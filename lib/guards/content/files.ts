/** The names of instruction files, in any case, since agents find them so on macOS and Windows. */
const OWN_NAME =
  /^(?:(?:agents?|claude|gemini|qwen|warp|soul|skill|\.?hermes)(?:\.(?:local|override))?\.md|copilot-instructions\.md|.*\.(?:instructions|prompt|chatmode|agent)\.md|\.(?:cursor|windsurf|cline|roo)?rules|\.goosehints)$/i;
const PROSE_NAME = /\.(?:mdc?|txt)$/i;
const AGENT_FOLDER = "(?:cursor|claude|windsurf|roo|continue|amazonq|augment|kiro|github)";
const RULES = String.raw`(?:clinerules|junie|${AGENT_FOLDER}[\\/](?:rules(?:-\w+)?|commands|agents|workflows(?<!github.workflows)|steering))`;
const RULES_FOLDER = new RegExp(String.raw`[\\/]\.${RULES}[\\/]`, "i");
const TOWARDS_RULES = new RegExp(String.raw`[\\/]\.(?:${RULES}(?:[\\/]|$)|(${AGENT_FOLDER})$)`, "i");

/** Whether some coding agent takes a file of this name and place for its instructions. */
export function isInstructionFile(path: string, name: string): boolean {
  return OWN_NAME.test(name) || (PROSE_NAME.test(name) && RULES_FOLDER.test(path));
}

/** What a folder's path means to an agent: `rules` if it holds them, or the agent's name if it leads to them. */
export function agentRoleOf(folder: string): string | undefined {
  const match = TOWARDS_RULES.exec(folder);
  return match ? (match[1] ?? "rules") : undefined;
}
