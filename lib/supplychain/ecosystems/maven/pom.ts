import { elementsAt, type XmlElement } from "../../../platform/xml.ts";
import type { Format, Listing, RelatedReader } from "../../inventory/types.ts";
import {
  type Declared,
  declaredListing,
  groupedMentions,
  unlessTemplate,
  type Written,
} from "../../inventory/written.ts";
import { xmlRoot } from "../../inventory/xml-files.ts";
import { ARTIFACT_NAME, artifact } from "./_artifact.ts";
import { fieldOf, interpolator, lineageOf, type Pom, projectField, sectionsOf } from "./_pom-model.ts";

/** Where a project or a profile names artifacts. */
const PLACES = [
  { path: "parent", isPlugin: false, isManaged: false },
  { path: "dependencyManagement/dependencies/dependency", isPlugin: false, isManaged: true },
  { path: "dependencies/dependency", isPlugin: false, isManaged: false },
  { path: "build/extensions/extension", isPlugin: false, isManaged: false },
  { path: "build/pluginManagement/plugins/plugin", isPlugin: true, isManaged: true },
  { path: "build/plugins/plugin", isPlugin: true, isManaged: false },
  { path: "reporting/plugins/plugin", isPlugin: true, isManaged: false },
] as const;

/** Where a plugin names the artifacts that it runs or fetches. */
const PLUGIN_PLACES: readonly string[] = [
  "dependencies/dependency",
  ...["annotationProcessorPaths/path", "annotationProcessorPaths/annotationProcessorPath", "artifactItems/artifactItem"]
    .map((path) => `configuration/${path}`)
    .flatMap((path) => [path, `executions/execution/${path}`]),
];

/** One element that names an artifact. */
interface Mention {
  readonly pom: Pom;
  readonly element: XmlElement;
  /** `group:artifact`, of which profiles can make several. */
  readonly names: readonly string[];
  /** Equal for mentions of which one overrides or manages the other. */
  readonly key: string;
  readonly version: Written | undefined;
  /** It only sets the version for others. */
  readonly isManaged: boolean;
  readonly isInProfile: boolean;
  /** It is a plugin's, and so neither overrides nor manages the project's own. */
  readonly isInPlugin?: true;
}

type Expand = (value: Written) => Written[];

export const pomXml: Format = {
  name: "pom",
  ecosystem: "Maven",
  role: "manifest",
  endings: ["pom.xml"],
  relatedEndings: ["pom.xml", ".pom", "parent.xml"],
  read: (text, path, related) => unlessTemplate(text, () => readPom({ path, root: xmlRoot(text, "project") }, related)),
};

export const mavenExtensions: Format = {
  name: "maven-extensions",
  ecosystem: "Maven",
  role: "list",
  endings: ["extensions.xml"],
  path: /\/\.mvn\/extensions\.xml$/,
  read(text, path) {
    const pom = { path, root: xmlRoot(text, "extensions") };
    const declared = elementsAt(pom.root, "extension").map((element) => {
      const [group, id, version] = ["groupId", "artifactId", "version"].map((field) => fieldOf(pom, element, field));
      return { ...artifact(`${group?.text}:${id?.text}`, version?.text), line: version?.line ?? element.line };
    });
    return declaredListing(declared, path);
  },
};

