import { quoted } from "../../shell/words.ts";

/** The hooks that scan. git runs the second, and not the first, for a merge that has no conflicts. */
export const CHECKED_HOOKS = ["pre-commit", "pre-merge-commit"] as const;
export type CheckedHook = (typeof CHECKED_HOOKS)[number];

export const BEGIN = "# hermes: begin. `hermes hook uninstall git` removes these lines.";
const END = "# hermes: end";

/** The shell lines that stop a commit. In a file that a team shares, the others' copies are found as hermes-guard. */
export function snippetFor(executable: string, baseline?: string): string {
  const flags = baseline === undefined ? "" : ` --baseline=${quoted(baseline)}`;
  return [
    BEGIN,
    `hermes_path=${quoted(executable)}`,
    '[ -x "$hermes_path" ] || hermes_path=$(command -v hermes-guard) || {',
    '  echo "This hook cannot find hermes. Put it on PATH as hermes-guard, or install the hook again." >&2; exit 1',
    "}",
    // Either variable could make a Bun-compiled program do something else.
    `(unset BUN_BE_BUN BUN_OPTIONS; exec "$hermes_path" doctor --staged${flags} </dev/null) || exit $?`,
    END,
  ].join("\n");
}

/** The snippet in a text, whichever binary it names. */
export function snippetIn(text: string): string | undefined {
  const start = text.indexOf(BEGIN);
  const end = text.indexOf(END, start);
  return start < 0 || end < 0 ? undefined : text.slice(start, end + END.length);
}

/** The revision that a snippet compares with. */
export function baselineIn(snippet: string): string | undefined {
  return / --baseline='?([^\s']+)/.exec(snippet)?.[1];
}

/** The binary that a snippet names. Undefined if someone has changed its other lines. */
export function executableIn(snippet: string): string | undefined {
  const word = /^hermes_path=(.*)$/m.exec(snippet)?.[1] ?? "";
  const executable = word.replace(/^'(.*)'$/, "$1").replaceAll("'\\''", "'");
  return snippetFor(executable, baselineIn(snippet)) === snippet ? executable : undefined;
}
