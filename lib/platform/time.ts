export const DAY_MS: number = 24 * 60 * 60 * 1000;

/** The whole days since a day that is written YYYY-MM-DD; 0 for one that is yet to come. */
export function daysSince(day: string, now: Date): number {
  return Math.max(0, Math.floor((now.getTime() - Date.parse(day)) / DAY_MS));
}
