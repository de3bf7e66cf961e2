// zsh's glob qualifiers, such as the `(.om[1])` of `*.log(.om[1])`.

const DELIMITED = String.raw`\{([^}]*)\}|\[([^\]]*)\]|\((.*?)\)|<([^>]*)>|([^\w\s])(.*?)\6`;
const QUOTED = /\$?'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs;
const QUALIFIER = new RegExp(
  [
    String.raw`[ugf][=+-]?[\d?]+|([oO]?e|[ugfP])(?:${DELIMITED})|[oO]?\+(\w+)`,
    String.raw`[oO][nLlamcdN]|(?:[dlY]|L[kmgtpKMGTP]?|[amc][Mwhmsd]?)[+-]?\d+|\[[^\]]*\]|%[bc]?`,
    "[/F.@=p*rwxAIERWXsStUGMTNDn^,-]|:[aAcehlpPqQrstugx&].*",
  ].join("|"),
  "gys",
);

interface Qualifiers {
  /** The shell text that they run for each file. */
  readonly code: readonly string[];
  /** Whether they may turn a match into another word, as `:h` does. */
  readonly rewrites: boolean;
}

/** Reads what stands between the brackets. Undefined if that is not a list of qualifiers. */
export function qualifiersIn(written: string): Qualifiers | undefined {
  if (written.length > 4096) return undefined;
  const unquoted = (_: string, single?: string, double?: string, escaped?: string): string =>
    single ?? double ?? escaped ?? "";
  // Quoted text is first set aside, since it may hold the delimiter. But the delimiters may be quoted too.
  const strings: string[] = [];
  const masked = written.replace(QUOTED, (whole) => `_${strings.push(whole.replace(QUOTED, unquoted)) - 1}\0`);
  return listIn(masked, strings, written) ?? listIn(written.replace(QUOTED, unquoted), [], written);
}

function listIn(list: string, strings: readonly string[], written: string): Qualifiers | undefined {
  const text = list.replace(/^#q/, "");
  const matches = [...text.matchAll(QUALIFIER)];
  if (text === "" || matches.map(([whole]) => whole).join("") !== text) return undefined;
  const code = matches.flatMap(([, letter, curly, square, round, angled, , plain, command]) =>
    letter?.endsWith("e") ? (curly ?? square ?? round ?? angled ?? plain ?? "") : (command ?? []),
  );
  return {
    code: code.map((each) => each.replace(/_(\d+)\0/g, (_, index: string) => strings[Number(index)] ?? "")),
    rewrites: matches.some(([whole]) => /^[:P]/.test(whole)) || /\breply\+?=/i.test(written),
  };
}
