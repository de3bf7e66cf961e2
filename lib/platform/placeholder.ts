import { existsSync, lstatSync, readdirSync } from "node:fs";

/**
 * A running sandbox fills names such as `.git` with empty folders, so that its command cannot create them. The sticky
 * bit tells those from anybody's own; no checkout or archive sets it.
 */
export const PLACEHOLDER_BIT: number = 0o1000;

export function isPlaceholder(path: string): boolean {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats?.isDirectory() === true && (stats.mode & PLACEHOLDER_BIT) !== 0 && readdirSync(path).length === 0;
  } catch {
    return false;
  }
}

/** Whether something other than a placeholder is there. */
export function isPresent(path: string): boolean {
  return existsSync(path) && !isPlaceholder(path);
}
