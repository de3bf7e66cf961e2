import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { expandTilde } from "../../../config/home.ts";
import { isInstructionFile } from "../../../guards/content/files.ts";
import { isWithin, upwards } from "../../../platform/paths.ts";
import { MIB, readTextIfPresent } from "../../../platform/read.ts";
import { takeInventory } from "../../../supplychain/inventory/scan.ts";
import { surveyInstructions } from "../../collect/instructions.ts";
import { isFolder } from "../../collect/trees.ts";
import type { FailedCheck } from "../../types.ts";
import { textOf } from "./_running.ts";
import type { ProblemList } from "./_source.ts";
import type { ExaminedHost, Profile } from "./profile.ts";

/** Folders from which Hermes Agent loads no skill. `.hub` holds the ones in quarantine. */
const UNLOADED = /[\\/](?:\.hub|\.archive|\.curator_backups|\.github|\.?venv|node_modules)$/;

/** Looks for injected text in what the agent loads by itself: each profile's memories and skills. */
export async function examineLoadedText(
  profiles: readonly Profile[],
  host: ExaminedHost,
  problems: ProblemList,
): Promise<FailedCheck[]> {
  const memories = profiles.flatMap(({ home }) => {
    const folder = join(home.profile, "memories");
    return problems.namesIn(folder).flatMap((name) => (/\.md$/i.test(name) ? join(folder, name) : []));
  });
  const folders = profiles.flatMap(skillFoldersOf);
  const isBundled = bundledIn(folders, problems);
  const skills = takeInventory({
    trees: folders.map((path) => ({ path, isIgnored: (each: string) => UNLOADED.test(each) })),
    venvs: [],
    // The skills that Hermes Agent ships have megabytes of references, some of which quote attacks.
    setsAside: (path, name) =>
      name === "DESCRIPTION.md" || isInstructionFile(path, name) || (/\.md$/i.test(name) && !isBundled(path)),
  });
  const found = await surveyInstructions([...memories, ...skills.setAside], host, { level: "warning" });
  const unlisted = skills.problems.filter(({ path }) => isFolder(path));
  for (const { path, message } of [...unlisted, ...found.problems]) problems.add(path, message);
  return [...found.failedChecks];
}

/** Makes a test of whether a file is part of a skill that came with Hermes Agent, which lists those as `NAME:HASH`. */
function bundledIn(folders: readonly string[], problems: ProblemList): (path: string) => boolean {
  const lists = folders.map((folder) => {
    const manifest = join(folder, ".bundled_manifest");
    const text = problems.attempt(manifest, () => readTextIfPresent(manifest, MIB));
    return { folder, names: new Set(text?.match(/^[^:\s]+/gm)) };
  });
  const skillOf = (path: string): string => upwards(path).find((each) => existsSync(join(each, "SKILL.md"))) ?? "";
  return (path) =>
    lists.some(({ folder, names }) => names.size > 0 && isWithin(path, folder) && names.has(basename(skillOf(path))));
}

function skillFoldersOf(profile: Profile): string[] {
  const { home } = profile;
  const listed = profile.items("skills.external_dirs").map((item) => textOf(item, profile));
  const alone = textOf(profile.setting("skills.external_dirs"), profile);
  return ["skills", ...listed, alone]
    .filter(Boolean)
    .map((folder) => resolve(home.profile, expandTilde(folder, home.user)))
    .filter(existsSync);
}
