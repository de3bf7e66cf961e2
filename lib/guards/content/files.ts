/** Without regard to case, since agents find them so on macOS and Windows. */
const OWN_NAME =
  /^(?:(?:agents?|claude|gemini|qwen|warp|soul|skill|\.?hermes)(?:\.(?:local|override))?\.md|copilot-instructions\.md|.*\.(?:instructions|prompt|chatmode|agent)\.md|\.(?:cursor|windsurf|cline|roo)?rules|\.goosehints)$/i;
const PROSE_NAME = /\.(?:mdc?|txt)$/i;
const RULES_FOLDER =
  /[\\/]\.(?:clinerules|(?:cursor|claude|windsurf|roo|continue|amazonq|augment|kiro|github)[\\/](?:rules(?:-\w+)?|commands|agents|workflows(?<!github.workflows)|steering)|junie)[\\/]/i;

/** Whether some coding agent takes a file of this name and place for its instructions. */
export function isInstructionFile(path: string, name: string): boolean {
  return OWN_NAME.test(name) || (PROSE_NAME.test(name) && RULES_FOLDER.test(path));
}
