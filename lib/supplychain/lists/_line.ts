// Reads one line of a list that has no header to say what stands where.
import { FormatError } from "../../platform/errors.ts";
import type { Ecosystem } from "../package.ts";
import { packageFromPurl } from "../purl.ts";
import { startsWithVersions } from "./_versions.ts";
import { ecosystemCalled } from "./spelling.ts";

/** A package as a list has it, before its ecosystem is settled and its versions are read. */
export interface Mention {
  readonly name: string;
  /** The first part of the name, where a table has a column for that. */
  readonly scope?: string | undefined;
  /** What stands between the name and the versions. */
  readonly joint: string;
  readonly versions: string;
  readonly ecosystem?: Ecosystem | undefined;
}

export const BULLET: RegExp = /^\s*(?:(?:[-*+>–—]\s|[•·‣▪●◦■]|\(?\d{1,5}[.)]\s|\[[ xX]\]\s)\s*)+/;
/** The gap before a further package on the same line. */
const NEXT_PACKAGE =
  /(?<=[\w*)])(?:[\s,;|]+(?:and\s+)?)(?=pkg:|@?(?!v?\d+\.\d)\w[\w./~-]*(?:(?:@|==)[v\d*]|:[a-z][\w.-]*:\d))/i;
/** Maven's group:artifact:version, also as `mvn dependency:list` prints it. */
const COORDINATES = /^([a-z][\w.-]*:(?!v?\d+[.:])[\w.+-]+)(?::(?:[jwea]ar|pom))?:(\d[^:]*)(?::[a-z]+)?$/i;
/** A name, which may be a group and an artifact, then any Python extras, then the rest. */
const NAMED =
  /^(@?[\w\p{L}][\w\p{L}\p{M}.~/-]*(?::(?!v\d|(?:all|any)(?![\w.-]))[a-z][\w.-]*)?)(?:\[[a-z][\w, -]*\])?(\s*(?:===?|@|[-–—]\s|[:,;|]+)?\s*)(.*)$/iu;
/** A remark at the end, in brackets or after a dash. */
const REMARK = /\s(?:\(([^()]*)\)|\[([^[\]]*)\]|(?:[-–—#]|\/\/)\s(.*))$/;
/** What makes a remark bear on which versions are meant. A count such as "2.6m downloads" does not. */
const TELLING =
  /\d\.\d(?!\d* ?(?:[km]|[mb]illion)\b)|[@*]|\b(?:v\d+|all|any|every|safe|clean|not?|(?:un)?affected|fixed|patched|later|earlier|newer|older|above|below|before|after|up|prior)\b/i;

/** Text without Markdown's marks and without quotes. */
export function unmarked(text: string): string {
  return text
    .replace(/\[([^[\]]+)\]\((?:https?:|[/#])[^()]*\)/g, "$1")
    .replace(/\*\*([^*]+)\*\*/g, "$1")
    .replace(/(?<![^\s|(])(__?)([^\s_]\S*?)\1(?![\w./-])/g, "$2")
    .replace(/<br ?\/?>/gi, ", ")
    .replace(/\\(?=[_*@])|[`"']|<\/?code>/g, "")
    .trim();
}

/** The packages on a line. Throws a FormatError if some of it is not one. */
export function mentionsIn(line: string): Mention[] {
  const text = unmarked(line.replace(BULLET, "")).replace(/^[\s,;|[]+|(?<![\s,;|\\])[\s,;|\\]+$/g, "");
  const [rest, ecosystem] = withoutEcosystem(/\[|\([^)]*$/.test(text) ? text : text.replace(/\]$/, ""));
  return rest.split(NEXT_PACKAGE).map((part) => {
    const mention = mentionOf(withoutRemark(part));
    return { ...mention, ecosystem: mention.ecosystem ?? ecosystem };
  });
}

/** Takes off an ecosystem that stands first, as in `npm,left,1.0.0`, or last, as in `left@1.0.0 (npm)`. */
function withoutEcosystem(text: string): [string, Ecosystem | undefined] {
  const [, first = "", after = ""] =
    /^([\w. -]{2,20}?)(?:\]|\s*[:,;|\t]| (?=\S+(?:@|==| )))[\s:]*(.+)$/.exec(text) ?? [];
  const leading = ecosystemCalled(first);
  // A package may be called npm or pip itself.
  if (leading && !/^(?:[\s<>=(]*v?\d+(?:\.|$)|\*|all\b(?![\w.-]))/i.test(after)) return [after, leading];
  const last = /[\s,;|]+[([]?([a-z][\w.-]*(?: Actions)?)[)\]]?$/i.exec(text);
  const trailing = last && ecosystemCalled(last[1] ?? "");
  return last && trailing ? [text.slice(0, last.index), trailing] : [text, undefined];
}

function withoutRemark(text: string): string {
  const found = REMARK.exec(text);
  const isIdle = found && !TELLING.test(found[0]) && /[a-z]{2}/i.test(found[0]) && !/[\da-f]{40}/.test(found[0]);
  return isIdle ? text.slice(0, found.index).trim() : text;
}

function mentionOf(text: string): Mention {
  if (/^pkg:/i.test(text)) {
    const [, purl = "", more = ""] = /^([^\s,;|]+)(.*)$/.exec(text) ?? [];
    const { ecosystem, name, version } = packageFromPurl(purl);
    return { ecosystem, name, joint: "@", versions: `${version ?? ""}${more}`.trim() };
  }
  const [, artifact, releases = ""] = COORDINATES.exec(text) ?? [];
  if (artifact) return { name: artifact, joint: ":", versions: releases };
  const [, name = "", gap = "", versions = ""] = NAMED.exec(text) ?? [];
  const joint = gap.trim().slice(0, 2);
  const isJoined = joint === "@" || joint === "==";
  // "Wave 2" and "Total: 3" name no package.
  const isCount = /^\(?\d+\)?$/.test(versions);
  const isPlausible = versions === "" || (startsWithVersions(versions.replace(/^[([],?/, "")) && !isCount);
  if (!/[a-z]/i.test(name) || /^v\d+\./.test(name) || !(isJoined || isPlausible))
    throw new FormatError("not a package with its versions");
  return { name, joint, versions };
}
