// Cargo's sparse index, with a line of JSON for each version, and its crates.
import * as v from "valibot";
import { check, parseJson } from "../../platform/data.ts";
import { percentDecoded } from "../../platform/percent.ts";
import { SEMVER_PATTERN } from "../../supplychain/ecosystems/semver.ts";
import type { Offer, RegistryProtocol } from "./protocol.ts";
import { timeFrom } from "./protocol.ts";

const Line = v.object({ name: v.string(), vers: v.string(), pubtime: v.optional(v.unknown()) });
const CRATE = new RegExp(String.raw`/([\w-]+?)(?:/(${SEMVER_PATTERN})/download|-(${SEMVER_PATTERN})\.crate)$`);

export const CARGO_PROTOCOL: RegistryProtocol = {
  ecosystem: "crates.io",
  fileHosts: { "https://static.crates.io": "https://index.crates.io/" },
  fileAt({ pathname }) {
    const [, name, inPath, version = inPath] = CRATE.exec(percentDecoded(pathname.slice(-500))) ?? [];
    return name && version ? { ecosystem: "crates.io", name, version, origin: "registry" } : undefined;
  },
  indexAt({ path, below, agent }) {
    const name = path.at(-1) ?? "";
    const isIndex =
      (below !== undefined || agent.startsWith("cargo")) && `/${path.join("/")}`.endsWith(`/${indexPathOf(name)}`);
    return isIndex ? { name, isCertain: true } : undefined;
  },
  indexFor: ({ name }, _, registries) => ({
    urls: registries.map((registry) => new URL(indexPathOf(name), registry)),
    accept: "text/plain",
  }),
  async filter(text, { hiddenAmong }) {
    const lines = text.split("\n").filter((line) => line.trim());
    const offers = lines.map((line): Offer => {
      const { name, vers, pubtime } = check(Line, parseJson(line));
      return { ecosystem: "crates.io", name, version: vers, origin: "registry", published: timeFrom(pubtime) };
    });
    const hidden = await hiddenAmong(offers);
    if (hidden.size === 0) return text;
    return offers.flatMap((offer, index) => (hidden.has(offer) ? [] : [`${lines[index]}\n`])).join("");
  },
  // A bare version is a caret range.
  satisfies: ({ version }, range) =>
    Bun.semver.satisfies(version, range.replace(/^(?=\d)/, "^").replaceAll(",", " ") || "*"),
};

/** Where an index keeps a crate: `1/a`, `2/ab`, `3/a/abc` or `ab/cd/abcd`. */
function indexPathOf(crate: string): string {
  const name = crate.toLowerCase();
  const folder =
    name.length < 3 ? name.length : name.length === 3 ? `3/${name[0]}` : `${name.slice(0, 2)}/${name.slice(2, 4)}`;
  return `${folder}/${name}`;
}
