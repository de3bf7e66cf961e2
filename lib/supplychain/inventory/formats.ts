import { basename, sep } from "node:path";
import { FormatError } from "../../platform/errors.ts";
import { requirements } from "../ecosystems/pypi/formats/requirements.ts";
import { DEFINITIONS } from "../ecosystems/table.ts";
import { conflictIn } from "./soundness.ts";
import type { Format, Source } from "./types.ts";

/** Every kind of dependency file. The first that fits a path reads it, so lists, whose names are loosest, come last. */
export const FORMATS: readonly Format[] = Object.values(DEFINITIONS)
  .flatMap(({ formats }) => formats)
  .sort((a, b) => Number(a.role === "list") - Number(b.role === "list"));

/** The format of the file at an absolute path, judged by its name. */
export function formatOf(path: string, name: string = basename(path)): Format | undefined {
  const fitsName = ({ fileName, endings }: Format): boolean => fileName?.test(name) ?? endings.includes(name);
  return FORMATS.find((format) => fitsName(format) && (format.path?.test(path.replaceAll(sep, "/")) ?? true));
}

/** Reads a file's text as `format`. Throws a FormatError if it cannot be trusted. */
export function readSource(format: Format, path: string, text: string): Source {
  const normalised = text.includes("\r") ? text.replace(/\r\r?\n|\r/g, "\n") : text;
  const conflict = conflictIn(normalised);
  // Only a requirements file still makes sense line by line.
  if (conflict && format.name !== requirements.name) throw new FormatError(conflict);
  const listing = { ...format.read(normalised, path), ...(conflict && { problems: [conflict] }) };
  return { ...listing, path, format: format.name, ecosystem: format.ecosystem, role: format.role };
}
