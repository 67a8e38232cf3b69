// A device with a module to build kernels in, as a cmocka fixture. It owns whatever a test makes on the
// device.

#pragma once

#include "device/backend.h"
#include "ir/builder.h"

typedef struct Rig {
    Arena arena;
    IrModule *module;
    Device *device;
    const char *validation_log; // its path; null unless the device is Vulkan
    ARRAY(DeviceKernel *) kernels;
    ARRAY(DeviceImage *) images;
} Rig;

// A rig with no device yet.
Rig *rig_create(void);
// Opens the CPU, with vectors of 128, 256 or 512 bits. LLVM splits those that are wider than the host's.
int rig_open_cpu(void **state, int bits);
// Opens any Vulkan device under the validation layer, synchronisation checks included.
int rig_open_vulkan(void **state);
// Fails if the validation layer has said anything.
int rig_close(void **state);

// A builder that has its two parameters, the pixel's x and y.
IrBuilder rig_begin_kernel(IrModule *module, IrValue *x, IrValue *y);
// A site on a line of its own, so that a fault can be told from any other.
IrSiteId rig_new_site(IrModule *module);

const DeviceKernel *rig_compile(Rig *rig, const IrFunction *function);
// `pixels` may be null.
DeviceImage *rig_image(Rig *rig, int width, int height, int channels, const void *pixels);
DeviceReport rig_run(Rig *rig, const DeviceRun *run);
// `count` is the image's size in words.
IrWord *rig_read(Rig *rig, const DeviceImage *image, size_t count);
