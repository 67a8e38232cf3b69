// Lays out the help.

#include "cli/help.h"

#include <string.h>

enum { HELP_COLUMN = 27 };

static void print_option(FILE *stream, const Option *option) {
    int width = fprintf(stream, "  ");
    if (option->letter) width += fprintf(stream, "%s, ", option->letter);
    width += fprintf(stream, "%s", option->name);
    if (option->placeholder) width += fprintf(stream, " %s", option->placeholder);
    if (width + 2 > HELP_COLUMN) {
        fputc('\n', stream);
        width = 0;
    }
    fprintf(stream, "%*s%s\n", HELP_COLUMN - width, "", option->help);
}

static void print_options(FILE *stream, unsigned groups) {
    const char *last_title = "";
    for (const Option *option = options; option->name; option++) {
        if (!(option->group & groups)) continue;
        const char *title = option_group_title(option->group);
        if (strcmp(title, last_title) != 0) fprintf(stream, "\n%s:\n", title);
        last_title = title;
        print_option(stream, option);
    }
}

// Prints the first line, and returns the rest.
static const char *print_example(FILE *stream, const char *examples) {
    size_t length = strcspn(examples, "\n");
    fprintf(stream, "  %.*s\n", (int)length, examples);
    return examples + length + (examples[length] == '\n');
}

void help_print_overview(FILE *stream) {
    fputs("Usage: isomarch COMMAND [ARGUMENTS] [OPTIONS]\n"
          "       isomarch COMMAND --help\n"
          "       isomarch --version\n\n" HELP_INTRODUCTION "\n\n"
          "Commands:\n",
          stream);
    for (const Command *const *command = commands; *command; command++)
        fprintf(stream, "  %-9s%s\n", (*command)->name, (*command)->summary);
    print_options(stream, OPTIONS_SHARED);
    fputs("\nExamples:\n", stream);
    for (const Command *const *command = commands; *command; command++)
        print_example(stream, (*command)->examples);
    fputs("\nExit status: " HELP_EXIT_STATUS "\n", stream);
}

void help_print_usage(FILE *stream, const Command *command) {
    fprintf(stream, "isomarch %s", command->name);
    for (const char *const *operand = command->operands; *operand; operand++)
        fprintf(stream, " %s", *operand);
    if (command->output) fprintf(stream, " -o %s", command->output);
    fputs(" [OPTIONS]\n", stream);
}

void help_print_command(FILE *stream, const Command *command) {
    fputs("Usage: ", stream);
    help_print_usage(stream, command);
    fprintf(stream, "\n%s\n", command->description);
    print_options(stream, command->groups | OPTIONS_GENERAL);
    fputs("\nExamples:\n", stream);
    for (const char *rest = command->examples; *rest;) rest = print_example(stream, rest);
}
