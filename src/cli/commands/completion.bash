# shellcheck shell=bash disable=SC2154
# _cudapick_words holds what may follow each `COMMAND:` and each `COMMAND:OPTION`.
_cudapick() {
  local i word command=
  for ((i = 1; i < COMP_CWORD; i++)); do
    word=${COMP_WORDS[i]}
    if [[ $word == -- ]]; then
      ((i + 1 == COMP_CWORD)) && mapfile -t COMPREPLY < <(compgen -c -- "$2")
      return
    fi
    [[ -z $command && -n ${_cudapick_words[$word:]+known} ]] && command=$word
  done
  mapfile -t COMPREPLY < <(compgen -W "${_cudapick_words[$command:$3]-${_cudapick_words[$command:]}}" -- "$2")
}
complete -o default -F _cudapick cudapick
