// What a POM inherits: its parents on disk, and their properties.
import { basename, dirname, resolve } from "node:path";
import { causeOf } from "../../../platform/errors.ts";
import { elementsAt, type XmlElement } from "../../../platform/xml.ts";
import type { RelatedReader } from "../../inventory/types.ts";
import { substituted, type Written } from "../../inventory/written.ts";
import { xmlRoot } from "../../inventory/xml-files.ts";

export interface Pom {
  readonly path: string;
  readonly root: XmlElement;
}

const MAX_PARENTS = 32;
const MAX_PROPERTY_DEPTH = 64;
const REFERENCE = /\$\{([^{}]*)\}/g;

/** The value of an element's field, if it has one. */
export function fieldOf({ path }: Pom, element: XmlElement, field: string): Written | undefined {
  const [found] = elementsAt(element, field);
  return found?.text ? { text: found.text, path, line: found.line } : undefined;
}

/** A field of the project. The group and the version default to the parent's. */
export function projectField(pom: Pom, field: string): Written | undefined {
  const isInherited = field === "groupId" || field === "version";
  return fieldOf(pom, pom.root, field) ?? (isInherited ? fieldOf(pom, pom.root, `parent/${field}`) : undefined);
}

/** The project and each of its profiles, since any of them may be active. */
export function sectionsOf({ root }: Pom): XmlElement[] {
  return [root, ...elementsAt(root, "profiles/profile")];
}

/** A POM and then its ancestors, as far as they are on disk. `unread` names one that is there but cannot be read. */
export function lineageOf(pom: Pom, related: RelatedReader): { lineage: Pom[]; unread: string[] } {
  const lineage = [pom];
  for (const child of lineage) {
    const [parent] = elementsAt(child.root, "parent");
    const relative = parent && (elementsAt(parent, "relativePath")[0]?.text ?? "..").replaceAll("\\", "/");
    if (!relative || relative.startsWith("/")) break;
    if (lineage.length > MAX_PARENTS) return { lineage, unread: [`parents beyond the first ${MAX_PARENTS}`] };
    const path = resolve(dirname(child.path), relative, /\.(?:xml|pom)$/.test(relative) ? "" : "pom.xml");
    try {
      const text = lineage.some((each) => each.path === path) ? undefined : related(path);
      const found = text === undefined ? undefined : { path, root: xmlRoot(text, "project") };
      if (found && isParentOf(child, found)) lineage.push(found);
    } catch (error) {
      return { lineage, unread: [`its parent ${basename(path)}: ${causeOf(error)}`] };
    }
  }
  return { lineage, unread: [] };
}

/** Maven passes over a file with other coordinates, and asks the repository. */
function isParentOf(child: Pom, candidate: Pom): boolean {
  return ["groupId", "artifactId", "version"].every((field) => {
    const wanted = fieldOf(child, child.root, `parent/${field}`)?.text;
    const found = projectField(candidate, field)?.text;
    return wanted === undefined || found === undefined || wanted === found || /[$[(]/.test(wanted + found);
  });
}

/** Fills in properties as the first POM of a lineage sees them. Each profile's value counts beside the project's. */
export function interpolator(lineage: readonly Pom[]): (value: Written) => Written[] {
  const defined = new Map<string, Written[]>();
  for (const pom of lineage.toReversed()) {
    for (const section of sectionsOf(pom)) {
      for (const { name, text, line } of elementsAt(section, "properties").flatMap(({ children }) => children)) {
        if (section === pom.root || !defined.has(name)) defined.set(name, []);
        defined.get(name)?.push({ text, line, path: pom.path });
      }
    }
  }
  const definitionsOf = (name: string): Written[] => {
    const field = name.replace(/^(?:project|pom)\./, "");
    const own = lineage[0] && projectField(lineage[0], field.replaceAll(".", "/"));
    return own && (field !== name || !defined.has(name)) ? [own] : (defined.get(name) ?? []);
  };
  const known = new Map<string, Written[]>();
  const expand = (value: Written, depth: number): Written[] =>
    substituted(value, REFERENCE, (name) => {
      if (!known.has(name) && depth < MAX_PROPERTY_DEPTH) {
        // Unknown for now, which ends a circle.
        known.set(name, []);
        known.set(
          name,
          definitionsOf(name).flatMap((each) => expand(each, depth + 1)),
        );
      }
      return known.get(name) ?? [];
    });
  return (value) => expand(value, 0);
}
