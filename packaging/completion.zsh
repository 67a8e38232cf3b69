#compdef isomarch
# Completes isomarch's commands, options and choices in zsh, and otherwise file names.

compadd -- ${(f)"$(isomarch --complete "${(@)words[2,CURRENT]}")"} || _files
