import { isWithin, statOf } from "../../../platform/paths.ts";
import { type Code, UNKNOWN } from "../../../shell/types.ts";
import { literal } from "../../../shell/words.ts";
import { readInlineCode } from "../_inline-code.ts";
import { outlineOf } from "../_outline.ts";
import { hasSideEffects } from "../_side-effects.ts";
import { PRECIOUS_FILE } from "../_targets.ts";
import type { Loss } from "../rule.ts";
import { lossByRemoval } from "./files.ts";
import type { Scene } from "./scene.ts";
import { isScratch, isScratchPlace } from "./scratch.ts";
import { onlyLooks, rearranges } from "./steps.ts";

/** Calls that write a file's content. */
const WRITES = /\b(?:write(?:_text|_bytes|lines)?|(?:write|append)File(?:Sync)?)\b/g;
/** Ways to come by a path that no string in the code spells out. */
const FINDS_PATHS =
  /\b(?:home\w*|expand\w+|environ\w*|getenv|env|argv|input|stdin|fileinput|chdir|parents?|dirname|pardir|sep|root|anchor|chr|fromCharCode|decode|b64decode|atob|site|sysconfig|executable|execPath|prefix|__file__|userInfo|resolve)\b/;
/** A Python call that starts a program which is spelled out in full. */
const LITERAL_COMMAND =
  /\bsubprocess\.(?:run|call|check_output|check_call)\(\s*(\[\s*"\d+"(?:\s*,\s*"\d+")*[\s,]*\]|"\d+")(?=\s*(?:\)|,(?![^\n]*(?:executable|env|\*\*))))/g;
/** A call that deletes a path which is spelled out in full. */
const LITERAL_REMOVAL = /\b(?:shutil\.rmtree|os\.(?:remove|unlink)|(?:rm|unlink)Sync)\("(\d+)"(?=\s*[,)])/g;
const REMOVES = /\b(?:rm|rimraf|remove|unlink|delete)/;
const PIPE_CONSTANT = /\bsubprocess\.(?:PIPE|DEVNULL|STDOUT)\b/g;

/** Nothing is lost by inline code that only reads, starts programs that only look, edits the project and clears scratch. */
export function lossByCode({ text = "", language }: Code, scene: Scene): Loss {
  if ((language !== "python" && language !== "javascript") || text.includes(UNKNOWN)) return undefined;
  const { deletes, importsPower, written } = readInlineCode(text, language, "");
  const { code, strings } = outlineOf(text, language);
  const kept = code.replace(LITERAL_REMOVAL, (whole, at: string) => {
    const path = strings[Number(at)] ?? "";
    return /^\/[\w./-]+$/.test(path) && lossByRemoval([literal(path)], scene)?.length === 0 ? "(" : whole;
  });
  const rest = kept.replace(PIPE_CONSTANT, "").replace(LITERAL_COMMAND, (whole, literals: string) => {
    const command = [...literals.matchAll(/\d+/g)].map(([at]) => strings[Number(at)]).join(" ");
    return onlyLooks(command.split(" ")) && !/[;&|<>$`\n\\{]|--(?:output|pre|open)| -O/.test(command) ? "(" : whole;
  });
  const withoutWrites = rest.replace(WRITES, "_");
  if ((deletes && REMOVES.test(kept)) || importsPower || hasSideEffects(withoutWrites, language)) return undefined;
  if (withoutWrites === rest && written.length === 0) return [];
  const paths = strings.filter((string) => string !== "" && string.length < 300 && !string.includes("\n"));
  return !FINDS_PATHS.test(rest) && [".", ...paths].every((path) => mayBeEdited(path, scene)) ? [] : undefined;
}

/** Whether a string, should it be a path, names an ordinary file of the project or a scratch one. */
function mayBeEdited(text: string, scene: Scene): boolean {
  const { call, context, project } = scene;
  // A route or a comment also starts with a slash, but not with a folder that this machine has.
  const top = /^\/+[^/]*/.exec(text)?.[0];
  if (top !== undefined && (!statOf(top) || /^\/\/$/.test(text))) return true;
  const word = literal(text);
  if (text.startsWith("~") || context.protections("write", word, call).length > 0) return false;
  if (isScratch(word, scene, true)) return true;
  const place = scene.placeOf(word, true);
  if (place === undefined || project === undefined || project === context.host.home.user) return false;
  const isOrdinary = isWithin(place, project) && !PRECIOUS_FILE.test(place) && !/\/\.git(?:\/|$)/.test(place);
  return isOrdinary && !rearranges(place, false, scene, (path) => isScratchPlace(path, scene));
}
