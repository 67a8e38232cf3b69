// The Vulkan device's life, and its images.

#include "device/vulkan/vulkan.h"

#include "device/vulkan/device.h"
#include "device/vulkan/shader.h"
#include "device/vulkan/share.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

// Vulkan promises 65,535 workgroups along each side of a dispatch.
enum { LONGEST_SIDE = 65535 << VULKAN_TILE_SHIFT / 2 };

static void destroy_image(Device *base, DeviceImage *handle) {
    VulkanImage *image = (VulkanImage *)handle;
    if (!image) return;
    vulkan_buffer_destroy(&((VulkanDevice *)base)->context, &image->buffer);
    free(image);
}

static DeviceImage *create_image(Device *base, int width, int height, int channels, IsomarchError *error) {
    assert(width > 0 && height > 0 && channels > 0 && channels <= IR_MAX_CHANNELS);
    const VulkanContext *context = &((VulkanDevice *)base)->context;
    size_t size = (size_t)width * (size_t)height * (size_t)channels * sizeof(IrWord);
    if (width > LONGEST_SIDE || height > LONGEST_SIDE ||
        size > context->adapter.properties.limits.maxStorageBufferRange) {
        error_set(error, "an image of %dx%d is too large for %s", width, height, base->name);
        return nullptr;
    }
    VulkanImage *image = malloc(sizeof *image);
    if (!image) {
        error_set(error, "out of memory");
        return nullptr;
    }
    *image = (VulkanImage){.width = width, .height = height, .channels = channels, .capacity = size};
    if (vulkan_buffer_reserve(context, &image->buffer, VULKAN_ON_DEVICE, size, error))
        return (DeviceImage *)image;
    free(image);
    return nullptr;
}

static bool reshape_image(DeviceImage *handle, int width, int height) {
    VulkanImage *image = (VulkanImage *)handle;
    size_t size = (size_t)width * (size_t)height * (size_t)image->channels * sizeof(IrWord);
    if (width > LONGEST_SIDE || height > LONGEST_SIDE || size > image->capacity) return false;
    image->width = width;
    image->height = height;
    image->buffer.size = size;
    return true;
}

bool vulkan_upload(VulkanDevice *device, const VulkanBuffer *buffer, const void *bytes,
                   IsomarchError *error) {
    pthread_mutex_lock(&device->turn);
    bool done = vulkan_buffer_write(&device->commands, &device->staging, buffer, bytes, error);
    pthread_mutex_unlock(&device->turn);
    return done;
}

static bool write_image(Device *base, DeviceImage *image, const void *pixels, IsomarchError *error) {
    return vulkan_upload((VulkanDevice *)base, &((VulkanImage *)image)->buffer, pixels, error);
}

static bool read_image(Device *base, const DeviceImage *image, void *pixels, IsomarchError *error) {
    VulkanDevice *device = (VulkanDevice *)base;
    pthread_mutex_lock(&device->turn);
    bool done = vulkan_buffer_read(&device->commands, &device->staging, &((const VulkanImage *)image)->buffer,
                                   pixels, error);
    pthread_mutex_unlock(&device->turn);
    return done;
}

static void destroy(Device *base) {
    VulkanDevice *device = (VulkanDevice *)base;
    if (device->context.logical) {
        vulkan_destroy_run_state(device);
        vulkan_destroy_layouts(device);
        vulkan_buffer_destroy(&device->context, &device->staging);
        vulkan_commands_destroy(&device->commands);
    }
    vulkan_close(&device->context);
    pthread_mutex_destroy(&device->turn);
    free(device);
}

static const DeviceBackend BACKEND = {.destroy = destroy,
                                      .create_kernels = vulkan_create_kernels,
                                      .destroy_kernel = vulkan_destroy_kernel,
                                      .create_image = create_image,
                                      .reshape_image = reshape_image,
                                      .destroy_image = destroy_image,
                                      .write_image = write_image,
                                      .read_image = read_image,
                                      .run = vulkan_run};

static bool open_context(VulkanContext *context, bool allow_software, IsomarchError *error) {
    static const char NO_HARDWARE[] = "this machine has no GPU";
    if (!allow_software && !vulkan_may_have_hardware()) return error_set(error, NO_HARDWARE);
    if (!vulkan_open_instance(context, error)) return false;
    VulkanAdapter adapters[VULKAN_MAX_ADAPTERS];
    if (context->hooks && !vulkan_ask_for_adapter(context, adapters, error)) return false;
    if (!context->hooks && !vulkan_find_adapters(context, adapters))
        return error_set(error, "no device supports Vulkan 1.2 compute");
    if (!allow_software && vulkan_is_software(&adapters[0])) return error_set(error, NO_HARDWARE);
    return vulkan_open_logical_device(context, &adapters[0], error);
}

Device *vulkan_create_shared(const IsomarchDeviceOptions *options, const IsomarchVulkanHooks *hooks,
                             IsomarchError *error) {
    VulkanDevice *device = malloc(sizeof *device);
    if (!device) {
        error_set(error, "out of memory");
        return nullptr;
    }
    *device = (VulkanDevice){.base = {.backend = &BACKEND, .kind = ISOMARCH_DEVICE_GPU},
                             .context.hooks = hooks,
                             .threads = options->threads};
    pthread_mutex_init(&device->turn, nullptr);
    if (!open_context(&device->context, hooks || options->kind == ISOMARCH_DEVICE_GPU, error) ||
        !vulkan_commands_create(&device->commands, &device->context, error) ||
        !vulkan_create_layouts(device, error) || !vulkan_create_run_state(device, error)) {
        destroy(&device->base);
        return nullptr;
    }
    snprintf(device->base.name, sizeof device->base.name, "%s",
             device->context.adapter.properties.deviceName);
    return &device->base;
}

Device *vulkan_device_create(const IsomarchDeviceOptions *options, IsomarchError *error) {
    return vulkan_create_shared(options, nullptr, error);
}

size_t vulkan_device_list(IsomarchDeviceInfo *devices, size_t capacity) {
    VulkanContext context = {};
    VulkanAdapter adapters[VULKAN_MAX_ADAPTERS];
    IsomarchError unused;
    size_t count = vulkan_open_instance(&context, &unused) ? vulkan_find_adapters(&context, adapters) : 0;
    if (count > capacity) count = capacity;
    for (size_t i = 0; i < count; i++) {
        devices[i] = (IsomarchDeviceInfo){.kind = ISOMARCH_DEVICE_GPU,
                                          .is_software = vulkan_is_software(&adapters[i])};
        snprintf(devices[i].name, sizeof devices[i].name, "%s", adapters[i].properties.deviceName);
    }
    vulkan_close(&context);
    return count;
}
