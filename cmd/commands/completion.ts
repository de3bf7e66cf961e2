import { type Command, defineCommand, EXIT, notOneOf } from "../cli/command.ts";
import { print } from "../cli/output.ts";

/** Each shell's script. It asks `hermes _complete` at every Tab, so stays current. `id` is `name` as an identifier. */
const SCRIPTS: Readonly<Record<string, (name: string, id: string) => string>> = {
  bash: (name, id) => `_${id}() {
  local words=() kind line current=$2 rest=\${COMP_LINE:0:COMP_POINT}
  COMPREPLY=()
  case $3 in *[\\<\\>]) compopt -o default 2>/dev/null; return 0 ;; esac
  # COMP_WORDS would split --flag=value in three, and read would split "a b" in two.
  local word=$'^ *(([^ "\\'\\\\]|\\\\\\\\.|"[^"]*"?|\\'[^\\']*\\'?)+)(.*)'
  while [[ $rest =~ $word ]]; do rest=\${BASH_REMATCH[3]}; words+=("\${BASH_REMATCH[1]//[\\"\\']}"); done
  [[ $rest ]] && words+=("")
  {
    read -r kind
    case $kind in
      files) compopt -o default 2>/dev/null ;;
      programs) while IFS= read -r line; do COMPREPLY+=("$line"); done < <(compgen -c -- "$current") ;;
      words) while IFS=$'\\t' read -r line _; do COMPREPLY+=("\${line#--*=}"); done ;;
    esac
  } < <("\${1/#\\~/$HOME}" _complete -- "\${words[@]:1}" 2>/dev/null)
  return 0
}
# Before bash 4 there is no compopt, so files are always the fallback.
if type compopt &>/dev/null; then complete -F _${id} ${name}; else complete -o default -F _${id} ${name}; fi`,

  zsh: (name, id) => `#compdef ${name}
_${id}() {
  local -a reply candidates
  reply=("\${(@f)$("\${words[1]/#\\~/$HOME}" _complete -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)}")
  case $reply[1] in
    files) compset -P '*='; _files ;;
    programs) _command_names -e ;;
    words) candidates=("\${(@)reply[2,-1]/$'\\t'/:}"); _describe ${name} candidates ;;
  esac
}
# From a folder of fpath, this file is itself the first call.
if [[ $funcstack[1] == _${name} ]]; then _${id} "$@"; fi
compdef _${id} ${name}`,

  fish: (name, id) => `function __${id}
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l reply (${name} _complete -- $words[2..-1] "$current" 2>/dev/null)
    switch "$reply[1]"
        case files
            complete -C "__${id}_has_no_completions $current"
        case programs
            complete -C "$current"
        case words
            string join \\n -- $reply[2..-1]
    end
end
complete -c ${name} -f -a '(__${id})'`,
};

const SHELLS = Object.keys(SCRIPTS);

export const completion: Command = defineCommand({
  description: "Print the script that makes Tab complete hermes' commands and flags",
  operands: { SHELL: SHELLS.join(", ") },
  choices: () => SHELLS,
  flags: {},
  examples: [
    "completion bash >> ~/.bashrc",
    "completion zsh >> ~/.zshrc",
    "completion fish >> ~/.config/fish/config.fish",
  ],
  run({ operands: [shell = ""] }, { program }) {
    const script = Object.hasOwn(SCRIPTS, shell) ? SCRIPTS[shell] : undefined;
    if (!script) throw notOneOf("SHELL", shell, SHELLS);
    print(script(program, `${program.replace(/\W/g, "_")}_complete`));
    return EXIT.ok;
  },
});
