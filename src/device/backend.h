// What a device must do: compile kernels, hold images, and run one over the other. Everything else about a
// frame is the plan's business.
//
// Any call may come from any thread, but one kernel or image is used by one thread at a time.

#pragma once

#include "base/error.h"
#include "ir/ir.h"

typedef struct Device Device;
typedef struct DeviceKernel DeviceKernel;
typedef struct DeviceImage DeviceImage;

// Runs a kernel for each pixel of its output. A kernel may load from its own output, at its own pixel only.
typedef struct DeviceDispatch {
    const DeviceKernel *kernel;
    DeviceImage *output;
    DeviceImage *images[IR_MAX_IMAGES]; // what `load` reads; null where unused
} DeviceDispatch;

// Dispatches that run in order, each seeing what the earlier ones wrote.
typedef struct DeviceRun {
    const DeviceDispatch *dispatches;
    size_t dispatch_count;
    const IrWord *uniforms;
    size_t uniform_count;
} DeviceRun;

typedef struct DeviceReport {
    double milliseconds; // that the device spent
    IrSiteId fault;      // where fuel ran out, or 0; after a fault the images hold anything
} DeviceReport;

typedef struct DeviceBackend {
    void (*destroy)(Device *device);
    // Compiles several kernels, with their callees, so that a device may do so in parallel. The kernels'
    // module outlives the results, and is not changed.
    bool (*create_kernels)(Device *device, const IrFunction *const *functions, size_t count,
                           DeviceKernel **kernels, IsomarchError *error);
    void (*destroy_kernel)(Device *device, DeviceKernel *kernel);
    // A channel is a 32-bit word, which holds a kernel's float or int output. A new image holds anything.
    DeviceImage *(*create_image)(Device *device, int width, int height, int channels, IsomarchError *error);
    void (*destroy_image)(Device *device, DeviceImage *image);
    // In host memory an image is rows from y = 0, with the channels of a pixel side by side.
    bool (*write_image)(Device *device, DeviceImage *image, const void *pixels, IsomarchError *error);
    bool (*read_image)(Device *device, const DeviceImage *image, void *pixels, IsomarchError *error);
    // Returns once the work is done.
    bool (*run)(Device *device, const DeviceRun *run, DeviceReport *report, IsomarchError *error);
    // Optional. Gives an image another size if its memory has room, and it then holds anything.
    bool (*reshape_image)(DeviceImage *image, int width, int height);
    // Optional. The lanes of a packet, if the kernel's calls of the field are gathered into full ones, or
    // else 0.
    int (*regrouped_lanes)(Device *device, const IrFunction *kernel);
} DeviceBackend;

// The first member of each backend's own struct.
struct Device {
    const DeviceBackend *backend;
    IsomarchDeviceKind kind; // CPU or GPU; plan_lower prepares functions for each
    char name[320];
};

// The backend's create_kernels, once every function is known to be within IR_MAX_SIZE.
bool device_create_kernels(Device *device, const IrFunction *const *functions, size_t count,
                           DeviceKernel **kernels, IsomarchError *error);
