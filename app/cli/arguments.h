// Turns a command's words into Arguments.

#pragma once

#include "cli/command.h"

// `words` ends with null, and outlives the arguments. Free them whatever the status.
Status arguments_parse(Arguments *arguments, const Command *command, char *const *words);
void arguments_free(Arguments *arguments);
