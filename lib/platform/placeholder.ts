import { existsSync, lstatSync, readdirSync } from "node:fs";

/**
 * The sticky bit, which marks a placeholder: an empty folder that a running sandbox puts at a name such as `.git`, so
 * that its command cannot create one. No checkout or archive sets this bit.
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
