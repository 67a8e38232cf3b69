// The isomarch program: finds the command, and runs it.

#include "cli/arguments.h"
#include "cli/completion.h"
#include "cli/help.h"
#include "cli/manual.h"
#include "cli/suggestion.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

// Says so if there is none.
static const Command *find_command(const char *name) {
    Suggestion suggestion = {.typed = name};
    for (const Command *const *command = commands; *command; command++) {
        if (strcmp(name, (*command)->name) == 0) return *command;
        suggestion_offer(&suggestion, (*command)->name);
    }
    suggestion_offer(&suggestion, "--help");
    suggestion_offer(&suggestion, "--version");
    status_report(STATUS_BAD_USAGE, "unknown command '%s'%s\nSee 'isomarch --help'.", name,
                  suggestion.question);
    return nullptr;
}

static Status run_help(const char *topic) {
    if (!topic) {
        help_print_overview(stdout);
        return STATUS_DONE;
    }
    const Command *command = find_command(topic);
    if (!command) return STATUS_BAD_USAGE;
    help_print_command(stdout, command);
    return STATUS_DONE;
}

static Status run_command(const Command *command, char *const *words) {
    Arguments arguments;
    Status status = arguments_parse(&arguments, command, words);
    arguments.plays_shaders = command->plays_shaders;
    if (status == STATUS_DONE) status = arguments.help ? run_help(command->name) : command->run(&arguments);
    arguments_free(&arguments);
    return status;
}

static Status run(const char *first, char *const *rest) {
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0)
        return run_help(rest[0]);
    if (strcmp(first, "--version") == 0) {
        puts("isomarch " ISOMARCH_VERSION);
        return STATUS_DONE;
    }
    // These two serve the installed manual page and shell completions.
    if (strcmp(first, "--manual") == 0) {
        manual_print(stdout);
        return STATUS_DONE;
    }
    if (strcmp(first, "--complete") == 0) {
        completion_print(stdout, rest);
        return STATUS_DONE;
    }
    const Command *command = find_command(first);
    return command ? run_command(command, rest) : STATUS_BAD_USAGE;
}

int main(int count, char **words) {
    signal(SIGXFSZ, SIG_IGN); // so that a write past `ulimit -f` fails like any other
    if (count < 2) {
        help_print_overview(stderr);
        return STATUS_BAD_USAGE;
    }
    Status status = run(words[1], words + 2);
    if (fflush(stdout) != 0 || ferror(stdout))
        return status_report(STATUS_FAILED, "cannot write to standard output: %s", strerror(errno));
    return status;
}
