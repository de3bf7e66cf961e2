import { lstatSync, readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { excerptOf } from "../../guards/content/excerpt.ts";
import { noting } from "../../platform/errors.ts";
import { isWithin, landingPath, pathBelow } from "../../platform/paths.ts";
import { byteSize, counted } from "../../platform/prose.ts";
import { MIB } from "../../platform/read.ts";
import type { Problem } from "../inventory/types.ts";
import { findingAt, type SkillFinding } from "./finding.ts";

export interface SkillFile {
  /** Its path from the skill's folder. */
  readonly path: string;
  readonly size: number;
  /** Whether it is under the skill's own `.git`, which is read like the rest but not counted in its size. */
  readonly isGitData: boolean;
}

interface Tree {
  readonly files: SkillFile[];
  readonly findings: SkillFinding[];
  readonly problems: Problem[];
}

/** The sizes past which a skill needs caution. */
const LIMITS = { files: 50, bytes: MIB, fileBytes: MIB / 4 } as const;
/** The sizes past which a skill is not read at all. */
const CEILING = { entries: 5000, bytes: 32 * MIB } as const;

/** Lists all that is under the real path `root`. It follows no link, and obeys no ignore file. */
export function listSkill(root: string): Tree {
  const tree: Tree = { files: [], findings: [], problems: [] };
  const queue = [root];
  let bytes = 0;
  for (const entry of queue) {
    const path = pathBelow(entry, root) || ".";
    noting(tree.problems, path, () => {
      const stats = lstatSync(entry);
      if (stats.isDirectory()) for (const name of readdirSync(entry).sort()) queue.push(join(entry, name));
      else if (stats.isSymbolicLink()) tree.findings.push(...linkFindings(entry, path, root));
      else if (!stats.isFile()) tree.problems.push({ path, message: "not a regular file" });
      else {
        tree.files.push({ path, size: stats.size, isGitData: path.startsWith(".git/") });
        bytes += stats.size;
      }
    });
    if (queue.length > CEILING.entries || bytes > CEILING.bytes) {
      const message = `more than ${counted(CEILING.entries, "file")} or ${byteSize(CEILING.bytes)}, so it was not read`;
      return { ...tree, files: [], problems: [...tree.problems, { path: ".", message }] };
    }
  }
  return tree;
}

/** A finding for a link that leaves the skill. One that stays inside leads to something that is read anyway. */
function linkFindings(link: string, path: string, root: string): SkillFinding[] {
  if (isWithin(landingPath(link), root)) return [];
  return [
    findingAt(path, "skill.escaping-link", "critical", `leads out of the skill: ${excerptOf(readlinkSync(link))}`),
  ];
}

/** Findings for more than a person would read through. */
export function bulkFindings(files: readonly SkillFile[]): SkillFinding[] {
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  const past = (path: string, id: string, has: string, limit: string): SkillFinding =>
    findingAt(path, id, "high", `has ${has}; the limit is ${limit}`);
  return [
    ...(files.length > LIMITS.files
      ? [past(".", "skill.too-many-files", counted(files.length, "file"), `${LIMITS.files}`)]
      : []),
    ...(bytes > LIMITS.bytes ? [past(".", "skill.too-large", byteSize(bytes), byteSize(LIMITS.bytes))] : []),
    ...files
      .filter(({ size }) => size > LIMITS.fileBytes)
      .map(({ path, size }) => past(path, "skill.large-file", byteSize(size), byteSize(LIMITS.fileBytes))),
  ];
}
