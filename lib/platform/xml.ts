import type { XmlElement as ParsedElement } from "@rgrove/parse-xml";
import { causeOf, FormatError } from "./errors.ts";

/** An element, without its comments and its name's prefix. */
export interface XmlElement {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly children: readonly XmlElement[];
  /** The trimmed text of an element that holds no others. */
  readonly text: string;
  readonly line: number;
}

const MAX_DEPTH = 200;

/** The root element. `lineAt` is given rising offsets. An entity beyond XML's own five stays as it is written. */
export function parseXml(text: string, lineAt: (offset: number) => number): XmlElement {
  const library: typeof import("@rgrove/parse-xml") = require("@rgrove/parse-xml");
  const body = text.trimStart();
  const convert = (element: ParsedElement, depth: number): XmlElement => {
    if (depth > MAX_DEPTH) throw new RangeError();
    const line = lineAt(element.start + text.length - body.length);
    const children = element.children
      .filter((child) => child instanceof library.XmlElement)
      .map((child) => convert(child, depth + 1));
    const name = element.name.slice(element.name.indexOf(":") + 1);
    return { name, attributes: element.attributes, children, text: children.length ? "" : element.text.trim(), line };
  };
  try {
    const { root } = library.parseXml(body, { ignoreUndefinedEntities: true, includeOffsets: true });
    if (root) return convert(root, 1);
  } catch (error) {
    if (error instanceof RangeError) throw new FormatError("XML nested too deeply");
    // The lines after the first quote the file.
    throw new FormatError(`not valid XML (${causeOf(error).split("\n", 1)[0]?.slice(0, 120)})`);
  }
  throw new FormatError("not valid XML");
}

/** The elements that a path of names, such as `build/plugins/plugin`, leads to. */
export function elementsAt(start: XmlElement, path: string): XmlElement[] {
  if (!path.includes("/")) return start.children.filter(({ name }) => name === path);
  return path
    .split("/")
    .reduce((found, step) => found.flatMap(({ children }) => children.filter(({ name }) => name === step)), [start]);
}
