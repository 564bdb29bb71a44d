# Completion of the steelyard command in zsh: source this file from ~/.zshrc.
# Commands, flags and their values come from the bash script beside it. Files are left to zsh, because its
# emulation of bash does not go into folders.

(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
typeset -g _steelyard_script=${${(%):-%x}:A:h}/completion.bash

_steelyard() {
  local ask='
    . "$0"
    compgen() { [ "$1" = -f ] || builtin compgen "$@"; }
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"
    _complete_steelyard
    printf "%s\n" "${COMPREPLY[@]}"'
  compadd -- ${(f)"$(bash -c "$ask" "$_steelyard_script" "${(@)words[1,CURRENT]}" 2>/dev/null)"} || _files
}

compdef _steelyard steelyard
