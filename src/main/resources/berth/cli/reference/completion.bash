# shellcheck shell=bash
# berth's completion for bash. The build adds the tables: __berth_command PATH describes a command, and
# __berth_option PATH OPTION an option that takes a value. Both answer in _berth's variables.

# Sets $words to those up to the cursor. bash splits "--on=ssh://host" into five, which are joined again.
__berth_words() {
  local line=${COMP_LINE:0:COMP_POINT} piece gap
  for piece in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
    gap=${line%%[![:space:]]*}
    line=${line:${#gap}}
    piece=${line:0:${#piece}}
    line=${line:${#piece}}
    if [[ -n $gap || ${#words[@]} -eq 0 ]]; then words+=("$piece"); else words[${#words[@]} - 1]+=$piece; fi
  done
}

# __berth_offer START: the $values, or else what $source names.
__berth_offer() {
  mapfile -t COMPREPLY < <(compgen -W "$values" -- "$1")
  case $source in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    users) mapfile -t COMPREPLY < <(compgen -u -- "$1") ;;
  esac
}

_berth() {
  local words=() word path=berth subcommands options runs source values takes_next=false IFS=$' \t\n'
  __berth_words
  for word in "${words[@]:1:${#words[@]}-2}"; do
    if $takes_next; then
      takes_next=false
      continue
    fi
    __berth_command "$path"
    if [[ " $subcommands " == *" $word "* ]]; then
      path+=" $word"
    elif [[ $word == -?* && $word != -- ]]; then
      __berth_option "$path" "$word"
    elif $runs; then
      compopt -o default
      return
    fi
  done

  word=${words[${#words[@]} - 1]}
  if [[ $word == --*=* ]] && ! $takes_next; then
    __berth_option "$path" "${word%%=*}" || return
  elif ! $takes_next; then
    __berth_command "$path"
    if [[ $word == -* ]]; then source=none values=$options; else values+=" $subcommands"; fi
  fi
  __berth_offer "$2"
}

complete -F _berth berth
