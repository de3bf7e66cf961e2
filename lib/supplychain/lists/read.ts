// Turns a list of packages, as people paste or save one, into OSV's entries. Every line is accounted for.
import { causeOf, ExpectedError, FormatError, quietly } from "../../platform/errors.ts";
import { DEFINITIONS, nameKey } from "../ecosystems/table.ts";
import type { Affected } from "../osv/record.ts";
import { mistakeOf } from "../osv/sense.ts";
import type { Ecosystem } from "../package.ts";
import { BULLET, type Mention, mentionsIn, unmarked } from "./_line.ts";
import { cellsOf, type Header, headerIn, mentionsInRow } from "./_table.ts";
import { versionsIn } from "./_versions.ts";
import { ecosystemCalled, ecosystemsSpelling, isEcosystemWord } from "./spelling.ts";

interface ListOptions {
  /** For the packages whose ecosystem the list does not state. */
  readonly ecosystem?: Ecosystem | undefined;
  /** A name alone means every version. */
  readonly isEveryVersion?: boolean | undefined;
}

interface Line {
  readonly line: number;
  readonly text: string;
}

export interface PackageList {
  /** One entry for each package. */
  readonly affected: readonly Affected[];
  /** Titles and comments. */
  readonly skipped: readonly Line[];
  readonly unread: readonly (Line & { readonly reason: string })[];
  /** The lines with a package that could be of more than one ecosystem. */
  readonly undecided: readonly Line[];
}

export const NO_VERSION: string = 'no version; write "*" after the name if every version is malicious';

