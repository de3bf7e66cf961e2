import { isWithin, landingPath, pathBelow, statOf } from "../../../platform/paths.ts";
import type { Word } from "../../../shell/types.ts";
import { folded } from "../../path/places.ts";
import { overlaps, type Scene, WILDCARD } from "./scene.ts";
import { rearranges } from "./steps.ts";

const TEMP_FOLDER =
  /^(?:(?:\/private)?(?:\/var)?\/tmp|\/dev\/shm|(?:\/private)?\/var\/folders\/[^/]+\/[^/]+\/T)(?=\/|$)/;
/** What running programs keep in the temp folder and cannot do without. */
const IN_USE = /^(?:\.(?:X11|ICE|font|XIM)-unix|tmux-\d+|ssh-\w{10,12}|systemd-private-[^/]*)(?:\/|$)/;

/** The temp folder that holds a place. TMPDIR counts if its name says that it is one. */
function tempFolderOf(place: string, { context }: Scene): string | undefined {
  const { TMPDIR = "" } = context.host.env;
  const own = TMPDIR.startsWith("/") && /te?mp|scratch/i.test(TMPDIR) ? landingPath(TMPDIR) : undefined;
  return own && isWithin(place, own) ? own : TEMP_FOLDER.exec(place)?.[0];
}

/** Whether a place lies below the temp folder, and apart from the home and the project. */
export function isScratchPlace(place: string, scene: Scene): boolean {
  const temp = tempFolderOf(place, scene);
  const below = temp === undefined ? "" : pathBelow(place, temp);
  if (below === "" || WILDCARD.test(below.split("/")[0] ?? "") || IN_USE.test(below)) return false;
  const { cwd, host } = scene.context;
  const start = scene.project ?? landingPath(cwd);
  const kept = [host.home.user, host.home.root, ...(start === temp && !scene.project ? [] : [start])];
  return !kept.some((folder) => overlaps(folded(place), folded(landingPath(folder))));
}

/** Whether all that a word names is scratch, and still will be when the call runs. */
export function isScratch(word: Word, scene: Scene, through = false): boolean {
  const place = scene.placeOf(word, through);
  if (place === undefined) return false;
  const fixed = place.replace(/\/[^/]*[*?[].*/s, "");
  if (!isScratchPlace(fixed, scene)) return false;
  // Where TMPDIR is not set, `$TMPDIR/usr` is /usr.
  const isUnset = !scene.context.host.env.TMPDIR && /\$\{?TMPDIR\b(?!:?[-=?])/.test(scene.context.text);
  if (isUnset && statOf(/^\/tmp(\/[^/]+)/.exec(word.text)?.[1] ?? "")) return false;
  const isSpare = (path: string): boolean => isScratchPlace(path, scene);
  const goesThrough = through || word.text.endsWith("/") || /[*?[].*\//.test(word.text);
  const reach = goesThrough ? fixed : place;
  if (rearranges(reach, goesThrough, scene, isSpare)) return false;
  if (fixed !== place && rearranges(fixed, false, scene, isSpare)) return false;
  return scene.placesOf(word, through)?.every(isSpare) ?? false;
}
