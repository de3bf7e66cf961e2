// The files in an advisories folder that are not read. Whoever put a list there believes that it protects them.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { quietly } from "../../platform/errors.ts";
import { statOf } from "../../platform/paths.ts";
import { counted } from "../../platform/prose.ts";
import { MIB, readText } from "../../platform/read.ts";
import type { Problem } from "../inventory/types.ts";

const USUAL_DOCUMENT =
  /^(?:read_?me|(?:un)?licen[cs]e|copying|notice|changelog|changes|contributing|security|authors|notes|todo)\b/i;
const DOCUMENT = /\.(?:md|markdown|rst|adoc|html?)$/i;
/** What a shared folder or a repository has beside its data, by name. */
const FURNITURE: readonly RegExp[] = [
  /^\./,
  USUAL_DOCUMENT,
  DOCUMENT,
  /^(?:(?:code)?owners|maintainers|version|(?:make|just|docker|jenkins)file|thumbs\.db|desktop\.ini|sha\d+sums)$/i,
  /\.(?:sh|bash|ps1|bat|py|rb|[cm]?[jt]s|png|jpe?g|gif|svg|pdf|toml|log|lock)$/i,
  /\.(?:sig|asc|minisig|sigstore|bundle|pem|pub|sha\d+|md5)$/i,
];
/** The ending of an editor's or a merge's copy of a file. */
const COPY = /(?:~|\.(?:bak|orig|old))$/i;
/** A file that is being written, such as a draft of hermes' own. */
const DRAFT = /^\..*\.(?:tmp|sw[a-p])$|^#.*#$/;
/** A line that starts with a package and its version, or with a purl. */
const LISTED =
  /^[\s\d.)*+|`"'-]*(?:pkg:\w+\/|(?!version\b|rev\b)@?[a-z][\w./-]*[`"' ]*(?:@|==|[,;:|(\t])[\s`"'=]*v?\d+\.\d+)/i;
const MAX_NAMED = 10;

export function looksLikeJson(text: string): boolean {
  return /^(?:\s|\/\/.*\n|\/\*[^*]*\*+(?:[^/*][^*]*\*+)*\/)*(?:\{|\[\s*[{\]/])/.test(text.slice(0, 10_000));
}

/** A problem for each of these unread files that may hold advisories, with what to do about it. */
export function strayProblems(paths: readonly string[]): Problem[] {
  const problems = paths.flatMap((path) => {
    const cure = cureFor(path);
    return cure
      ? { path, message: `not read, since only files named *.json count in an advisories folder; ${cure}` }
      : [];
  });
  const [next, ...rest] = problems.slice(MAX_NAMED);
  const more = next && { ...next, message: `not read either, nor ${counted(rest.length, "more file")} beside it` };
  return more && rest.length > 0 ? [...problems.slice(0, MAX_NAMED), more] : problems;
}

function cureFor(path: string): string | undefined {
  const name = basename(path);
  if (DRAFT.test(name) || (COPY.test(name) && existsSync(path.replace(COPY, "")))) return undefined;
  const stats = statOf(path);
  if (stats?.isDirectory() || stats?.size === 0) return undefined;
  const text = quietly(() => readText(path, 4 * MIB)) ?? "";
  if (looksLikeJson(text) && text.includes('"affected"'))
    return name.startsWith(".") ? "rename it to NAME.json, with no dot in front" : "rename it to end in .json";
  if (FURNITURE.some((pattern) => pattern.test(name)) && !holdsList(name, text)) return undefined;
  return "give a list of packages to hermes advisories add, then move the file out of this folder";
}

/** Whether a file plainly lists packages, and does not just mention or show one. */
function holdsList(name: string, text: string): boolean {
  // A page of another name may be a saved report, with its list among much prose.
  const isReport = DOCUMENT.test(name) && !USUAL_DOCUMENT.test(name);
  const lines = (isReport ? text : text.replace(/^```.*?^```/gms, ""))
    .split("\n")
    .filter((line) => /\w/.test(line) && !line.startsWith("#"));
  const listed = lines.filter((line) => LISTED.test(line.slice(0, 300))).length;
  return listed > 0 && (listed * 2 >= lines.length || (isReport && listed >= 3));
}
