# Completes isomarch's commands, options and choices in fish, beside file names.

complete -c isomarch -a '(set -l typed (commandline -ct); isomarch --complete (commandline -opc)[2..] "$typed")'
