// Python's simple index, as JSON (PEP 691) or HTML (PEP 503), with its wheels and source archives.

import { satisfies } from "@renovatebot/pep440";
import * as v from "valibot";
import { check, parseJson } from "../../platform/data.ts";
import { foldedName } from "../../supplychain/ecosystems/definition.ts";
import { pythonRequest } from "../../supplychain/ecosystems/pypi/request.ts";
import type { FilterContext, Offer, RegistryProtocol } from "./protocol.ts";
import { pathParts, timeFrom } from "./protocol.ts";

const SIMPLE = "application/vnd.pypi.simple.";
const WHEEL = /^([^-]+)-([^-]+)(?:-[^-]+){3,4}\.whl$/i;
const SOURCE_ENDING = /\.(?:tar(?:\.(?:gz|bz2|xz|lz|lzma|zst))?|t[gbxl]z|zip)$/i;

const Page = v.object({
  files: v.array(v.object({ filename: v.string(), url: v.string(), "upload-time": v.optional(v.unknown()) })),
  versions: v.fallback(v.optional(v.array(v.string())), undefined),
});

export const PYPI_PROTOCOL: RegistryProtocol = {
  ecosystem: "PyPI",
  fileHosts: {
    "https://files.pythonhosted.org": "https://pypi.org/simple/",
    "https://test-files.pythonhosted.org": "https://test.pypi.org/simple/",
  },
  fileAt(url) {
    const [project, file = ""] = pathParts(url).slice(-2);
    return offerNamed(file.replace(/\.metadata$/, ""), project);
  },
  indexAt({ path, below, accept }) {
    const isProjectPage = below?.length === 2 && below[1] === "" && !accept.includes("application/json");
    const name = path.findLast(Boolean) ?? "";
    return accept.includes(SIMPLE) || isProjectPage ? { name, isCertain: true } : undefined;
  },
  indexFor: ({ name }, _, registries) => ({
    urls: registries.map((registry) => new URL(`${foldedName(name)}/`, registry)),
    accept: `${SIMPLE}v1+json, text/html;q=0.01`,
  }),
  filter: (text, context) => (context.contentType.includes("json") ? filterJson : filterHtml)(text, context),
  satisfies: ({ version }, range) => satisfies(version, /^[<>=!~]/.test(range) ? range : ">=0"),
  dependenciesAt: ({ pathname }) =>
    pathname.endsWith(".metadata")
      ? (text) =>
          [...text.matchAll(/^Requires-Dist: *([^;\r\n]{1,500})\r?$/gim)].flatMap(
            ([, spec = ""]) => pythonRequest(spec.replace(/[()]/g, "")) ?? [],
          )
      : undefined,
};

/** The release that a file's name states. In an old source archive's, only the project's name shows where the version starts. */
function offerNamed(file: string, project = ""): Offer | undefined {
  const stem = file.replace(SOURCE_ENDING, "");
  const isOfProject = stem[project.length] === "-" && foldedName(stem.slice(0, project.length)) === foldedName(project);
  const source = isOfProject ? [stem, project, stem.slice(project.length + 1)] : /^(.+)-(\d.*)$/.exec(stem);
  const [, name, version] = (stem === file ? WHEEL.exec(file) : source) ?? [];
  if (!name || !version || !/^v?\d/i.test(version)) return undefined;
  return { ecosystem: "PyPI", name: foldedName(name), version, origin: "registry", file };
}

async function filterJson(text: string, { name, hiddenAmong }: FilterContext): Promise<string> {
  const document = check(v.looseObject({ files: v.array(v.unknown()) }), parseJson(text));
  const { files, versions } = check(Page, document);
  const offers = files.map(({ filename, url, "upload-time": time }) => {
    const offer = offerNamed(filename, name);
    return offer && { ...offer, url, published: timeFrom(time) };
  });
  const hidden = await hiddenAmong(offers.filter((offer) => offer !== undefined));
  if (hidden.size === 0) return text;
  const isHidden = (offer: Offer | undefined): boolean => offer !== undefined && hidden.has(offer);
  const left = new Set(offers.flatMap((offer) => (offer && !isHidden(offer) ? [offer.version] : [])));
  const gone = new Set([...hidden].flatMap(({ version }) => (left.has(version) ? [] : [version])));
  return JSON.stringify({
    ...document,
    files: document.files.filter((_, index) => !isHidden(offers[index])),
    versions: versions?.filter((version) => !gone.has(version)),
  });
}

async function filterHtml(text: string, { name, url, hiddenAmong }: FilterContext): Promise<string> {
  const offers: (Offer | undefined)[] = [];
  rewriteLinks(text, (link) => {
    // Installers take a file's name from its address, not from the link's text.
    const address = URL.parse(withoutReferences(link.getAttribute("href") ?? ""), url.href);
    const offer = address ? offerNamed(pathParts(address).at(-1) ?? "", name) : undefined;
    offers.push(offer && { ...offer, url: address?.href, published: timeFrom(link.getAttribute("data-upload-time")) });
  });
  const hidden = await hiddenAmong(offers.filter((offer) => offer !== undefined));
  if (hidden.size === 0) return text;
  return rewriteLinks(text, (link) => {
    const offer = offers.shift();
    // A link that is never closed would take the rest of the page with it.
    if (offer && hidden.has(offer)) link.removeAndKeepContent();
  });
}

function rewriteLinks(html: string, element: (link: HTMLRewriterTypes.Element) => void): string {
  return new HTMLRewriter().on("a", { element }).transform(html);
}

/** An attribute with its numeric character references undone, such as the `&#43;` of a local version. */
function withoutReferences(text: string): string {
  return text.replace(/&#(x[\da-f]{1,2}|\d{1,3});/gi, (_, code: string) => String.fromCharCode(Number(`0${code}`)));
}
