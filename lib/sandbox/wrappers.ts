// Scripts in front of git, tar and cp, for the jobs that no file of git's and no kind of mask can steer.

import { delimiter, join } from "node:path";
import { findProgram } from "../platform/programs.ts";
import { quoted } from "../shell/words.ts";
import type { Overlay } from "./git-overlay.ts";
import { GIT_FILES } from "./git-settings.ts";
import { trace } from "./layout.ts";
import type { LayoutBuilder } from "./layout-builder.ts";

const SCRIPTS = { git: gitScript, tar: tarScript, cp: cpScript };

export function addWrappers({ request, layout, made, variables }: LayoutBuilder, overlay: Overlay): void {
  for (const [name, script] of Object.entries(SCRIPTS)) {
    const program = findProgram(name, request.env);
    if (!program || !layout.shows(trace(program).landing)) continue;
    const text = script(quoted(program), overlay);
    if (!text) continue;
    made.set(`bin/${name}`, text);
    variables.PATH = [join(GIT_FILES, "bin"), request.env.PATH].join(delimiter);
  }
}

/** Has `git clean -x` and `git stash -a` pass over what cannot be removed. They heed only their own arguments. */
function gitScript(git: string, { ignored }: Overlay): string {
  const cases = [...ignored].map(([root, patterns]) => {
    const options = patterns.map((pattern) => `-e "$not"${quoted(pattern)}`);
    return `    ${quoted(root)}) set -- "$@" ${options.join(" ")} ;;`;
  });
  const stashCases = [...ignored].map(([root, patterns]) => {
    const excluded = patterns.map((pattern) => quoted(`:(top,exclude)${pattern.slice(1)}`));
    return `  ${quoted(root)}) set -- "$@" $paths ${excluded.join(" ")} ;;`;
  });
  return `#!/bin/sh
command= option= folder=. not= all= paths='-- :/'
for word; do
  case $command:$option:$word in
    clean::-X* | clean::-[!-]*X*) not=! ;;
    stash::save | stash::list | stash::show) command=/ ;;
    stash::-m | stash::--message) option=-m ;;
    stash::-am) option=-m all=1 ;;
    stash:-m:*) option= ;;
    stash::--) paths= option=-- ;;
    stash::--all | stash::-a* | stash::-[kqu]*a*) all=1 ;;
    stash::push | stash::-*) ;;
    stash::*) paths= ;;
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
[ "$command$all" = stash1 ] && case $(${git} -C "$folder" rev-parse --show-toplevel 2>/dev/null) in
${stashCases.join("\n")}
esac
exec ${git} "$@"
`;
}

/** Has GNU cp copy a hidden file as an empty one, and not as a device. The option would stall on a FIFO elsewhere. */
function cpScript(cp: string, { devices }: Overlay): string | undefined {
  if (devices.length === 0) return undefined;
  return `#!/bin/sh
reaches_mask() {
  realpath -- "$@" 2>/dev/null | {
    while IFS= read -r real; do
      for path in ${devices.map(quoted).join(" ")}; do case $path in "$real" | "$real"/*) exit 0 ;; esac; done
    done
    exit 1
  }
}
for word; do
  case $word in --recursive | --archive | -[aRr]* | -[!-]*[aRr]*)
    reaches_mask "$@" && ${cp} --copy-contents --version >/dev/null 2>&1 && exec ${cp} --copy-contents "$@"
    break
  esac
done
exec ${cp} "$@"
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
