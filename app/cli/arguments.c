// Walks the command line. getopt_long is not used because it takes any unique prefix of an option, so that
// each new option could break a script.

#include "cli/arguments.h"

#include "cli/suggestion.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Parser {
    const Command *command;
    Arguments *arguments;
    char *const *next;
    int operand_count;
} Parser;

static bool is_used(const Command *command, const Option *option) {
    return (command->groups | OPTIONS_GENERAL) & option->group;
}

static bool is_accepted(const Command *command, const Option *option) {
    return is_used(command, option) ||
           ((command->groups & OPTIONS_SCENE) && (option->group & OPTIONS_SHARED));
}

// `value` gets what is attached to the word, as in --name=value and -Ivalue, or null.
static const Option *find_option(const char *word, const char **value) {
    size_t length = strcspn(word, "=");
    for (const Option *option = options; option->name; option++) {
        if (strlen(option->name) == length && strncmp(word, option->name, length) == 0) {
            *value = word[length] ? word + length + 1 : nullptr;
            return option;
        }
        if (option->letter && strncmp(word, option->letter, 2) == 0) {
            *value = word[2] ? word + 2 + (word[2] == '=') : nullptr;
            return option;
        }
    }
    return nullptr;
}

static Status refuse_unknown(const Command *command, const char *word) {
    Suggestion suggestion = {.typed = word};
    for (const Option *option = options; option->name; option++)
        if (is_accepted(command, option)) suggestion_offer(&suggestion, option->name);
    return status_report(STATUS_BAD_USAGE, "unknown option '%.*s'%s", (int)strcspn(word, "="), word,
                         suggestion.question);
}

// A following word may begin with one dash, as a negative number does, but with two it is the next option.
static const char *take_value(Parser *parser) {
    return *parser->next && strncmp(*parser->next, "--", 2) != 0 ? *parser->next++ : nullptr;
}

static Status store_option(Parser *parser, const Option *option, const char *value) {
    void *field = (char *)parser->arguments + option->field;
    const ValueType *type = option->type;
    if (!type) {
        *(bool *)field = true;
        return value ? status_report(STATUS_BAD_USAGE, "%s takes no value", option->name) : STATUS_DONE;
    }
    if (!value && type->implied) {
        // The next word is the value only if it can be, since it may be the scene.
        bool follows = *parser->next && type->parse(type, *parser->next, field);
        value = follows ? *parser->next++ : type->implied;
    }
    if (!value) value = take_value(parser);
    if (!value) return status_report(STATUS_BAD_USAGE, "%s needs %s", option->name, type->expected);
    if (type->parse(type, value, field)) return STATUS_DONE;
    return status_report(STATUS_BAD_USAGE, "%s takes %s, not '%s'", option->name, type->expected, value);
}

static Status parse_option(Parser *parser, const char *word) {
    const Command *command = parser->command;
    const char *value;
    const Option *option = find_option(word, &value);
    if (!option) return refuse_unknown(command, word);
    if (!is_accepted(command, option))
        return status_report(STATUS_BAD_USAGE, "%s has no option %s", command->name, option->name);
    if (!is_used(command, option))
        fprintf(stderr, "warning: %s has no effect on %s\n", option->name, command->name);
    return store_option(parser, option, value);
}

static Status parse_operand(Parser *parser, const char *word) {
    if (!parser->command->operands[parser->operand_count])
        return status_report(STATUS_BAD_USAGE, "unexpected argument '%s'", word);
    parser->arguments->operands[parser->operand_count++] = word;
    return STATUS_DONE;
}

static Status parse_words(Parser *parser) {
    Status status = STATUS_DONE;
    bool options_ended = false;
    while (*parser->next && status == STATUS_DONE && !parser->arguments->help) {
        const char *word = *parser->next++;
        if (options_ended || word[0] != '-')
            status = parse_operand(parser, word);
        else if (strcmp(word, "--") == 0)
            options_ended = true;
        else
            status = parse_option(parser, word);
    }
    return status;
}

static Status check_complete(const Parser *parser) {
    const Command *command = parser->command;
    const char *missing = command->operands[parser->operand_count];
    if (missing && *missing != '[')
        return status_report(STATUS_BAD_USAGE, "%s needs %s", command->name, missing);
    if (command->output && !parser->arguments->output)
        return status_report(STATUS_BAD_USAGE, "%s needs -o %s", command->name, command->output);
    return STATUS_DONE;
}

static bool allocate_lists(Arguments *arguments, char *const *words) {
    size_t capacity = 1;
    while (words[capacity - 1]) capacity++;
    arguments->include_directories.items = calloc(capacity, sizeof(const char *));
    arguments->definitions.items = calloc(capacity, sizeof(const char *));
    arguments->settings.items = calloc(capacity, sizeof(Setting));
    return arguments->include_directories.items && arguments->definitions.items && arguments->settings.items;
}

Status arguments_parse(Arguments *arguments, const Command *command, char *const *words) {
    *arguments = (Arguments){};
    if (!allocate_lists(arguments, words)) return status_report(STATUS_FAILED, "out of memory");
    Parser parser = {.command = command, .arguments = arguments, .next = words};
    Status status = parse_words(&parser);
    if (status == STATUS_DONE && !arguments->help) status = check_complete(&parser);
    if (status != STATUS_DONE) fprintf(stderr, "See 'isomarch %s --help'.\n", command->name);
    return status;
}

void arguments_free(Arguments *arguments) {
    free(arguments->include_directories.items);
    free(arguments->definitions.items);
    free(arguments->settings.items);
}
