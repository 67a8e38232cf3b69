// Devices for tests.

#include "support/rig.h"

#include "base/file.h"
#include "device/cpu/cpu.h"
#include "device/vulkan/vulkan.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

Rig *rig_create(void) {
    Rig *rig = calloc(1, sizeof *rig);
    if (!rig) abort();
    rig->module = ir_module_create(&rig->arena);
    return rig;
}

int rig_open_cpu(void **state, int bits) {
    const char *name = nullptr;
#if defined(__x86_64__)
    name = bits == 128 ? "x86-64" : bits == 256 ? "x86-64-v3" : "x86-64-v4";
#endif
    Rig *rig = *state = rig_create();
    JitTarget target;
    IsomarchError error;
    if (jit_describe_target(name, false, &target, &error)) {
        jit_set_vector_lanes(&target, bits / 32);
        rig->device = cpu_device_create_for(&target, 0, &error);
    }
    if (!rig->device) print_error("%s\n", error.message);
    return rig->device ? 0 : -1;
}

// The layer reads its settings once in a process, so they and its log are files that last as long.
static int lasting_file(int *descriptor) {
    if (!*descriptor) *descriptor = memfd_create("validation", MFD_CLOEXEC);
    assert_int_equal(ftruncate(*descriptor, 0), 0);
    assert_int_equal(lseek(*descriptor, 0, SEEK_SET), 0);
    return *descriptor;
}

// The layer empties its log as it starts, so an empty one also proves that it ran.
static void turn_validation_on(Rig *rig) {
    static int log, settings;
    rig->validation_log = arena_format(&rig->arena, "/proc/self/fd/%d", lasting_file(&log));
    dprintf(log, "nothing, as it is not installed");
    dprintf(lasting_file(&settings),
            "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n"
            "khronos_validation.report_flags = error,warn,perf\n"
            "khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT\n"
            "khronos_validation.log_filename = %s\n",
            rig->validation_log);
    setenv("VK_LAYER_SETTINGS_PATH", arena_format(&rig->arena, "/proc/self/fd/%d", settings), 1);
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 1);
}

static bool turn_validation_off(Rig *rig) {
    unsetenv("VK_INSTANCE_LAYERS");
    unsetenv("VK_LAYER_SETTINGS_PATH");
    size_t size;
    const char *log = file_read(&rig->arena, rig->validation_log, SIZE_MAX, &size);
    if (log && size) print_error("The validation layer says:\n%s\n", log);
    return log && size == 0;
}

int rig_open_vulkan(void **state) {
    Rig *rig = *state = rig_create();
    turn_validation_on(rig);
    IsomarchError error;
    rig->device = vulkan_device_create(&(IsomarchDeviceOptions){.kind = ISOMARCH_DEVICE_GPU}, &error);
    if (!rig->device) print_error("%s\n", error.message);
    return rig->device ? 0 : -1;
}

int rig_close(void **state) {
    Rig *rig = *state;
    Device *device = rig->device;
    if (device) {
        for (size_t i = 0; i < rig->kernels.count; i++)
            device->backend->destroy_kernel(device, rig->kernels.items[i]);
        for (size_t i = 0; i < rig->images.count; i++)
            device->backend->destroy_image(device, rig->images.items[i]);
        device->backend->destroy(device);
    }
    bool silent = !rig->validation_log || turn_validation_off(rig);
    arena_free(&rig->arena);
    free(rig);
    return silent ? 0 : -1;
}

IrBuilder rig_begin_kernel(IrModule *module, IrValue *x, IrValue *y) {
    IrBuilder builder = ir_begin(module);
    *x = ir_parameter(&builder, IR_INT);
    *y = ir_parameter(&builder, IR_INT);
    return builder;
}

IrSiteId rig_new_site(IrModule *module) {
    return ir_module_add_site(module,
                              (IrSite){.file = "test", .function = "test", .line = (int)module->sites.count});
}

const DeviceKernel *rig_compile(Rig *rig, const IrFunction *function) {
    DeviceKernel *kernel;
    IsomarchError error;
    if (!rig->device->backend->create_kernels(rig->device, &function, 1, &kernel, &error))
        fail_msg("%s", error.message);
    ARRAY_PUSH(&rig->arena, &rig->kernels, kernel);
    return kernel;
}

DeviceImage *rig_image(Rig *rig, int width, int height, int channels, const void *pixels) {
    IsomarchError error;
    DeviceImage *image = rig->device->backend->create_image(rig->device, width, height, channels, &error);
    if (!image) fail_msg("%s", error.message);
    ARRAY_PUSH(&rig->arena, &rig->images, image);
    if (pixels && !rig->device->backend->write_image(rig->device, image, pixels, &error))
        fail_msg("%s", error.message);
    return image;
}

DeviceReport rig_run(Rig *rig, const DeviceRun *run) {
    DeviceReport report;
    IsomarchError error;
    if (!rig->device->backend->run(rig->device, run, &report, &error)) fail_msg("%s", error.message);
    return report;
}

IrWord *rig_read(Rig *rig, const DeviceImage *image, size_t count) {
    IrWord *words = ARENA_NEW(&rig->arena, IrWord, count);
    IsomarchError error;
    if (!rig->device->backend->read_image(rig->device, image, words, &error)) fail_msg("%s", error.message);
    return words;
}
