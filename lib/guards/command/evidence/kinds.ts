import { basename, join } from "node:path";
import { isWithin, pathBelow, statOf, upwards } from "../../../platform/paths.ts";
import { PRECIOUS_FILE } from "../_targets.ts";
import type { Checkout } from "./checkout.ts";

/** Names that only tools give, wherever they stand. */
export const CACHE_NAME =
  /^(?:node_modules|__pycache__|\.DS_Store|.+\.(?:py[co]|egg-info|tsbuildinfo)|\.(?:next|nuxt|svelte-kit|turbo|parcel-cache|tox|nox|(?:pytest|mypy|ruff)_cache|eslintcache|nyc_output))$/;
const BUILD_NAME =
  /^(?:dist(?:-[\w-]+)?|_?build|out|target|obj|coverage|htmlcov|venv|Pods|DerivedData|storybook-static|playwright-report|test-results|cmake-build-\w+|\.(?:venv|cache|vite|output|astro|angular|docusaurus|expo|gradle|build|dart_tool|zig-cache|hypothesis|coverage))$/;
/** Files that tools leave behind. */
export const LEFTOVER =
  /(?:\.(?:log|tmp|temp|bak|orig|rej|swp|pid|py[co]|o|obj|class|map|tgz|out|prof|cpuprofile|tsbuildinfo|bun-build)|~)$/;

export function literalSpec(path: string): string {
  return `:(literal)${path}`;
}

/** The build or cache folder that a place is or lies in, by its name. One that holds a repository is none. */
function buildFolderOf(place: string, root: string): string | undefined {
  if (!isWithin(place, root) || PRECIOUS_FILE.test(place) || /(?:^|\/)\.git(?:\/|$)/.test(pathBelow(place, root)))
    return undefined;
  const folders = [...upwards(place)].filter((folder) => folder.length > root.length);
  if (folders.some((folder) => statOf(join(folder, ".git")))) return undefined;
  return folders.find((folder) => CACHE_NAME.test(basename(folder)) || BUILD_NAME.test(basename(folder)));
}

/** Those of the places that are build output: in a well-known folder that git ignores, with nothing that it does not. */
export function builtAmong(places: readonly string[], checkout: Checkout): Set<string> {
  const { root, git } = checkout;
  // A name inside the folder matches `dist/` and `dist/*` alike, whether or not the folder is there.
  const probes = places.flatMap((place) => {
    const folder = buildFolderOf(place, root);
    return folder
      ? [{ place, folder, probe: statOf(folder)?.isDirectory() === false ? folder : join(folder, "_") }]
      : [];
  });
  if (probes.length === 0) return new Set();
  const ignored = git.ignored([...new Set(probes.map(({ probe }) => probe))]);
  const folders = [...new Set(probes.map(({ folder }) => literalSpec(folder)))];
  const kept = checkout.unignored(folders).map((path) => join(root, path));
  const built = probes.filter(({ place, probe }) => ignored.has(probe) && !kept.some((file) => isWithin(file, place)));
  return new Set(built.map(({ place }) => place));
}
