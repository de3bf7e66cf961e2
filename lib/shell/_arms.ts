import type { Case, SyntaxNode } from "unbash";
import { fnmatch } from "../platform/fnmatch.ts";
import type { Word } from "./types.ts";
import { isKnown } from "./words.ts";

/** The bodies of a `case` that one of `subjects` may select. Without subjects, or with an unknown one, that is all. */
export function reachableArms({ items }: Case, subjects: readonly Word[]): SyntaxNode[] {
  const isOpen =
    subjects.length === 0 ||
    subjects.some((word) => word.isGlob || !isKnown(word)) ||
    items.some(({ terminator }) => terminator === ";&");
  const mayMatch = (pattern: string): boolean =>
    /[$`([\\~]/.test(pattern) || subjects.some(({ text }) => fnmatch(pattern.replace(/["']/g, ""))(text));
  return items.filter(({ pattern }) => isOpen || pattern.some(({ text }) => mayMatch(text))).map(({ body }) => body);
}
