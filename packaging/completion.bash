# Completes isomarch's commands, options and choices in bash, and otherwise file names.

_isomarch() {
    mapfile -t COMPREPLY < <(isomarch --complete "${COMP_WORDS[@]:1:COMP_CWORD}")
}
complete -o default -F _isomarch isomarch
