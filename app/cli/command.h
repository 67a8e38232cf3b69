// A command of the program. Each is defined in a file of its own, and listed in commands.c.

#pragma once

#include "cli/options.h"
#include "cli/status.h"

typedef struct Command {
    const char *name;
    const char *summary;                    // one line
    const char *operands[MAX_OPERANDS + 1]; // their names in the help; a last one in [] is optional
    const char *output;                     // what -o names in the help, if the command requires it
    unsigned groups;                        // the OptionGroup bits of the options that it uses
    bool plays_shaders; // it draws a Shadertoy shader as it is; other commands lift out its distance function
    const char *description;
    const char *examples; // one a line
    Status (*run)(const Arguments *arguments);
} Command;

extern const Command command_render, command_video, command_view, command_check, command_eval, command_mesh,
    command_sample, command_bench, command_devices;
extern const Command command_vr, command_export, command_serve;
extern const Command command_profile, command_slice;

// Ends with null.
extern const Command *const commands[];
