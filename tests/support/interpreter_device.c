// A kernel is its function, and an image is host memory.

#include "support/interpreter_device.h"

#include "ir/interpreter.h"

#include <string.h>

typedef struct InterpreterDevice {
    Device base;
    Arena *arena;
} InterpreterDevice;

struct DeviceKernel {
    const IrFunction *function;
};

struct DeviceImage {
    IrWord *words;
    IrImage view;
    size_t size;
};

static Arena *arena_of(Device *device) { return ((InterpreterDevice *)device)->arena; }

static void destroy(Device *) {}
static void destroy_kernel(Device *, DeviceKernel *) {}
static void destroy_image(Device *, DeviceImage *) {}

static bool create_kernels(Device *device, const IrFunction *const *functions, size_t count,
                           DeviceKernel **kernels, IsomarchError *) {
    for (size_t i = 0; i < count; i++)
        kernels[i] = arena_copy(arena_of(device), &(DeviceKernel){functions[i]}, sizeof(DeviceKernel));
    return true;
}

static DeviceImage *create_image(Device *device, int width, int height, int channels, IsomarchError *) {
    size_t count = (size_t)width * height * channels;
    IrWord *words = ARENA_NEW(arena_of(device), IrWord, count);
    DeviceImage image = {words, {&words->f, width, height, channels}, count * sizeof *words};
    return arena_copy(arena_of(device), &image, sizeof image);
}

static bool write_image(Device *, DeviceImage *image, const void *pixels, IsomarchError *) {
    memcpy(image->words, pixels, image->size);
    return true;
}

static bool read_image(Device *, const DeviceImage *image, void *pixels, IsomarchError *) {
    memcpy(pixels, image->words, image->size);
    return true;
}

static void dispatch(const IrFunction *kernel, IrEnvironment *environment, DeviceImage *output) {
    IrWord *pixel = output->words;
    for (int y = 0; y < output->view.height; y++)
        for (int x = 0; x < output->view.width; x++, pixel += output->view.channels)
            ir_interpret(kernel, environment, (IrWord[]){{.i = x}, {.i = y}}, pixel);
}

static bool run_dispatches(Device *, const DeviceRun *run, DeviceReport *report, IsomarchError *) {
    IrImage images[IR_MAX_IMAGES] = {};
    IrEnvironment environment = {.uniforms = run->uniforms, .images = images};
    for (const DeviceDispatch *next = run->dispatches; next < run->dispatches + run->dispatch_count; next++) {
        for (int i = 0; i < IR_MAX_IMAGES; i++)
            if (next->images[i]) images[i] = next->images[i]->view;
        dispatch(next->kernel->function, &environment, next->output);
    }
    *report = (DeviceReport){.fault = environment.fault};
    return true;
}

Device *interpreter_device_create(Arena *arena) {
    static const DeviceBackend backend = {.destroy = destroy,
                                          .create_kernels = create_kernels,
                                          .destroy_kernel = destroy_kernel,
                                          .create_image = create_image,
                                          .destroy_image = destroy_image,
                                          .write_image = write_image,
                                          .read_image = read_image,
                                          .run = run_dispatches};
    // It takes what a GPU takes.
    InterpreterDevice device = {{&backend, ISOMARCH_DEVICE_GPU, "the interpreter"}, arena};
    return arena_copy(arena, &device, sizeof device);
}
