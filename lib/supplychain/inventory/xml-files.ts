import { FormatError } from "../../platform/errors.ts";
import { MIB } from "../../platform/read.ts";
import { Recent } from "../../platform/recent.ts";
import { parseXml, type XmlElement } from "../../platform/xml.ts";
import { lineCounter } from "./lines.ts";

const MAX_CHARACTERS = 32 * MIB;

/** The latest documents by their text, since every module of a project reads the same parents. */
const recent = new Recent<XmlElement>(MIB);

/** A file's root element. Throws a FormatError unless it has the given name. */
export function xmlRoot(text: string, name: string): XmlElement {
  if (text.length > MAX_CHARACTERS) throw new FormatError(`larger than the limit of ${MAX_CHARACTERS / MIB} MiB`);
  const root = recent.get(
    text,
    () => parseXml(text, lineCounter(text)),
    () => text.length,
  );
  if (root.name !== name) throw new FormatError(`its root element is not <${name}>`);
  return root;
}
