// Chooses and opens a device.

#include "device/cpu/cpu.h"
#include "device/vulkan/vulkan.h"
#include "engine/engine.h"

#include <stdio.h>
#include <stdlib.h>

static Device *open_device(const IsomarchDeviceOptions *options, IsomarchError *error) {
    if (options->kind == ISOMARCH_DEVICE_GPU) return vulkan_device_create(options, error);
    // Naming a processor asks for the CPU.
    bool try_gpu = options->kind == ISOMARCH_DEVICE_AUTO && !options->cpu;
    Device *gpu = try_gpu ? vulkan_device_create(options, error) : nullptr;
    return gpu ? gpu : cpu_device_create(options, error);
}

IsomarchDevice *device_wrap(Device *opened, const IsomarchDeviceOptions *options) {
    if (!opened) return nullptr;
    IsomarchDevice *device = malloc(sizeof *device);
    if (!device) abort();
    *device = (IsomarchDevice){opened, options->threads, options->no_cache};
    return device;
}

IsomarchDevice *isomarch_device_create(const IsomarchDeviceOptions *options, IsomarchError *error) {
    return device_wrap(open_device(options, error), options);
}

void isomarch_device_destroy(IsomarchDevice *device) {
    if (device) device->device->backend->destroy(device->device);
    free(device);
}

const char *isomarch_device_name(const IsomarchDevice *device) { return device->device->name; }
IsomarchDeviceKind isomarch_device_kind(const IsomarchDevice *device) { return device->device->kind; }

size_t isomarch_device_list(IsomarchDeviceInfo *devices, size_t capacity) {
    IsomarchError unused;
    Device *cpu = capacity ? cpu_device_create(&(IsomarchDeviceOptions){}, &unused) : nullptr;
    if (!cpu) return 0;
    devices[0] = (IsomarchDeviceInfo){.kind = ISOMARCH_DEVICE_CPU};
    snprintf(devices[0].name, sizeof devices[0].name, "%s", cpu->name);
    cpu->backend->destroy(cpu);
    return 1 + vulkan_device_list(devices + 1, capacity - 1);
}
