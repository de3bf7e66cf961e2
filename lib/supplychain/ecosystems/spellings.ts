// Guesses at how a record spells a name whose case does not matter.

/** Text with a capital at the start of each word, and no other: `demo.core` is `Demo.Core`. */
export function capitalised(text: string): string {
  return text.toLowerCase().replace(/(?<![a-z\d])[a-z]/g, (letter) => letter.toUpperCase());
}

/**
 * The spellings of a name that starts with its owner: as written, in lower case, and with capitals in the owner alone or in
 * every word. `owners` are those whose capitals no rule gives.
 */
export function ownedSpellings(name: string, owners: readonly string[]): string[] {
  const lower = name.toLowerCase();
  const [owner = ""] = lower.split(/[/.]/);
  const proper = owners.find((each) => each.toLowerCase() === owner) ?? capitalised(owner);
  const rest = name.slice(owner.length);
  return [name, lower, owner + rest, ...[rest, rest.toLowerCase(), capitalised(rest)].map((each) => proper + each)];
}
