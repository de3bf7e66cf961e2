import { basename, parse, sep } from "node:path";
import { FormatError } from "../../platform/errors.ts";
import { remembered } from "../../platform/lazy.ts";
import { requireMemory } from "../../platform/memory.ts";
import { readRequirements, requirements } from "../ecosystems/pypi/formats/requirements.ts";
import { DEFINITIONS } from "../ecosystems/table.ts";
import { mayInstall } from "../installs/programs.ts";
import type { withInstalls } from "../installs/scripts.ts";
import { dockerfile } from "./mixed/dockerfile.ts";
import { possibleSbom, sbom } from "./mixed/sbom.ts";
import { unreadKinds } from "./mixed/unread-kinds.ts";
import { conflictIn } from "./soundness.ts";
import type { Format, Listing, RelatedReader, Source } from "./types.ts";

/** The first format that fits a path reads it: one name in one place comes first, and the loosest names last. */
function rankOf({ role, fileName, path, mark }: Format): number {
  if (path && !fileName) return 0;
  if (role !== "list") return 1;
  return mark ? 3 : 2;
}

/** Every kind of dependency file. */
export const FORMATS: readonly Format[] = [
  ...Object.values(DEFINITIONS).flatMap(({ formats }) => formats),
  sbom,
  possibleSbom,
  dockerfile,
  unreadKinds,
].sort((a, b) => rankOf(a) - rankOf(b));

/** The format of a file that `-r` or the user names: whatever it is called, it is meant as requirements. */
export const NAMED_REQUIREMENTS: Format = { ...requirements, read: readRequirements };

/** A name from its last dot on, or all of it. */
function suffixOf(name: string): string {
  return name.slice(Math.max(0, name.lastIndexOf("."))).toLowerCase();
}

/** The formats whose names may end in anything. Each other one is tried only on files with one of its suffixes. */
const OPEN_ENDED = FORMATS.filter(({ fileName, endings }) => fileName && endings.some((end) => !/\.\w+$/.test(end)));
const SUFFIXES: ReadonlySet<string> = new Set(FORMATS.flatMap(({ endings }) => endings.map(suffixOf)));
const formatsWithSuffix = remembered((suffix: string) =>
  FORMATS.filter((format) => OPEN_ENDED.includes(format) || format.endings.some((end) => suffixOf(end) === suffix)),
);

/** Python's own library, and what Python packages and editor extensions ship: too many files to open in search of a mark. */
const SHIPPED = /\/(?:lib(?:64)?\/python\d[\d.]*t?|(?:site|dist)-packages|extensions\/[\w-]+\.[\w-]+-\d[^/]*)\//;

/** The format of the file at an absolute path, judged by its name. */
export function formatOf(path: string, name: string = basename(path)): Format | undefined {
  const suffix = suffixOf(name);
  for (const format of SUFFIXES.has(suffix) ? formatsWithSuffix(suffix) : OPEN_ENDED) {
    if (!(format.fileName?.test(name) ?? format.endings.includes(name))) continue;
    const slashed = sep === "/" ? path : path.replaceAll(sep, "/");
    if (!(format.mark && SHIPPED.test(slashed)) && (format.path?.test(slashed) ?? true)) return format;
  }
  return undefined;
}

/** Whether a path has one of a format's endings, in any case. */
export function endsInAny(path: string, endings: readonly string[]): boolean {
  return endings.some((ending) => path.slice(-ending.length).toLowerCase() === ending.toLowerCase());
}

/** Reads a file's text as `format`. Throws a FormatError if it cannot be trusted. */
export function readSource(format: Format, path: string, text: string, readRelated?: RelatedReader): Source {
  requireMemory(text.length * memoryPerCharacter(path));
  const normalised = withPlainLineEnds(text);
  const related: string[] = [];
  const readOther: RelatedReader = (other) => {
    // On Windows, opening such a path would contact another host.
    if (/^[\\/]{2}/.test(other) && parse(other).root !== parse(path).root) return undefined;
    related.push(other);
    const found = readRelated?.(other);
    return found && withPlainLineEnds(found);
  };
  const conflict = conflictIn(normalised);
  // Only a requirements file still makes sense line by line.
  if (conflict && format.name !== requirements.name) throw new FormatError(conflict);
  const listing = { ...listingIn(format, path, normalised, readOther), ...(conflict && { problems: [conflict] }) };
  return { ...listing, path, format: format.name, ecosystem: format.ecosystem, role: format.role, related };
}

/** The peak memory of reading a large lockfile, as a multiple of its text. */
function memoryPerCharacter(path: string): number {
  return /\.ya?ml$/.test(path) ? 20 : 6;
}

function withPlainLineEnds(text: string): string {
  return text.includes("\r") ? text.replace(/\r\r?\n|\r/g, "\n") : text;
}

/** What a file lists, and what its commands install. The shell's parser is loaded only for one that may install. */
function listingIn(format: Format, path: string, text: string, related: RelatedReader): Listing {
  const { scripts = [], ...listing } = format.read(text, path, related);
  const installing = scripts.filter(({ command, variables }) =>
    mayInstall([...variables.values(), command].flat().join(" ")),
  );
  if (installing.length === 0) return listing;
  const loaded: { withInstalls: typeof withInstalls } = require("../installs/scripts.ts");
  return loaded.withInstalls(listing, installing, text);
}
