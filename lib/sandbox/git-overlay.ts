// Tells git about masks and placeholders through the repository's own files, which it reads in any environment.

import { basename, dirname, join } from "node:path";
import { quietly } from "../platform/errors.ts";
import { isPlaceholder, isWithin, pathBelow, statOf } from "../platform/paths.ts";
import { textOf } from "./_files.ts";
import { trace } from "./layout.ts";
import type { LayoutBuilder } from "./layout-builder.ts";
import { type Masked, repositoriesAround } from "./masks.ts";
import type { Placeholders } from "./placeholders.ts";

/** Has git read a mask as whatever its index holds at that moment, and refuse one that it does not track. */
const filter = (name: string, isNoMask: string): string => `
[filter "${name}"]
\tclean = "if ${isNoMask}; then cat; else git cat-file blob :0:%f 2>/dev/null || { echo The sandbox masks %f. To add it, name it with --allow-read. >&2; false; }; fi"
\tsmudge = cat
\trequired
`;

/** For a mask's path. A file that can be opened for writing is no mask: it has the same name in another work tree. */
const MASK_FILTER = filter("hermes-mask", "true 2>/dev/null >>%f");
/** The second is for a mask's name in any folder, since it moves with its own. The sticky bit tells it from a namesake. */
export const MASK_FILTERS: string = MASK_FILTER + filter("hermes-moved-mask", "test ! -k %f");

/** Lines for git's ignore and attributes files. */
export interface Patterns {
  readonly ignored: readonly string[];
  readonly attributes: readonly string[];
}

export interface Overlay {
  /** The masked files and the placeholder folders in the trees. */
  readonly paths: readonly string[];
  /** Those of them that are the null device. */
  readonly devices: readonly string[];
  /** The ignore patterns of each work tree, by its top. */
  readonly ignored: ReadonlyMap<string, readonly string[]>;
  /** For any repository: one that the command itself creates in the working directory, or one where it moves a mask. */
  readonly anywhere: Patterns;
}

export function overlayRepositories(
  builder: LayoutBuilder,
  placeholders: Placeholders,
  trees: readonly string[],
  masks: readonly Masked[],
): Overlay {
  const fillers = placeholders.paths().map((path) => ({ path, isText: !!statOf(path)?.isFile(), isTracked: false }));
  const all = [...masks, ...fillers];
  const held = all.flatMap((masked) =>
    repositoriesAround(builder, masked.path, trees).map((repository) => ({ ...masked, ...repository })),
  );
  for (const [common, group] of Map.groupBy(held, (each) => each.common)) {
    const { ignored, attributes } = patternsFor(group);
    append(builder, placeholders, join(common, "info/exclude"), ignored.join("\n"));
    append(builder, placeholders, join(common, "info/attributes"), attributes.join("\n"));
    // Settings that the user opened stay writable, unless a tracked file is at stake.
    const isOpened = builder.layout.isWritable(join(common, "config"));
    if (group.some(({ isText, isTracked }) => isText && (isTracked || !isOpened)))
      append(builder, placeholders, join(common, "config"), MASK_FILTER);
  }
  const { cwd } = builder.request;
  const loose = masks.filter(({ path }) => isWithin(path, cwd) && !held.some((each) => each.path === path));
  const unborn = patternsFor(loose.flatMap((each) => (each.path.includes("/.git/") ? [] : { ...each, root: cwd })));
  const movable = held.filter(({ isText, path, root }) => isText && dirname(path) !== root);
  const moved = movable.map(({ path }) => `${patternOf(basename(path))} filter=hermes-moved-mask`);
  const byRoot = Map.groupBy(held, ({ root }) => root);
  const inTrees = all.map(({ path }) => path).filter((path) => trees.some((tree) => isWithin(path, tree)));
  return {
    // A copy of a repository needs its settings, even without their tokens.
    paths: inTrees.filter((path) => !path.includes("/.git/") && (builder.masks.has(path) || isPlaceholder(path))),
    devices: inTrees.filter((path) => builder.masks.get(path)?.kind === "null"),
    ignored: new Map([...byRoot].map(([root, group]) => [root, patternsFor(group).ignored])),
    anywhere: { ignored: unborn.ignored, attributes: [...new Set(moved), ...unborn.attributes] },
  };
}

/** `?` stands for what would need quoting in an ignore or attributes file. */
function patternOf(path: string): string {
  return path.replace(/[\\*?[]/g, "\\$&").replace(/[ \t\r\n]/g, "?");
}

function patternsFor(masked: readonly (Masked & { readonly root: string })[]): Patterns {
  const pattern = ({ path, root }: (typeof masked)[number]): string => `/${patternOf(pathBelow(path, root))}`;
  return {
    ignored: masked.filter(({ isTracked }) => !isTracked).map(pattern),
    // Without `-diff`, `git add -p` would offer to empty a hidden file.
    attributes: masked.flatMap((each) =>
      each.isText ? `${pattern(each)} filter=hermes-mask` : each.isTracked ? `${pattern(each)} -diff` : [],
    ),
  };
}

/** Shows one of git's files with more lines at its end. The host's own is not changed. */
function append({ layout, masks }: LayoutBuilder, placeholders: Placeholders, name: string, lines: string): void {
  const path = trace(name).landing;
  if (lines === "" || !layout.shows(path)) return;
  // Where git cannot write, it stages nothing either.
  if (!statOf(path) && layout.isWritable(path))
    quietly(() => {
      placeholders.fill(dirname(path));
      placeholders.fill(path, "");
    });
  // Another sandbox's placeholder has to outlast this one too.
  else if (statOf(path)) placeholders.fill(path, "");
  if (!statOf(path)?.isFile()) return;
  const mask = masks.get(path);
  const shown = mask ? (mask.kind === "text" ? mask.text : "") : textOf(path);
  masks.set(path, { kind: "text", path, text: `${shown}\n${lines}\n` });
}
