import type { XmlElement } from "../../../platform/xml.ts";
import type { Format, Listing, RelatedReader } from "../../inventory/types.ts";
import {
  type Declared,
  declaredListing,
  groupedMentions,
  unlessTemplate,
  type Written,
} from "../../inventory/written.ts";
import { xmlRoot } from "../../inventory/xml-files.ts";
import { Evaluation, type Item, metadataOf } from "./_evaluation.ts";
import { PACKAGE_ID, restored } from "./_request.ts";

const PACKAGE_ITEM = /^(?:Package(?:Reference|Version|Download)|GlobalPackageReference|DotNetCliToolReference)$/i;
/** The root of Visual Studio's projects from before MSBuild and NuGet. */
const BEFORE_MSBUILD = /^\s*<VisualStudioProject\b/;

/** One package that an item names. */
interface Mention extends Item {
  readonly name: string;
  readonly versions: readonly Written[];
  /** A `PackageVersion` or an `Update`, which sets the version for the items that ask for the package. */
  readonly role: "request" | "central" | "update";
}

export const msbuildProject: Format = {
  name: "msbuild-project",
  ecosystem: "NuGet",
  role: "manifest",
  fileName: /\.(?:cs|fs|vb)proj$|^Directory\.(?:Packages\.props|Build\.(?:props|targets))$/i,
  endings: [
    ".csproj",
    ".fsproj",
    ".vbproj",
    "Directory.Packages.props",
    "Directory.Build.props",
    "Directory.Build.targets",
  ],
  relatedEndings: [".props", ".targets"],
  read(text, path, related) {
    if (BEFORE_MSBUILD.test(text)) return declaredListing([], path);
    return unlessTemplate(text, () => readProject(xmlRoot(text, "Project"), path, related));
  },
};

function readProject(root: XmlElement, path: string, related: RelatedReader): Listing {
  const evaluation = new Evaluation(root, path, related);
  const mentions = evaluation.items.flatMap((item) => mentionsIn(item, evaluation));
  const setters = groupedMentions(
    mentions.filter(({ role, versions }) => role !== "request" && versions.length > 0),
    ({ name }) => name.toLowerCase(),
  );
  const order = new Map(mentions.map((mention, at) => [mention, at]));
  const versionsOf = (mention: Mention): readonly Written[] => {
    const own = mention.versions;
    const others = setters.get(mention.name.toLowerCase()) ?? [];
    const isLater = (other: Mention): boolean => (order.get(other) ?? 0) > (order.get(mention) ?? 0);
    const applied = others.filter(
      (other) => own.length === 0 || (other.role === "update" && isLater(other) && kindOf(other) === kindOf(mention)),
    );
    const last = applied.findLastIndex(({ role, isConditional }) => role === "update" && !isConditional);
    return (last < 0 ? [mention, ...applied] : applied.slice(last)).flatMap(({ versions }) => versions);
  };

  const unread = new Set(evaluation.unread);
  const declared = mentions.flatMap((mention): Declared[] => {
    const { name, role, element } = mention;
    const isOwn = mention.path === path;
    // Another file's versions are that file's to list, unless a property here changes them.
    const stated =
      role === "request" ? versionsOf(mention) : mention.versions.filter((at) => isOwn || at.path === path);
    if (role !== "request" && stated.length === 0) return [];
    const line = isOwn ? element.line : root.line;
    if (!PACKAGE_ID.test(name) || stated.some(({ text }) => text.includes("&"))) {
      if (isOwn) unread.add(`the ${element.name} at line ${line}, which cannot be worked out`);
      return [];
    }
    if (stated.length === 0) return [{ ...restored(name), line }];
    return stated.flatMap((at) => at.text.split(";").map((text) => ({ ...restored(name, text), line, versionAt: at })));
  });
  return { ...declaredListing([...sdksOf(root), ...declared], path), unread: [...unread] };
}

function kindOf({ element }: Item): string {
  return element.name.toLowerCase();
}

function mentionsIn(item: Item, evaluation: Evaluation): Mention[] {
  if (!PACKAGE_ITEM.test(item.element.name)) return [];
  const valuesOf = (name: string): Written[] => metadataOf(item, name).flatMap((each) => evaluation.expand(each));
  const [included, override] = [valuesOf("Include"), valuesOf("VersionOverride")];
  const versions = override.length > 0 ? override : valuesOf("Version");
  const role = included.length === 0 ? "update" : kindOf(item) === "packageversion" ? "central" : "request";
  return (role === "update" ? valuesOf("Update") : included)
    .flatMap(({ text }) => text.split(";").map((name) => name.trim()))
    .filter(Boolean)
    .map((name) => ({ ...item, name, versions, role }));
}

/** The project SDKs that have a version, and so come from NuGet: `Sdk="Name/1.0"`, or an Sdk or Import element. */
function sdksOf(root: XmlElement): Declared[] {
  return [root, ...root.children].flatMap(({ name, attributes: { Sdk, Name, Version }, line }) =>
    ((name === "Sdk" ? Name : Sdk)?.split(";") ?? []).flatMap((sdk) => {
      const [id = "", version = Version] = sdk.trim().split("/");
      return version === undefined ? [] : [{ ...restored(id, version), line }];
    }),
  );
}
