// Lays out the commands and options in roff.

#include "cli/manual.h"

#include "cli/help.h"

// Every line starts with roff's empty character, so that none is taken for a request.
static void print_text(FILE *stream, const char *text) {
    fputs("\\&", stream);
    for (; *text; text++) {
        if (*text == '-' || *text == '\\') fputc('\\', stream);
        fputc(*text, stream);
        if (*text == '\n') fputs("\\&", stream);
    }
}

static void print_block(FILE *stream, const char *start, const char *text, const char *end) {
    fputs(start, stream);
    print_text(stream, text);
    fputs(end, stream);
}

static void print_options(FILE *stream, unsigned groups) {
    for (const Option *option = options; option->name; option++) {
        if (!(option->group & groups)) continue;
        fputs(".TP\n", stream);
        if (option->letter) print_block(stream, "\\fB", option->letter, "\\fR, ");
        print_block(stream, "\\fB", option->name, "\\fR");
        if (option->placeholder) print_block(stream, " \\fI", option->placeholder, "\\fR");
        print_block(stream, "\n", option->help, "\n");
    }
}

static void print_command(FILE *stream, const Command *command) {
    fputs(".SS ", stream);
    help_print_usage(stream, command);
    print_block(stream, "", command->description, "\n");
    print_options(stream, command->groups & ~(unsigned)OPTIONS_SHARED);
    print_block(stream, ".PP\n.EX\n", command->examples, "\n.EE\n");
}

void manual_print(FILE *stream) {
    fputs(".TH ISOMARCH 1 \"\" \"isomarch " ISOMARCH_VERSION "\"\n"
          ".SH NAME\nisomarch \\- a ray marching engine\n"
          ".SH SYNOPSIS\n.B isomarch\n.I COMMAND\n[\\fIARGUMENTS\\fR] [\\fIOPTIONS\\fR]\n",
          stream);
    print_block(stream, ".SH DESCRIPTION\n.nf\n", HELP_INTRODUCTION, "\n.fi\n.SH COMMANDS\n");
    for (const Command *const *command = commands; *command; command++) print_command(stream, *command);
    fputs(".SH SHARED OPTIONS\nEvery command that reads a scene accepts these.\n", stream);
    print_options(stream, OPTIONS_SHARED | OPTIONS_GENERAL);
    fputs(".SH EXIT STATUS\n" HELP_EXIT_STATUS "\n"
          ".SH FILES\n.TP\n.I $XDG_CACHE_HOME/isomarch\nCompiled scenes. It is safe to delete.\n"
          ".SH SEE ALSO\nThe full manual and the examples, in\n.I share/doc/isomarch\n"
          "under the program's prefix.\n",
          stream);
}
