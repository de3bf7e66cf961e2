// Scripts in front of git and tar, for the two jobs that no file of git's and no kind of mask can steer.

import { delimiter, join } from "node:path";
import { findProgram } from "../platform/programs.ts";
import { quoted } from "../shell/words.ts";
import type { Overlay } from "./git-overlay.ts";
import { GIT_FILES } from "./git-settings.ts";
import { trace } from "./layout.ts";
import type { LayoutBuilder } from "./layout-builder.ts";

const FOLDER = join(GIT_FILES, "bin");

export function addWrappers({ request, layout, variables }: LayoutBuilder, overlay: Overlay): void {
  for (const [name, script] of Object.entries({ git: gitScript, tar: tarScript })) {
    const program = findProgram(name, request.env);
    if (!program || !layout.shows(trace(program).landing)) continue;
    layout.add({ kind: "text", path: join(FOLDER, name), text: script(quoted(program), overlay), isExecutable: true });
    variables.PATH = [FOLDER, request.env.PATH].join(delimiter);
  }
}

/** Has `git clean` pass over what cannot be removed. With -x it heeds only the patterns among its arguments. */
function gitScript(git: string, { ignored }: Overlay): string {
  const cases = [...ignored].map(([root, patterns]) => {
    const options = patterns.map((pattern) => `-e "$not"${quoted(pattern)}`);
    return `    ${quoted(root)}) set -- "$@" ${options.join(" ")} ;;`;
  });
  return `#!/bin/sh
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
  case $(${git} -C "$folder" rev-parse --show-toplevel 2>/dev/null) in
${cases.join("\n")}
  esac
done
exec ${git} "$@"
`;
}

/** Has GNU tar leave masks and placeholders out of an archive, under each name that its operands give them. */
function tarScript(tar: string, { paths }: Overlay): string {
  return `#!/bin/sh
packs=
for word in "-\${1#-}" "$@"; do
  case $word in --create | --append | --update) packs=1 ;; -*[!A-Za-z]*) ;; -*[cru]*) packs=1 ;; esac
done
[ "$packs" ] && ${tar} --version 2>/dev/null | grep -q GNU && list=$(mktemp) || exec ${tar} "$@"
(
  option=
  for word; do
    case $option:$word in
      -C:*) option=; cd "$word"; continue ;;
      :-C | :--directory) option=-C; continue ;;
      :--directory=*) cd "\${word#*=}"; continue ;;
    esac
    [ -e "$word" ] && real=$(realpath -- "$word") || continue
    for path in ${paths.map(quoted).join(" ")}; do
      case $path in "$real" | "$real"/*)
        printf '%s\\n' "\${word%/}\${path#"$real"}"
        [ -d "$path" ] || printf 'tar: %s is masked in the sandbox and left out; --allow-read shows it\\n' "$path" >&2
      esac
    done
  done
) >"$list"
export TAR_OPTIONS="--anchored --no-wildcards -X $list --no-anchored --wildcards $TAR_OPTIONS"
exec ${tar} "$@"
`;
}
