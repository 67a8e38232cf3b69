// isomarch serve: the studio, whose server is in app/serve.

#include "cli/command.h"
#include "cli/live.h"

#ifdef ISOMARCH_SERVER

#include "serve/serve.h"

#include <stdio.h>

static void print_address(const char *address) {
    puts(address);
    fflush(stdout);
    fputs("Open that address in a browser. It is the key to the folder's scenes, until Ctrl-C.\n", stderr);
}

static Status run(const Arguments *arguments) {
    // The options that describe one scene would be wrong for the others.
    Arguments general = {.plays_shaders = true,
                         .include_directories = arguments->include_directories,
                         .media = arguments->media,
                         .threads = arguments->threads,
                         .cpu = arguments->cpu};
    ServeOptions serve = {.named = live_options(arguments),
                          .others = live_options(&general),
                          .port = arguments->port,
                          .on_ready = print_address};
    if (arguments->operands[0] && live_from_arguments(arguments, &serve.named) != STATUS_DONE)
        return STATUS_FAILED;
    IsomarchError error;
    return serve_run(&serve, &error) ? STATUS_DONE : status_from_error(&error);
}

#else

static Status run(const Arguments *) {
    return status_report(STATUS_FAILED, "this build has no server; configure it with -DISOMARCH_SERVER=ON");
}

#endif

const Command command_serve = {
    .name = "serve",
    .summary = "edit scenes in a browser, beside their picture",
    .operands = {"[SCENE]"},
    .groups = OPTIONS_SERVE | OPTIONS_SHARED,
    .plays_shaders = true,
    .description = "Prints the address of a studio that compiles as you type. It listens on\n"
                   "127.0.0.1 alone, and reads and writes only the scenes in SCENE's folder. SCENE\n"
                   "may be a folder, and by default is the current one.",
    .examples = "isomarch serve scene.glsl\n"
                "isomarch serve --port 8080",
    .run = run,
};
