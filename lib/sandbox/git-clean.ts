import { delimiter, join } from "node:path";
import { findProgram } from "../platform/programs.ts";
import { quoted } from "../shell/words.ts";
import type { Overlay } from "./git-overlay.ts";
import { GIT_FILES } from "./git-settings.ts";
import type { LayoutBuilder } from "./layout-builder.ts";

/**
 * Puts a `git` first on PATH that has `git clean` pass over masks and placeholders. They cannot be removed, and
 * `clean -x` heeds no pattern but those among its arguments. Nothing's safety rests on this.
 */
export function spareFromClean({ request, layout, variables }: LayoutBuilder, ignored: Overlay["ignored"]): void {
  const git = findProgram("git", request.env);
  if (!git || ignored.size === 0) return;
  const cases = [...ignored].map(([root, patterns]) => {
    const options = patterns.map((pattern) => `-e "$not"${quoted(pattern)}`);
    return `    ${quoted(root)}) set -- "$@" ${options.join(" ")} ;;`;
  });
  const text = `#!/bin/sh
command= option= folder=. not=
for word; do
  case $command:$option:$word in
    clean::-X* | clean::-[!-]*X*) not=! ;;
    ?*:*:*) ;;
    :-C:/*) option= folder=$word ;;
    :-C:*) option= folder=$folder/$word ;;
    :-c:*) option= ;;
    ::-[Cc]) option=$word ;;
    ::-*) ;;
    *) command=$word ;;
  esac
done
[ "$command" = clean ] && for word; do
  shift
  set -- "$@" "$word"
  [ "$word" = "$command" ] || continue
  command=/
  case $(${quoted(git)} -C "$folder" rev-parse --show-toplevel 2>/dev/null) in
${cases.join("\n")}
  esac
done
exec ${quoted(git)} "$@"
`;
  layout.add({ kind: "text", path: join(GIT_FILES, "bin/git"), text, isExecutable: true });
  variables.PATH = [join(GIT_FILES, "bin"), request.env.PATH].join(delimiter);
}
