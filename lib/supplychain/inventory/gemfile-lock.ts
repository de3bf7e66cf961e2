import { FormatError } from "../../platform/mod.ts";
import type { Origin } from "../package.ts";
import type { Entry, Format } from "./types.ts";

const SOURCE_SECTIONS: ReadonlyMap<string, Origin> = new Map([
  ["GEM", "registry"],
  ["GIT", "git"],
  ["SVN", "git"],
  ["PATH", "local"],
  ["PLUGIN SOURCE", "url"],
]);

/** `    name (version[-platform])`. */
const GEM = /^ {4}([^\s(]+) \(([^\s)-]+)(?:-[^\s)]+)?\)$/;

export const gemfileLock: Format = {
  name: "gemfile-lock",
  ecosystem: "RubyGems",
  role: "lock",
  fileName: /^(?:Gemfile(?:[._-][\w.-]+)?|gems|.+\.gemfile)\.lock(?:ed)?$/,
  read(text) {
    const entries: Entry[] = [];
    const lines = new Map<string, number>();
    const dependencies = new Map<string, string[]>();
    const direct: string[] = [];
    const sections: string[] = [];
    for (const [index, raw] of text.split("\n").entries()) {
      const line = raw.trimEnd();
      if (line === "" || line.startsWith("#")) continue;
      if (/^[A-Z][A-Z ]*$/.test(line)) {
        sections.push(line);
        continue;
      }
      const section = sections.at(-1);
      if (section === undefined || !line.startsWith(" "))
        throw new FormatError(`line ${index + 1} is not Gemfile.lock syntax`);
      const firstWord = /[^\s!]+/.exec(line)?.[0] ?? "";
      if (section === "DEPENDENCIES") direct.push(firstWord);
      const origin = SOURCE_SECTIONS.get(section);
      if (origin === undefined || /^ {2}\w+:/.test(line)) continue;
      if (line.startsWith("      ")) {
        dependencies.get(entries.at(-1)?.name ?? "")?.push(firstWord);
        continue;
      }
      const [, name, version] = GEM.exec(line) ?? [];
      if (!name || !version) throw new FormatError(`line ${index + 1} is not a gem and its version, or is cut short`);
      entries.push({ ecosystem: "RubyGems", name, version, origin, key: `${index + 1}` });
      lines.set(`${index + 1}`, index + 1);
      dependencies.set(name, dependencies.get(name) ?? []);
    }
    const isWhole = sections.includes("DEPENDENCIES") || sections.includes("PLATFORMS");
    return {
      entries,
      cut: isWhole ? undefined : "it has no DEPENDENCIES section",
      lines: () => lines,
      graph: () => {
        const byName = Map.groupBy(entries, ({ name }) => name);
        const keysOf = (names: readonly string[] = []): string[] =>
          names.flatMap((name) => byName.get(name) ?? []).map(({ key }) => key);
        return {
          direct: keysOf(direct),
          dependencies: new Map(entries.map(({ key, name }) => [key, keysOf(dependencies.get(name))])),
        };
      },
    };
  },
};
