#compdef @NAME@
# Completion for @NAME@ in zsh. Evaluate it, or save it as _@NAME@ in $fpath.

@FUNCTION@() {
  local tool=${(Q)words[1]} current lead entry value ret=1
  local -a lines entries

  # Ask the program that the line names. Nothing typed is evaluated.
  [[ $tool == ('~'|'$HOME')/* ]] && tool=$HOME/${tool#*/}
  whence -p -- "$tool" >/dev/null || tool=@QUOTED@

  current=$compstate[quote]$PREFIX${compstate[quote]#\$}
  lines=("${(@f)$(command "$tool" __complete zsh "${(@Q)words[2,CURRENT-1]}" "${(Q)current}" 2>/dev/null </dev/null)}")
  [[ $lines[1] == (files|values)$'\t'* ]] || return 1

  lead=${lines[1]#*$'\t'}
  if [[ -n $lead ]]; then
    compset -P "${(b)lead}" || compset -P "*${(b)lead[-1]}"
  fi
  for entry in "${(@)lines[2,-1]}"; do
    value=${${${entry%%$'\t'*}//\\/\\\\}//:/\\:}
    [[ $entry == *$'\t'* ]] && value+=:${${entry#*$'\t'}//\\/\\\\}
    entries+=("$value")
  done
  (( $#entries )) && _describe -t values value entries && ret=0
  # _files would run a substitution in the directory's name.
  if [[ $lines[1] == files* && $PREFIX != *('`'|'$('|'$[')*/* ]]; then
    _files && ret=0
  fi
  return ret
}

(( ${+functions[compdef]} )) || { autoload -Uz compinit && compinit -i }
compdef @FUNCTION@ @QUOTED@
# From $fpath, this file is run by the first Tab.
if [[ ${zsh_eval_context[-1]} == loadautofunc ]]; then
  @FUNCTION@ "$@"
fi
