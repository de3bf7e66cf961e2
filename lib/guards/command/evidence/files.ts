import { basename, dirname, join } from "node:path";
import { displayPath, isWithin, pathBelow, repositoryRoot, statOf } from "../../../platform/paths.ts";
import { findPaths, searchOf } from "../../../shell/launchers/find.ts";
import type { Invocation, Word } from "../../../shell/types.ts";
import { isKnown } from "../../../shell/words.ts";
import { PRECIOUS_FILE } from "../_targets.ts";
import { launchersOf } from "../context.ts";
import type { Loss } from "../rule.ts";
import { Checkout, listed } from "./checkout.ts";
import { builtAmong, CACHE_NAME, LEFTOVER, literalSpec } from "./kinds.ts";
import { type Scene, WILDCARD } from "./scene.ts";
import { isScratch, isScratchPlace } from "./scratch.ts";
import { effectOf, gitWordsOf, rearranges, writesTo } from "./steps.ts";

/** A search by name alone: one `-name`, or several in brackets, then what it does with each find. */
const BY_NAME = /^(?:-name|\( -name(?: -o -name)* \))(?: -prune)?(?: -delete| -exec| -print0)?(?: -print)?$/;
const NARROWS = /(?:(?:-not|!) -i?path|-type|-m(?:in|ax)depth|-depth|-[cm](?:time|min)) /g;

function uncommitted(places: readonly string[], checkout: Checkout): string[] {
  if (places.length === 0) return [];
  const changes = checkout.changes(places.map(literalSpec), true);
  return changes.filter(({ state }) => !state.includes("D")).map(({ path }) => path);
}

/** Whether what is known of these places in the project will still hold when the call runs. */
function staysPut(places: readonly string[], scene: Scene): boolean {
  const isSpare = (path: string): boolean => isScratchPlace(path, scene);
  return !places.some((place) => rearranges(place, true, scene, isSpare)) && !writesTo([], scene);
}

/** What deleting these, with all that they hold, would lose. */
export function lossByRemoval(words: readonly Word[], scene: Scene): Loss {
  const searches = new Set(words.map((word) => searchBehind(word, scene)));
  const named = words.filter((word) => !searchBehind(word, scene));
  const isFed = launchersOf(scene.call).some(({ program }) => program === "xargs") && named.length === words.length;
  if (words.length === 0 || isFed) return undefined;
  for (const search of searches) if (search && lossBySearch(search, scene)?.length !== 0) return undefined;
  return lossInTrees(named, scene, false);
}