const MAX_LINE_LENGTH = 20_000;
const MAX_LINES_IN_ROW = 200;
/** Rules, fences and rows of empty cells. */
const DECORATION = /^(?:[\s|:;,"'=*_+[\]{}-]*|\s*(?:```|~~~)\w*\s*|sep=.)$/;
const COMMENT = /^\s*(?:#|\/\/)/;
const NAMES_RELEASE = /\w(?:@|==)|@\w+\/|\d\.\d+\.\d|\bpkg:/;
/** A package with a capital, as NuGet's and PyPI's have, and a range: `Demo.Core 1.0 and later`, `Demo ^1.0`, `Demo 1.x`. */
const CAPITALISED = /^\w+\.[A-Z]\S* +v?\d|^\S+ +(?:[[(<>=^~,]+ ?v?\d+\.\d|v?\d[\d.]*(?:\+|\.[x*]))/;
/** What a heading says beside its ecosystem. */
const FILLER =
  /\b(?:affected|compromised|malicious|infected|impacted|known|list|of|on|in|the|packages?|modules?|librar(?:y|ies)|names?|versions?|ecosystem|registry)\b|\(\d+\)|[#:,;|()[\]]|\/\//gi;

export function readList(text: string, options: ListOptions): PackageList {
  const reader = new ListReader(options, /\w@v?\d/.test(text));
  const lines = plainText(text).split(/\r\n?|\n/);
  for (let at = 0; at < lines.length; ) {
    const count = reader.linesInRow(lines, at);
    reader.read({ line: at + 1, text: lines.slice(at, at + count).join("\n") });
    at += count;
  }
  return reader.list;
}

/** Undoes what web pages and word processors do to spaces, hyphens and quotes. */
function plainText(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/[\u00AD\u200B-\u200F\u2060\uFEFF]/g, "")
    .replace(/[\u2010\u2011\u2212]/g, "-")
    .replace(/[‘’‚]/g, "'")
    .replace(/[“”„«»]/g, '"')
    .replaceAll("≥", ">=")
    .replaceAll("≤", "<=");
}

class ListReader {
  readonly #options: ListOptions;
  /** Beside `name@version`, `name==version` is PyPI's, whatever was said of the list as a whole. */
  readonly #usesAt: boolean;
  readonly #entries = new Map<string, Affected>();
  readonly #skipped: Line[] = [];
  #undecided: Line[] = [];
  #unread: PackageList["unread"][number][] = [];
  #header: Header | undefined;
  /** The heading above, if it names an ecosystem. */
  #section: string | undefined;

  constructor(options: ListOptions, usesAt: boolean) {
    this.#options = options;
    this.#usesAt = usesAt;
  }

  get list(): PackageList {
    const skipped = this.#skipped.toSorted((a, b) => a.line - b.line);
    return { affected: [...this.#entries.values()], skipped, unread: this.#unread, undecided: this.#undecided };
  }

  /** How many lines the row at this place has: more than one if a quoted cell holds line breaks. */
  linesInRow(lines: readonly string[], at: number): number {
    const separator = this.#header?.separator;
    if (separator === undefined || !lines[at]?.includes('"')) return 1;
    for (let count = 1; count <= Math.min(MAX_LINES_IN_ROW, lines.length - at); count++) {
      const row = lines.slice(at, at + count).join("\n");
      if ((count === 1 || row.split('"').length % 2 === 1) && quietly(() => cellsOf(row, separator))) return count;
    }
    return 1;
  }

  read(line: Line): void {
    try {
      if (line.text.length > MAX_LINE_LENGTH) throw new FormatError("too long");
      if (!DECORATION.test(line.text) && !this.#readHeader(line) && !this.#readHeading(line)) this.#readPackages(line);
    } catch (error) {
      if (!(error instanceof ExpectedError)) throw error;
      if (this.#isAtTop && isTitle(line.text)) this.#skipped.push(line);
      else this.#unread.push({ ...line, reason: causeOf(error) });
    }
  }

  get #isAtTop(): boolean {
    return !this.#header && this.#entries.size === 0;
  }

  #readHeader({ text }: Line): boolean {
    const header = headerIn(text.replace(/^#\s*(?=\w+[,;\t])/, ""));
    if (!header || /^#+ \w+ /.test(text)) return false;
    // Within a table, a row that lacks its version may resemble a header.
    if (this.#header && !header.roles.includes("version")) return false;
    if (this.#isAtTop) {
      // What made no sense above the first header was its title.
      const isKept = ({ text }: Line): boolean => NAMES_RELEASE.test(text);
      for (const each of [...this.#unread, ...this.#undecided])
        if (!isKept(each)) this.#skipped.push({ line: each.line, text: each.text });
      [this.#unread, this.#undecided] = [this.#unread.filter(isKept), this.#undecided.filter(isKept)];
    }
    this.#header = header;
    return true;
  }

  #readHeading(line: Line): boolean {
    const text = unmarked(line.text);
    if (NAMES_RELEASE.test(text) || /\*$|\b(?:all|any|every) versions?\b/i.test(text)) return false;
    const subject = text.replace(BULLET, "").replace(FILLER, " ").trim();
    const isSection = isEcosystemWord(subject);
    const isRow = this.#header !== undefined && text.includes(this.#header.separator);
    const isHeading = COMMENT.test(text) || (/\s.*:$/.test(text) && !BULLET.test(text));
    if (isRow ? !COMMENT.test(text) : !(isSection || isHeading || subject === "")) return false;
    if (isSection) [this.#section, this.#header] = [subject, undefined];
    // What follows another heading may be of another ecosystem.
    else if (subject !== "") this.#section = undefined;
    this.#skipped.push(line);
    return true;
  }

  #readPackages(line: Line): void {
    const { text } = line;
    if (COMMENT.test(text))
      throw new FormatError("a comment or heading that names a version; take out the mark if it counts");
    const header = this.#header;
    const isRow = header !== undefined && text.includes(header.separator);
    const mentions = isRow ? mentionsInRow(cellsOf(text, header.separator), header) : mentionsIn(text);
    const entries = mentions.map((mention) => this.#entryFor(mention));
    if (entries.includes(undefined)) this.#undecided.push(line);
    for (const [key, entry] of entries.filter((each) => each !== undefined)) {
      const known = this.#entries.get(key);
      const versions = [...new Set([...(known?.versions ?? []), ...entry.versions])];
      const ranges = new Map([...(known?.ranges ?? []), ...entry.ranges].map((each) => [JSON.stringify(each), each]));
      this.#entries.set(key, { ...(known ?? entry), versions, ranges: [...ranges.values()] });
    }
  }

  /** A mention as OSV's entry, under its package's key. Undefined if its ecosystem is not clear. */
  #entryFor(mention: Mention): [string, Affected] | undefined {
    // Taken for a name with every version, "demo-1.0.0.tgz" would match nothing.
    if (mention.versions === "" && /[-./]v?\d+\.\d+\.\d/.test(mention.name))
      throw new FormatError("the version cannot be told from the name; put a space or @ between them");
    const versions = mention.versions || (this.#options.isEveryVersion ? "*" : "");
    if (versions === "") throw new FormatError(NO_VERSION);
    const ecosystem = mention.ecosystem ?? this.#ecosystemOf(mention);
    if (!ecosystem) {
      // What no ecosystem could take is no package, and asking for one would not help.
      versionsIn(versions, "npm");
      return undefined;
    }
    const name = fullName(mention, ecosystem);
    const extent = versionsIn(versions, ecosystem);
    const entry = { package: { ecosystem, name }, ...extent, severity: [] };
    const mistake = mistakeOf(entry);
    if (mistake) throw new FormatError(`for ${ecosystem}, it ${mistake}`);
    return [nameKey({ ecosystem, name }), entry];
  }

  #ecosystemOf({ name, scope, joint }: Mention): Ecosystem | undefined {
    const section = this.#section === undefined ? undefined : ecosystemCalled(this.#section);
    if (this.#section !== undefined && !section) throw new FormatError(`hermes reads no ${this.#section} packages`);
    const stated = section ?? this.#options.ecosystem;
    const isJointTelling = !stated || (!section && this.#usesAt);
    const spelt = scope?.startsWith("@") ? `${scope}/${name}` : name;
    const [only, other] = ecosystemsSpelling(spelt, isJointTelling ? joint : "");
    if (!only) throw new FormatError(`"${name.slice(0, 80)}" is not one package's name`);
    // Only NuGet allows letters beyond ASCII, but they are as likely a slip.
    if (other || /\P{ASCII}/u.test(name)) return stated;
    // A scope, a Go path or Maven's colon holds, whatever was said of the list as a whole.
    return only;
  }
}

function fullName({ name, scope }: Mention, ecosystem: Ecosystem): string {
  if (scope === undefined) return name;
  return DEFINITIONS[ecosystem].purl.nameOf(`${ecosystem === "npm" ? scope.replace(/^@?/, "@") : scope}/${name}`);
}

/** Whether a line reads as a title: a capital, several words, and no release. */
function isTitle(text: string): boolean {
  const plain = unmarked(text);
  return /^[\p{Lu}\p{Lo}\p{So}][^\s,;|]* +\S/u.test(plain) && !NAMES_RELEASE.test(text) && !CAPITALISED.test(plain);
}
