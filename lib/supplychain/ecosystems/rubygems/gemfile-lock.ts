import { FormatError } from "../../../platform/errors.ts";
import type { Entry, Format } from "../../inventory/types.ts";
import type { Origin } from "../../package.ts";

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
  endings: [".lock", ".locked"],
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
      // A dependency's version has an operator, so a bare one marks a gem, wherever it has slipped to.
      const isGem = /\S \(\d/.test(line);
      if (origin === undefined && isGem && GEM.test(line))
        throw new FormatError(`line ${index + 1} is a gem outside any source`);
      if (origin === undefined || /^ {2}(?:specs:$|(?!specs)\w+:)/.test(line)) continue;
      if (line.startsWith("      ") && !isGem) {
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
        // A gem has an entry for each platform. They share one node, so that many entries of one name cost no more.
        const byName = Map.groupBy(entries, ({ name }) => name);
        const keysOf = (names: readonly string[]): string[] =>
          [...new Set(names)].flatMap((name) => byName.get(name) ?? []).map(({ key }) => key);
        const edges = [
          ...entries.map(({ key, name }) => [key, [`needs ${name}`]] as const),
          ...[...dependencies].map(([name, needs]) => [`needs ${name}`, needs.map((each) => `is ${each}`)] as const),
          ...[...byName.keys()].map((name) => [`is ${name}`, keysOf([name])] as const),
        ];
        return { direct: keysOf(direct), dependencies: new Map<string, readonly string[]>(edges) };
      },
    };
  },
};
