// What a shell may offer for the next word. The scripts in packaging/ ask, so every shell shares one answer.

#pragma once

#include <stdio.h>

// `words` follow the program's name, and end with the word being typed and then null. Prints a candidate a
// line, or nothing where the shell should offer files.
void completion_print(FILE *stream, char *const *words);
