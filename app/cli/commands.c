// The table of commands, in the order of the help.

#include "cli/command.h"

const Command *const commands[] = {
    &command_render, &command_video,   &command_view,  &command_vr,      &command_export,
    &command_serve,  &command_profile, &command_slice, &command_check,   &command_mesh,
    &command_sample, &command_eval,    &command_bench, &command_devices, nullptr,
};
