import { basename, parse, sep } from "node:path";
import { FormatError } from "../../platform/errors.ts";
import { requirements } from "../ecosystems/pypi/formats/requirements.ts";
import { DEFINITIONS } from "../ecosystems/table.ts";
import { conflictIn } from "./soundness.ts";
import type { Format, RelatedReader, Source } from "./types.ts";

/** Every kind of dependency file. The first that fits a path reads it, so lists, whose names are loosest, come last. */
export const FORMATS: readonly Format[] = Object.values(DEFINITIONS)
  .flatMap(({ formats }) => formats)
  .sort((a, b) => Number(a.role === "list") - Number(b.role === "list"));

/** The format of the file at an absolute path, judged by its name. */
export function formatOf(path: string, name: string = basename(path)): Format | undefined {
  const fitsName = ({ fileName, endings }: Format): boolean => fileName?.test(name) ?? endings.includes(name);
  return FORMATS.find((format) => fitsName(format) && (format.path?.test(path.replaceAll(sep, "/")) ?? true));
}

/** Whether a path has one of a format's endings, in any case. */
export function endsInAny(path: string, endings: readonly string[]): boolean {
  return endings.some((ending) => path.slice(-ending.length).toLowerCase() === ending.toLowerCase());
}

/** Reads a file's text as `format`. Throws a FormatError if it cannot be trusted. */
export function readSource(format: Format, path: string, text: string, readRelated?: RelatedReader): Source {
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
  const listing = { ...format.read(normalised, path, readOther), ...(conflict && { problems: [conflict] }) };
  return { ...listing, path, format: format.name, ecosystem: format.ecosystem, role: format.role, related };
}

function withPlainLineEnds(text: string): string {
  return text.includes("\r") ? text.replace(/\r\r?\n|\r/g, "\n") : text;
}
