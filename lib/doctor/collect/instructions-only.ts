import { basename } from "node:path";
import type { RunContext } from "../../config/home.ts";
import { isInstructionFile } from "../../guards/content/files.ts";
import { takeInventory } from "../../supplychain/inventory/scan.ts";
import type { Inventory } from "../../supplychain/inventory/types.ts";
import { installedPromptFolders } from "./agent-files.ts";
import { inheritedInstructions, surveyInstructions } from "./instructions.ts";
import { combined } from "./survey.ts";
import { isFolder, isIgnoredIn, policiesOf, treesAt } from "./trees.ts";
import type { Survey, SurveyOptions } from "./types.ts";

/** Surveys instruction files alone, and reports threats as errors. A file that is named is one, whatever it is called. */
export async function surveyOnlyInstructions(
  paths: readonly string[],
  where: RunContext,
  { policyFrom, settings, exclusions, onFolder }: SurveyOptions,
): Promise<Survey> {
  const trees = await treesAt(paths, where, { policyFrom, settings, exclusions });
  const { files = [], folders = [] } = Object.groupBy(trees, ({ isFile }) => (isFile ? "files" : "folders"));
  const walk = takeInventory({ trees: folders, venvs: [], setsAside: isInstructionFile, onFolder });
  const installed = paths.length === 0 ? installedPrompts(where) : [];
  const others = [
    ...installed.flatMap(({ setAside }) => setAside),
    ...folders.flatMap(({ path }) => shippedInstructions(path)),
    ...(paths.length === 0 ? inheritedInstructions(where) : []),
  ].filter((path) => !isIgnoredIn(trees, path));
  const all = [...files.map(({ path }) => path), ...walk.setAside, ...others];
  const found = await surveyInstructions(all, where, { level: "error" });
  const unlisted = [walk, ...installed].flatMap((each) => each.problems).filter(({ path }) => isFolder(path));
  return { ...combined([{ problems: unlisted }, found]), ignored: walk.ignored, policies: policiesOf(trees) };
}

/** Finds the user's installed skills and commands. Gemini CLI keeps its commands as TOML. */
function installedPrompts(where: RunContext): Inventory[] {
  const { skills, commands } = installedPromptFolders(where);
  const walk = (folders: readonly string[], setsAside: typeof isInstructionFile): Inventory =>
    takeInventory({ trees: folders.map((path) => ({ path })), venvs: [], setsAside });
  return [walk(skills, isInstructionFile), walk(commands, (_, name) => /\.(?:mdc?|toml)$/i.test(name))];
}

/** The instruction files in a folder of installed packages. The walk skips those, but here the user named the folder. */
function shippedInstructions(folder: string): string[] {
  if (!/[\\/](?:node_modules|site-packages|dist-packages)(?:[\\/]|$)/.test(folder)) return [];
  const paths = new Bun.Glob("**").scanSync({ cwd: folder, absolute: true, dot: true });
  return [...paths].filter((path) => isInstructionFile(path, basename(path))).sort();
}