function readPom(pom: Pom, related: RelatedReader): Listing {
  const { lineage, unread } = lineageOf(pom, related);
  const expand = interpolator(lineage);
  // A parent is a package only if it has to be fetched.
  const mentions = lineage
    .flatMap((each) => mentionsIn(each).filter(({ element }) => element.name !== "parent" || each === lineage.at(-1)))
    .map((each) => (each.key.includes("$") ? expanded(each, expand) : each));
  const inForceOf = (isManaged: boolean): Map<string, Mention[]> => {
    const some = mentions.filter((each) => each.isManaged === isManaged && each.version && !each.isInPlugin);
    return new Map([...groupedMentions(some, ({ key }) => key)].map(([key, alike]) => [key, inForce(alike)]));
  };
  const [used, managed] = [inForceOf(false), inForceOf(true)];
  const current = new Set([...used.values(), ...managed.values()].flat());
  const versionsOf = (mention: Mention): Written[] => {
    const stating = mention.version ? [mention] : (used.get(mention.key) ?? managed.get(mention.key) ?? []);
    return stating.flatMap(({ version }) => (version ? expand(version) : []));
  };
  const parentLine = elementsAt(pom.root, "parent")[0]?.line ?? 1;

  const declared = mentions.flatMap((mention): Declared[] => {
    const { element, names, isManaged } = mention;
    const isOwn = mention.pom.path === pom.path;
    const isOverridden = mention.version && !mention.isInPlugin && !current.has(mention);
    if (!isOwn && (isOverridden || (isManaged && !mention.version?.text.includes("$")))) return [];
    const line = isOwn ? element.line : parentLine;
    const versions = versionsOf(mention);
    // A parent's managed version is that file's to list, unless a property here changes it.
    const pins = isOwn || !isManaged ? versions : versions.filter(({ path }) => path === pom.path);
    if (!isOwn && isManaged && pins.length === 0) return [];
    if (isOwn && (!names.every((name) => ARTIFACT_NAME.test(name)) || pins.some(({ text }) => text.includes("&"))))
      unread.push(`the ${element.name} at line ${line}, whose coordinates cannot be worked out`);
    const origin = fieldOf(pom, element, "scope")?.text === "system" ? "local" : "registry";
    return names
      .filter((name) => ARTIFACT_NAME.test(name))
      .flatMap((name) =>
        (pins.length > 0 ? pins : [undefined]).map((pin) => ({
          ...artifact(name, pin?.text),
          origin,
          line,
          versionAt: pin,
        })),
      );
  });

  const [group, id, version] = ["groupId", "artifactId", "version"].map((field) => {
    const value = projectField(pom, field);
    return value && expand(value)[0]?.text;
  });
  const modules = sectionsOf(pom).flatMap((section) =>
    ["modules/module", "subprojects/subproject"].flatMap((path) => elementsAt(section, path)),
  );
  return {
    ...declaredListing(declared, pom.path),
    unread,
    project: { name: `${group}:${id}`, version },
    members: modules.map(({ text }) => text.replaceAll("\\", "/").replace(/\/[^/]*\.xml$/, "")),
  };
}

/** Of versioned mentions, nearest first, those up to the first POM that has one outside a profile. */
function inForce(mentions: readonly Mention[]): Mention[] {
  const decisive = mentions.find(({ isInProfile }) => !isInProfile);
  return mentions.slice(0, decisive ? mentions.findLastIndex(({ pom }) => pom === decisive.pom) + 1 : undefined);
}

/** The mentions of each parsed file, which all of its modules go through. */
const mentionsByRoot = new WeakMap<XmlElement, { path: string; mentions: Mention[] }>();

/** The artifacts that one POM names, with their properties still to fill in. */
function mentionsIn(pom: Pom): Mention[] {
  const known = mentionsByRoot.get(pom.root);
  if (known?.path === pom.path) return known.mentions;
  const mention = (element: XmlElement, section: XmlElement, isPlugin: boolean, isManaged: boolean): Mention => {
    const textOf = (field: string, fallback = ""): string => fieldOf(pom, element, field)?.text ?? fallback;
    const name = `${textOf("groupId", isPlugin ? "org.apache.maven.plugins" : "")}:${textOf("artifactId")}`;
    const key = `${name} ${isPlugin ? "plugin" : `${textOf("type", "jar")} ${textOf("classifier")}`}`;
    const version = fieldOf(pom, element, "version");
    return { pom, element, names: [name], key, version, isManaged, isInProfile: section !== pom.root };
  };
  const mentions = sectionsOf(pom).flatMap((section) =>
    PLACES.flatMap(({ path, isPlugin, isManaged }) =>
      elementsAt(section, path).flatMap((element) => [
        mention(element, section, isPlugin, isManaged),
        ...(isPlugin ? PLUGIN_PLACES : [])
          .flatMap((inner) => elementsAt(element, inner))
          .map((inner): Mention => ({ ...mention(inner, section, false, isManaged), isInPlugin: true })),
      ]),
    ),
  );
  mentionsByRoot.set(pom.root, { path: pom.path, mentions });
  return mentions;
}

function expanded(mention: Mention, expand: Expand): Mention {
  const valuesOf = (text: string): string[] =>
    expand({ text, path: mention.pom.path, line: mention.element.line }).map((each) => each.text);
  return { ...mention, names: mention.names.flatMap(valuesOf), key: valuesOf(mention.key)[0] ?? mention.key };
}
