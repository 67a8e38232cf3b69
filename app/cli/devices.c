// isomarch devices: lists what this machine can draw on, and which --device takes each.

#include "cli/command.h"

#include <stdio.h>

enum { MOST_DEVICES = 64 };

// The CPU is first in the list, and the Vulkan device that `gpu` takes is second.
static const char *choices_for(size_t index, bool has_real_gpu) {
    if (index == 0) return has_real_gpu ? "cpu" : "cpu, auto";
    if (index == 1) return has_real_gpu ? "gpu, auto" : "gpu";
    return "-";
}

static Status run(const Arguments *) {
    IsomarchDeviceInfo devices[MOST_DEVICES];
    size_t count = isomarch_device_list(devices, MOST_DEVICES);
    bool has_real_gpu = count > 1 && !devices[1].is_software;
    for (size_t i = 0; i < count; i++)
        printf("%-11s%s%s\n", choices_for(i, has_real_gpu), devices[i].name,
               devices[i].is_software ? ", a software Vulkan driver" : "");
    if (count < 2) fputs("note: there is no Vulkan 1.2 device, so --device gpu will fail\n", stderr);
    return STATUS_DONE;
}

const Command command_devices = {
    .name = "devices",
    .summary = "list the processors and GPUs that can draw",
    .description = "Prints a line for the CPU and for each Vulkan device, after the values of\n"
                   "--device that choose it.",
    .examples = "isomarch devices",
    .run = run,
};
