// The shell code that hermes writes: the shim, and what keeps the shims first on PATH.
import { existsSync } from "node:fs";
import { SHIM_SCRIPT } from "../../platform/programs.ts";
import { quoted } from "../../shell/words.ts";

/** The programs that get a shim, once they are installed. A shim for a missing one would fool `command -v`. */
export const SHIMMED: readonly string[] =
  "npm npx pnpm pn pnpx pnx yarn yarnpkg bun bunx pip pip3 uv uvx pipx poetry cargo".split(" ");

const PNPM_STATE = "node_modules/.pnpm-workspace-state-v1.json";

/**
 * Commands that are typed all day and fetch nothing, some only under a test. The shim starts these without hermes.
 * Each must be one that hermes would hand on too.
 */
export const DIRECT_COMMANDS: readonly (readonly [program: string, verbs: string, test?: string])[] = [
  ["npm", "run run-script test t start ls config view"],
  ["yarn", "run test build dev start lint"],
  ["bun", "run test", "-d node_modules"],
  [
    "pnpm",
    "run test build dev start lint",
    `${PNPM_STATE} -nt package.json && ! pnpm-lock.yaml -nt ${PNPM_STATE} && ! -e pnpm-workspace.yaml`,
  ],
];

/** The part of the shim that starts those. A next program that may hand the call back is left to `realProgram`. */
function directStart(): string {
  const cases = DIRECT_COMMANDS.map(
    ([program, verbs, test]) =>
      `  ${verbs
        .split(" ")
        .map((verb) => `"${program} ${verb}"`)
        .join(" | ")}) ${test ? `[[ ${test} ]] && ` : ""}direct "$@" ;;`,
  );
  return `direct() {
  local _rest=$PATH: _folder _text
  while _folder=\${_rest%%:*}; [[ $_folder == /* ]]; do
    _rest=\${_rest#*:}
    [[ -f $_folder/\${0##*/} && -x $_folder/\${0##*/} && ! $_folder/\${0##*/} -ef $0 ]] || continue
    [[ $_folder == */shims || $_folder == */.volta/bin || -e $_folder/volta ]] && return
    IFS= read -r -d "" -n 4096 _text 2>/dev/null <"$_folder/\${0##*/}"
    case $_text in *PATH* | *"which "* | *"command -v"* | *"type -"*) return ;; esac
    [[ \${#_text} -lt 4096 ]] || return
    exec "$_folder/\${0##*/}" "$@"
  done
}
case "\${0##*/} $1" in
${cases.join("\n")}
esac
`;
}

/** The script behind every shim. It exports no variable, since the program must get its environment as it was. */
export function shimScript(executable: string, folder: string): string {
  // dash would drop variables with names such as npm's `npm_config_@scope:registry`. With -p, bash reads no BASH_ENV.
  const hasBash = existsSync("/bin/bash");
  return `#!${hasBash ? "/bin/bash -p" : "/bin/sh"}
# Written by hermes, to put its install firewall in front of a package manager.
[ -x ${quoted(executable)} ] || {
  printf '%s\\n' >&2 "\${0##*/} was not run: this is a shim of hermes', and hermes is no longer at "${quoted(executable)}. \\
    "If it has moved, run: hermes setup" "If you have deleted it, remove its shims: rm -r "${quoted(quoted(folder))}
  exit 127
}
${hasBash ? directStart() : ""}# These two could divert a Bun-compiled program, so hermes gets them as arguments, and gives them back.
set -- "\${BUN_BE_BUN+BUN_BE_BUN=$BUN_BE_BUN}" "\${BUN_OPTIONS+BUN_OPTIONS=$BUN_OPTIONS}" "$0" "$@"
unset BUN_BE_BUN BUN_OPTIONS
exec ${quoted(executable)} _shim "$@"
`;
}

/**
 * For bash and zsh, and for the sh that may read a login file. In an interactive shell it acts between commands,
 * and not only at the prompt, because of `source .venv/bin/activate && pip install`.
 */
export function posixInit(folder: string): string {
  return `# Written by hermes. Keeps its shims first on PATH.
_hermes_shims=${quoted(folder)}
_hermes_front() {
  case $PATH in "$_hermes_shims":*) return 0 ;; esac
  [ -f "$_hermes_shims/${SHIM_SCRIPT}" ] || return 0
  _hermes_rest=:$PATH:
  while case $_hermes_rest in *:"$_hermes_shims":*) ;; *) false ;; esac; do
    _hermes_rest=\${_hermes_rest%%:"$_hermes_shims":*}:\${_hermes_rest#*:"$_hermes_shims":}
  done
  export PATH="$_hermes_shims\${_hermes_rest%:}"
  # PATH has changed, and may have brought a manager that has no shim yet.
  for _hermes_rest in ${SHIMMED.join(" ")}; do
    [ -e "$_hermes_shims/$_hermes_rest" ] || ! command -v "$_hermes_rest" >/dev/null ||
      command ln -s ${SHIM_SCRIPT} "$_hermes_shims/$_hermes_rest" 2>/dev/null || :
  done
  unset _hermes_rest
}
_hermes_front

case $- in *i*)
  if [ -n "\${BASH_VERSION-}" ]; then
    _hermes_prompt() { set -- $?; _hermes_front; return "$1"; }
    case \${PROMPT_COMMAND-} in *_hermes_prompt*) ;; *) PROMPT_COMMAND="\${PROMPT_COMMAND:+$PROMPT_COMMAND
}_hermes_prompt" ;; esac
    # Another program's trap is left alone. Passing $_ on keeps it as it was.
    [ -n "$(trap -p DEBUG)" ] || trap '_hermes_front "$_"' DEBUG
  elif [ -n "\${ZSH_VERSION-}" ]; then
    # zsh takes \`a && b\` as one command, so the trap runs after each, inside functions too. It is off at the prompt,
    # where it would slow completion down.
    _hermes_watch() { setopt local_options no_local_traps; trap '_hermes_front "$_"' DEBUG; }
    _hermes_prompt() { setopt local_options no_local_traps; trap - DEBUG; _hermes_front; }
    autoload -Uz add-zsh-hook
    if typeset -f TRAPDEBUG >/dev/null; then add-zsh-hook preexec _hermes_front
    else unsetopt debug_before_cmd; add-zsh-hook preexec _hermes_watch; add-zsh-hook precmd _hermes_prompt; _hermes_watch; fi
  fi ;;
esac
`;
}

export function fishInit(folder: string): string {
  const shims = fishQuoted(folder);
  return `# Written by hermes. Keeps its shims first on PATH.
function _hermes_front --on-variable PATH
    test "$PATH[1]" != ${shims}; and test -f ${shims}/${SHIM_SCRIPT}; or return 0
    set -l rest
    for folder in $PATH
        test "$folder" = ${shims}; or set -a rest $folder
    end
    set -gx PATH ${shims} $rest
    # PATH has changed, and may have brought a manager that has no shim yet.
    for name in ${SHIMMED.join(" ")}
        not test -e ${shims}/$name; and command -q $name; and command ln -s ${SHIM_SCRIPT} ${shims}/$name 2>/dev/null
    end
    return 0
end
_hermes_front
`;
}

export function fishQuoted(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&")}'`;
}
