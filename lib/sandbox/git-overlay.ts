// Tells git about masks and placeholders through the repository's own files, which it reads in any environment.

import { dirname, join } from "node:path";
import { quietly } from "../platform/errors.ts";
import { isPlaceholder, isWithin, pathBelow, statOf } from "../platform/paths.ts";
import { textOf } from "./_files.ts";
import { trace } from "./layout.ts";
import type { LayoutBuilder } from "./layout-builder.ts";
import { type Masked, repositoriesAround } from "./masks.ts";
import type { Placeholders } from "./placeholders.ts";

/**
 * Has git read a mask as whatever its index holds at that moment, and refuse one that it does not track. A file that
 * can be opened for writing is no mask: it has the same name in another work tree.
 */
export const MASK_FILTER: string = `
[filter "hermes-mask"]
\tclean = "if true 2>/dev/null >>%f; then cat; else git cat-file blob :0:%f 2>/dev/null || { echo The sandbox masks %f. To add it, name it with --allow-read. >&2; false; }; fi"
\tsmudge = cat
\trequired
`;

/** Lines for git's ignore and attributes files. */
export interface Patterns {
  readonly ignored: readonly string[];
  readonly attributes: readonly string[];
}

export interface Overlay {
  /** The masked files and the placeholder folders in the trees. */
  readonly paths: readonly string[];
  /** The ignore patterns of each work tree, by its top. */
  readonly ignored: ReadonlyMap<string, readonly string[]>;
  /** For a repository that the command itself creates in the working directory. */
  readonly unborn: Patterns;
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
  const byRoot = Map.groupBy(held, ({ root }) => root);
  const inTrees = all.map(({ path }) => path).filter((path) => trees.some((tree) => isWithin(path, tree)));
  return {
    // A copy of a repository needs its settings, even without their tokens.
    paths: inTrees.filter((path) => !path.includes("/.git/") && (builder.masks.has(path) || isPlaceholder(path))),
    ignored: new Map([...byRoot].map(([root, group]) => [root, patternsFor(group).ignored])),
    unborn: patternsFor(loose.flatMap((each) => (each.path.includes("/.git/") ? [] : { ...each, root: cwd }))),
  };
}

function patternsFor(masked: readonly (Masked & { readonly root: string })[]): Patterns {
  // `?` stands for what would need quoting in either file.
  const pattern = ({ path, root }: (typeof masked)[number]): string =>
    `/${pathBelow(path, root)
      .replace(/[\\*?[]/g, "\\$&")
      .replace(/[ \t\r\n]/g, "?")}`;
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
