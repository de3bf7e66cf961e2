import type { Entry, Format } from "../../../inventory/types.ts";
import { parseRequirement } from "../requirement.ts";

/** One line of a key's value. */
interface Value {
  readonly line: number;
  readonly text: string;
}

const LIST = /^(?:options (?:install_requires|setup_requires|tests_require)$|(?:options\.extras_require|extras) )/;

export const setupCfg: Format = {
  name: "setup-cfg",
  ecosystem: "PyPI",
  role: "manifest",
  endings: ["setup.cfg"],
  mark: /[_-]require|\[extras\]|^\s*<(?:!doctype )?html/i,
  hasIncludes: true,
  read(text) {
    const settings = settingsIn(text);
    const entries: Entry[] = [];
    const includes: string[] = [];
    const problems = /^\s*\[.+\]/m.test(text) ? [] : ["not a setup.cfg: it has no [section]"];
    const unread: string[] = [];
    for (const values of [...settings].flatMap(([key, values]) => (LIST.test(key) ? [values] : []))) {
      if (values[0]?.text.startsWith("file:")) {
        const names = values.flatMap((value) => value.text.replace(/^file:/, "").split(","));
        includes.push(...names.flatMap((name) => name.trim() || []));
        continue;
      }
      for (const { line, text: value } of values) {
        // `%(name)s` repeats another list of the section.
        for (const item of /^%\(.+\)s$/.test(value) ? [] : itemsOn(value)) {
          const found = parseRequirement(item);
          if (found) entries.push({ ...found, key: String(line) });
          else if (/[%{]|^attr:/.test(item)) unread.push(`the computed requirement at line ${line}`);
          else problems.push(`line ${line} is not a valid requirement`);
        }
      }
    }
    return {
      entries,
      includes,
      includesAre: "optional",
      problems: problems.slice(0, 5),
      unread: unread.slice(0, 5),
      lines: () => new Map(entries.map(({ key }) => [key, Number(key)])),
      project: { name: settings.get("metadata name")?.[0]?.text },
    };
  },
};

/** A semicolon parts requirements on one line, unless a marker follows it. pbr puts its markers after a colon. */
function itemsOn(value: string): string[] {
  const marker = /[;:][\s("']*(?:python_|platform[_.]|sys[_.]|os[_.]name|implementation_|extra\b|["']).*/;
  return value
    .replace(marker, "")
    .split(";")
    .filter((item) => item.trim() !== "");
}

/** The lines of each value by "section key", as Python's configparser reads them. The `ini` package knows no indented values. */
function settingsIn(text: string): Map<string, Value[]> {
  const settings = new Map<string, Value[]>();
  let section = "";
  let open: { indent: number; values: Value[] } | undefined;
  for (const [index, raw] of text.split("\n").entries()) {
    const content = raw.replace(/(?:^|\s)#.*/, "").trim();
    if (content === "" || content.startsWith(";")) continue;
    const indent = raw.search(/\S/);
    if (open && indent > open.indent) open.values.push({ line: index + 1, text: content });
    else if (content.startsWith("[")) [section, open] = [content.replace(/^\[|\].*/g, ""), undefined];
    else {
      const [, name = "", value = ""] = /^([^=:]*)[=:]?\s*(.*)/.exec(content) ?? [];
      const key = `${section} ${name.trim().toLowerCase().replaceAll("-", "_")}`;
      open = { indent, values: settings.get(key) ?? [] };
      if (value) open.values.push({ line: index + 1, text: value });
      settings.set(key, open.values);
    }
  }
  return settings;
}
