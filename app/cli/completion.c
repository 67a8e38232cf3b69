// Finds candidates in the tables of commands and options.

#include "cli/completion.h"

#include "cli/command.h"

#include <string.h>

static void offer(FILE *stream, const char *typed, const char *candidate) {
    if (strncmp(candidate, typed, strlen(typed)) == 0) fprintf(stream, "%s\n", candidate);
}

static void complete_option(FILE *stream, const Command *command, const char *previous, const char *typed) {
    for (const Option *option = options; option->name; option++) {
        if (!(option->group & (command->groups | OPTIONS_GENERAL))) continue;
        if (*typed == '-') offer(stream, typed, option->name);
        if (!option->type || strcmp(option->name, previous) != 0) continue;
        for (const char *const *choice = option->type->choices; choice && *choice; choice++)
            offer(stream, typed, *choice);
    }
}

void completion_print(FILE *stream, char *const *words) {
    size_t count = 0;
    while (words[count]) count++;
    for (const Command *const *command = commands; *command; command++) {
        if (count == 1) offer(stream, words[0], (*command)->name);
        if (count > 1 && strcmp(words[0], (*command)->name) == 0)
            complete_option(stream, *command, words[count - 2], words[count - 1]);
    }
}
