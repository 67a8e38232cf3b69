// The help, printed from the tables of commands and options.

#pragma once

#include "cli/command.h"

#include <stdio.h>

#define HELP_INTRODUCTION                                                                                    \
    "Draws and evaluates distance functions written in GLSL. This is a whole scene:\n\n"                     \
    "  float sdf(vec3 p) { return length(p) - 1.0; }"
#define HELP_EXIT_STATUS "0 done, 1 a bad scene or a failed job, 2 bad usage."

// One line.
void help_print_usage(FILE *stream, const Command *command);
void help_print_overview(FILE *stream);
void help_print_command(FILE *stream, const Command *command);
