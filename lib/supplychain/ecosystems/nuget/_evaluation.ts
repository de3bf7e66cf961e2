// As much of MSBuild's evaluation as versions need: imports and properties, in order. Nothing is run.
import { basename, dirname, join, parse, resolve } from "node:path";
import { causeOf, FormatError } from "../../../platform/errors.ts";
import { upwards } from "../../../platform/paths.ts";
import type { XmlElement } from "../../../platform/xml.ts";
import type { RelatedReader } from "../../inventory/types.ts";
import { substituted, type Written } from "../../inventory/written.ts";
import { xmlRoot } from "../../inventory/xml-files.ts";

/** A child of an ItemGroup, and the file that it is in. */
export interface Item {
  readonly element: XmlElement;
  readonly path: string;
  readonly isConditional: boolean;
}

const REFERENCE = /\$\(([\w.-]+)\)/g;
const FILE_ABOVE = /\$\(\[MSBuild\]::Get(Path|DirectoryName)OfFileAbove\(([^(),]*)(?:,([^(),]*))?\)\)/i;
/** The condition under which a property is only given a default. */
const IF_UNSET = /^\s*'\$\(([\w.-]+)\)'\s*==\s*''\s*$/;
const MAX_IMPORTS = 100;

/** An attribute or a child element, in any case. */
export function metadataOf({ element, path }: Omit<Item, "isConditional">, name: string): Written[] {
  const isNamed = (each: string): boolean => each.toLowerCase() === name.toLowerCase();
  const attributes = Object.entries(element.attributes).filter(([key]) => isNamed(key));
  return [
    ...attributes.map(([, text]) => ({ text: text.trim(), path, line: element.line })),
    ...element.children.filter((child) => isNamed(child.name)).map(({ text, line }) => ({ text, path, line })),
  ];
}

/** The properties and items of a project with its imports. Conditions are not judged, so every branch counts. */
export class Evaluation {
  readonly items: Item[] = [];
  readonly unread: string[] = [];
  readonly #properties = new Map<string, Written[]>();
  /** The properties that have a value whatever the conditions. */
  readonly #certain = new Set<string>();
  readonly #visited = new Set<string>();
  readonly #related: RelatedReader;
  readonly #project: string;

  constructor(root: XmlElement, path: string, related: RelatedReader) {
    this.#related = related;
    this.#project = path;
    const implied = (name: string): void => {
      const isOwnName = basename(path).toLowerCase() === name.toLowerCase();
      this.#import(isOwnName ? undefined : this.#above(name, dirname(path)), false);
    };
    this.#visited.add(path);
    implied("Directory.Build.props");
    implied("Directory.Packages.props");
    this.#visit(root, path, false);
    implied("Directory.Build.targets");
  }

  /** Every value that a text can take, with the properties as they are so far. */
  expand(value: Written): Written[] {
    return substituted(value, REFERENCE, (name) => {
      const key = name.toLowerCase();
      if (key === "msbuildthisfiledirectory") return [{ ...value, text: `${dirname(value.path)}/` }];
      if (key === "msbuildthisfile") return [{ ...value, text: basename(value.path) }];
      if (key === "msbuildprojectdirectory") return [{ ...value, text: dirname(this.#project) }];
      if (key === "msbuildprojectname") return [{ ...value, text: parse(this.#project).name }];
      return this.#properties.get(key) ?? [];
    });
  }

  #visit(parent: XmlElement, path: string, isParentConditional: boolean): void {
    for (const element of parent.children) {
      const { name, attributes } = element;
      const isConditional = isParentConditional || "Condition" in attributes || name === "Otherwise";
      if (parent.name === "PropertyGroup") this.#define(element, path, isParentConditional);
      else if (parent.name === "ItemGroup") this.items.push({ element, path, isConditional });
      else if (name !== "Import") this.#visit(element, path, isConditional);
      else if (!("Sdk" in attributes)) {
        for (const { text } of metadataOf({ element, path }, "Project").flatMap((each) => this.expand(each)))
          this.#import(this.#located(text, path), isConditional);
      }
    }
  }

  #define({ name, text, line, attributes: { Condition } }: XmlElement, path: string, isInBranch: boolean): void {
    const key = name.toLowerCase();
    const isDefault = IF_UNSET.exec(Condition ?? "")?.[1]?.toLowerCase() === key;
    if (isDefault && this.#certain.has(key)) return;
    const values = this.expand({ text: this.#withFilesAbove(text, path), path, line });
    const isCertain = !isInBranch && Condition === undefined;
    if (isCertain) this.#certain.add(key);
    const kept = isCertain ? [] : (this.#properties.get(key) ?? []);
    this.#properties.set(key, [...new Map([...kept, ...values].map((each) => [each.text, each])).values()]);
  }

  /** Works out the two functions by which projects find a file in a folder above. */
  #withFilesAbove(text: string, path: string): string {
    if (!/OfFileAbove/i.test(text)) return text;
    const [{ text: expanded } = { text }] = this.expand({ text, path, line: 0 });
    return expanded.replace(FILE_ABOVE, (whole, kind: string, ...args: (string | undefined)[]) => {
      const [first = "", second = ""] = args.slice(0, 2).map((arg) => arg?.replace(/['"`]/g, "").trim());
      const isPath = kind.toLowerCase() === "path";
      const [name, start] = isPath ? [first, second] : [second, first];
      const found = this.#above(name, resolve(dirname(path), start.replaceAll("\\", "/")));
      return found === undefined ? whole : isPath ? found : dirname(found);
    });
  }

  /** The file that an Import names. One that needs an unknown property is the toolchain's. */
  #located(project: string, from: string): string | undefined {
    const text = this.#withFilesAbove(project, from).replaceAll("\\", "/");
    if (text.includes("$(")) return undefined;
    if (text.includes("*")) this.unread.push("what it imports by a wildcard");
    return text.includes("*") ? undefined : resolve(dirname(from), text);
  }

  #above(name: string, start: string): string | undefined {
    return upwards(start)
      .map((folder) => join(folder, name))
      .find((path) => this.#attempt(path, () => this.#related(path)) !== undefined);
  }

  #import(path: string | undefined, isConditional: boolean): void {
    if (path === undefined || this.#visited.has(path)) return;
    this.#visited.add(path);
    const root = this.#attempt(path, () => {
      const text = this.#related(path);
      if (text === undefined) this.#visited.delete(path);
      if (this.#visited.size > MAX_IMPORTS) throw new FormatError(`past the limit of ${MAX_IMPORTS} imports`);
      return text === undefined ? undefined : xmlRoot(text, "Project");
    });
    if (root) this.#visit(root, path, isConditional);
  }

  #attempt<T>(path: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      this.unread.push(`its import ${basename(path)}: ${causeOf(error)}`);
      return undefined;
    }
  }
}
