// The shell code that hermes writes: the shim, and what keeps the shims first on PATH.
import { existsSync } from "node:fs";
import { SHIM_SCRIPT } from "../../platform/programs.ts";
import { quoted } from "../../shell/words.ts";

/** The programs that get a shim, once they are installed. A shim for a missing one would fool `command -v`. */
export const SHIMMED: readonly string[] =
  "npm npx pnpm pn pnpx pnx yarn yarnpkg bun bunx pip pip3 uv uvx pipx poetry cargo".split(" ");

/** These get a shim whose name starts with a dot, which an interactive shell uses for `-m pip` alone. */
export const PYTHONS: readonly string[] = ["python", "python3"];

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
# Gives each manager on PATH a shim. command -v would count an alias, and make zsh remember the real program.
_hermes_link() {
  _hermes_rest=$PATH:
  while [ -n "$_hermes_rest" ]; do
    _hermes_folder=\${_hermes_rest%%:*} _hermes_rest=\${_hermes_rest#*:}
    case $_hermes_folder in /*) ;; *) continue ;; esac
    for _hermes_name in ${SHIMMED.join(" ")}; do
      [ -e "$_hermes_shims/$_hermes_name" ] || [ ! -x "$_hermes_folder/$_hermes_name" ] || [ -d "$_hermes_folder/$_hermes_name" ] ||
        command ln -s ${SHIM_SCRIPT} "$_hermes_shims/$_hermes_name" 2>/dev/null || :
    done
  done
  unset _hermes_rest _hermes_folder _hermes_name
}
_hermes_lead() {
  [ -f "$_hermes_shims/${SHIM_SCRIPT}" ] || return 0
  _hermes_link
  _hermes_rest=:$PATH:
  while case $_hermes_rest in *:"$_hermes_shims":*) ;; *) false ;; esac; do
    _hermes_rest=\${_hermes_rest%%:"$_hermes_shims":*}:\${_hermes_rest#*:"$_hermes_shims":}
  done
  export PATH="$_hermes_shims\${_hermes_rest%:}"
  unset _hermes_rest
}
_hermes_front() { case \${PATH-} in "$_hermes_shims":* | "") ;; *) _hermes_lead ;; esac; }
_hermes_lead

case $- in *i*)
  # Python has no shim on PATH. Only while a command has -m pip in it, a function of Python's name leads to a hidden one.
  _hermes_pip() {
    [ -z "\${_hermes_lent-}" ] || { eval "unset -f $_hermes_lent"; _hermes_lent=; }
    case $1 in *python*" -m pip "*) ;; *) return 0 ;; esac
    for _hermes_name in ${PYTHONS.join(" ")}; do
      [ -x "$_hermes_shims/.$_hermes_name" ] && ! typeset -f $_hermes_name >/dev/null || continue
      eval "function $_hermes_name { _hermes_python $_hermes_name \\"\\$@\\"; }"
      _hermes_lent="\${_hermes_lent-} $_hermes_name"
    done
    unset _hermes_name
  }
  _hermes_python() {
    if [ "\${2-} \${3-}" = "-m pip" ]; then "$_hermes_shims/.$1" "\${@:2}"; else command "$@"; fi
  }
  if [ -n "\${BASH_VERSION-}" ]; then
    _hermes_prompt() { set -- $?; _hermes_front; return "$1"; }
    # A shell that inherits PROMPT_COMMAND without the function expands this to nothing.
    case \${PROMPT_COMMAND-} in *_hermes_prompt*) ;; *) PROMPT_COMMAND="\${PROMPT_COMMAND:+$PROMPT_COMMAND
}"'\${_hermes_shims:+_hermes_prompt}' ;; esac
    # Inside a function, as under set -T, the one that is running must stay.
    _hermes_before() { _hermes_front; [ -n "\${FUNCNAME[1]-}" ] || _hermes_pip "$BASH_COMMAND"; }
    # Another program's trap is left alone. Passing $_ on keeps it as it was.
    [ -n "$(trap -p DEBUG)" ] || trap '_hermes_before "$_"' DEBUG
  elif [ -n "\${ZSH_VERSION-}" ]; then
    # zsh takes \`a && b\` as one command, so the trap runs after each, inside functions too. It is off at the prompt,
    # where it would slow completion down.
    _hermes_watch() { setopt local_options no_local_traps; trap '_hermes_front "$_"' DEBUG; }
    _hermes_prompt() { setopt local_options no_local_traps; trap - DEBUG; _hermes_front; }
    _hermes_line() { _hermes_pip "\${3-}"; }
    autoload -Uz add-zsh-hook
    add-zsh-hook preexec _hermes_line; add-zsh-hook precmd _hermes_line
    if typeset -f TRAPDEBUG >/dev/null; then add-zsh-hook preexec _hermes_front
    else unsetopt debug_before_cmd; add-zsh-hook preexec _hermes_watch; add-zsh-hook precmd _hermes_prompt; _hermes_watch; fi
  fi ;;
esac
`;
}

export function fishInit(folder: string): string {
  const shims = fishQuoted(folder);
  return `# Written by hermes. Keeps its shims first on PATH.
function _hermes_lead
    test -f ${shims}/${SHIM_SCRIPT}; or return 0
    set -l rest
    for folder in $PATH
        test "$folder" = ${shims}; or set -a rest $folder
    end
    set -gx PATH ${shims} $rest
    for name in ${SHIMMED.join(" ")}
        not test -e ${shims}/$name; and command -q $name; and command ln -s ${SHIM_SCRIPT} ${shims}/$name 2>/dev/null
    end
    return 0
end
function _hermes_front --on-variable PATH
    test "$PATH[1]" = ${shims}; or _hermes_lead
end
_hermes_lead

# Python has no shim on PATH. Only while a command has -m pip in it, a function of Python's name leads to a hidden one.
function _hermes_pip --on-event fish_preexec
    string match -q -- '*python* -m pip *' $argv; or return 0
    for name in ${PYTHONS.join(" ")}
        test -x ${shims}/.$name; and not functions -q $name; or continue
        function $name --inherit-variable name
            if test "$argv[1] $argv[2]" = "-m pip"
                ${shims}/.$name $argv
            else
                command $name $argv
            end
        end
        set -ga _hermes_lent $name
    end
end
function _hermes_return --on-event fish_postexec
    set -q _hermes_lent; or return 0
    functions -e $_hermes_lent
    set -e _hermes_lent
end
`;
}

export function fishQuoted(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&")}'`;
}