function lossInTrees(words: readonly Word[], scene: Scene, through: boolean): Loss {
  const { project } = scene;
  const places: string[] = [];
  for (const word of words) {
    if (isScratch(word, scene, through)) {
      const lost = lossInWorkTree(scene.placeOf(word, through) ?? "", scene);
      if (lost.length > 0) return lost;
      continue;
    }
    const matched = isKnown(word) ? scene.placesOf(word, through) : undefined;
    if (!matched) return undefined;
    // A pattern stands for itself too, since it may match more by then.
    places.push(...matched, ...(WILDCARD.test(word.text) ? [scene.placeOf(word, through) ?? "/"] : []));
  }
  if (places.length === 0) return [];
  if (project === undefined || !places.every((place) => isWithin(place, project))) return undefined;
  const checkout = new Checkout(project, scene);
  const built = builtAmong(places, checkout);
  const isNamedFile = (place: string): boolean =>
    statOf(place)?.isFile() === true && !PRECIOUS_FILE.test(place) && !place.includes("/.git/");
  const isPlain = !through && !words.some(({ text }) => WILDCARD.test(text));
  const rest = places.filter((place) => !built.has(place) && !(isPlain && isNamedFile(place)));
  const reach = places.map((place) => place.replace(/\/[^/]*[*?[].*/s, ""));
  if (rest.length === 0) return staysPut([...new Set(reach)], scene) ? [] : undefined;
  const lost = listed("uncommitted file", uncommitted(rest, checkout));
  return lost.length > 0 ? lost : undefined;
}

/** The uncommitted files of a linked work tree, which belongs to its project even if it lies in the temp folder. */
function lossInWorkTree(place: string, scene: Scene): string[] {
  if (!statOf(place)?.isDirectory() || !statOf(join(place, ".git"))?.isFile()) return [];
  return listed("uncommitted file", uncommitted([place], new Checkout(place, scene)));
}

/** The `find` whose finds a word stands for, if they reach the call whole and unfiltered. */
function searchBehind({ text, feeds }: Word, { call }: Scene): Invocation | undefined {
  const [search] = feeds;
  if (search?.program !== "find" || feeds.some((feed) => feed !== search)) return undefined;
  const isWhole = call.launcher === search || (call.launcher?.program === "xargs" && search.args.includes("-print0"));
  return isWhole && findPaths(search).some((path) => path.text === text) ? search : undefined;
}

/** What deleting all that a `find` finds would lose. */
export function lossBySearch(search: Invocation, scene: Scene): Loss {
  const { args, argv, cwd } = search;
  if (cwd !== scene.call.cwd || args.some((arg) => /^-(?:[HL]|follow|files0-from|printf)$/.test(arg))) return undefined;
  const { roots, primaries } = searchOf(search);
  const shape = primaries.map(({ text }) => `${text} `).join("");
  const names = argv.filter((_, at) => argv[at - 1]?.text === "-name");
  if (!BY_NAME.test(shape.replace(NARROWS, "").trim()) || !names.every(({ text }) => CACHE_NAME.test(text)))
    return lossInTrees(roots, scene, true);
  const { project } = scene;
  const places = roots.filter((root) => !isScratch(root, scene, true)).map((root) => scene.placeOf(root, true) ?? "/");
  if (places.length === 0) return [];
  if (!project || !places.every((place) => isWithin(place, project)) || !staysPut(places, scene)) return undefined;
  const specs = places.flatMap((place) =>
    names.flatMap(({ text }) =>
      ["", "/**"].map((end) => `:(glob)${join(pathBelow(place, project), "**", text)}${end}`),
    ),
  );
  return listed("unignored file", new Checkout(project, scene).unignored(specs));
}

/** The databases and settings that plain `rm` would take, and the uncommitted files that its wildcards would. */
export function lossByPlainRemoval(words: readonly Word[], scene: Scene): Loss {
  const files = words
    .filter((word) => !isScratch(word, scene))
    .flatMap((word) =>
      (scene.placesOf(word) ?? []).filter((place) => {
        // The shell's wildcards pass over hidden files.
        const isSkipped = basename(place).startsWith(".") && !basename(word.text).startsWith(".");
        const stats = statOf(place);
        return !isSkipped && stats?.isFile() && stats.size > 0 && (word.isGlob || PRECIOUS_FILE.test(place));
      }),
    );
  const { project } = scene;
  const inside = files.filter((file) => project !== undefined && isWithin(file, project) && !LEFTOVER.test(file));
  const checkout = project !== undefined && inside.length > 0 ? new Checkout(project, scene) : undefined;
  const unsaved = checkout ? uncommitted(inside, checkout) : [];
  const precious = files.filter((file) => PRECIOUS_FILE.test(file)).map((file) => displayPath(file, project ?? "/"));
  const seen = checkout && precious.length > 0 ? checkout.unignored(inside.map(literalSpec)) : [];
  return listed("uncommitted file", [...unsaved, ...precious.filter((file) => !seen.includes(file))]);
}

/** What writing over these files would lose: nothing if each is scratch, not there yet, or as it was committed. */
export function lossByOverwrite(words: readonly Word[], scene: Scene): Loss {
  const { project } = scene;
  const rest = words.filter((word) => word.text !== "/dev/null" && !isScratch(word, scene, true));
  if (rest.length === 0) return [];
  const places = rest.map((word) => (isKnown(word) && !word.isGlob && scene.placeOf(word, true)) || "/");
  if (!project || !places.every((place) => isWithin(place, project)) || writesTo(places, scene)) return undefined;
  // An install does not write settings, but another program or git may.
  const isQuiet = (step: Invocation): boolean =>
    effectOf(step) === "none" ||
    /^(?:npm|pnpm|yarn|bun|pip3?|uv) (?:i|ci|install|sync)$/.test(`${step.program} ${step.args[0]}`) ||
    gitWordsOf(step).startsWith("pull ");
  if (!scene.steps.every(isQuiet)) return undefined;
  const present = places.filter((place) => statOf(place));
  if (present.length === 0) return [];
  const checkout = new Checkout(project, scene);
  const [seen, unsaved] = [checkout.unignored(present.map(literalSpec)), uncommitted(present, checkout)];
  const names = present.map((place) => pathBelow(place, project));
  return listed(
    "uncommitted file",
    names.filter((name) => !seen.includes(name) || unsaved.includes(name)),
  );
}

/** The edits that a tracked file holds and no commit does. */
export function editsUnder(word: Word, scene: Scene): Loss {
  const place = scene.placeOf(word, true);
  if (place === undefined || isScratchPlace(place, scene) || !repositoryRoot(place)) return undefined;
  // An earlier step has put the edits aside.
  const copies = (step: Invocation): boolean => step.program === "cp" && step.args.slice(0, -1).includes(word.text);
  if (scene.steps.some((step) => copies(step) || effectOf(step) === "stashes")) return undefined;
  const changes = new Checkout(dirname(place), scene).changes([literalSpec(place)]);
  return listed(
    "edited file",
    changes.filter(({ state }) => state[1] === "M").map(({ path }) => path),
  );
}
