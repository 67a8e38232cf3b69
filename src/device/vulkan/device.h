// What the files of the Vulkan device share.

#pragma once

#include "device/backend.h"
#include "device/vulkan/buffer.h"
#include "device/vulkan/pace.h"

#include <pthread.h>

enum { VULKAN_MAX_SLICES = 64 }; // in a submission

typedef struct VulkanImage {
    VulkanBuffer buffer;
    int width, height, channels;
    size_t capacity; // in bytes, of which the buffer's size are in use
} VulkanImage;

typedef struct VulkanKernel {
    VkPipeline pipeline;
    VulkanBuffer tables;
    uint32_t uniform_count, channels;
    Pace pace;
} VulkanKernel;

typedef struct VulkanDevice {
    Device base;
    VulkanContext context;
    int threads; // that may compile at once; 0 for every core
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout pipeline_layout;

    pthread_mutex_t turn; // guards the queue and all below; nothing compiles while holding it
    VulkanCommands commands;
    VulkanBuffer staging, uniforms, status, status_on_host;
    VkQueryPool timestamps;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet sets[VULKAN_MAX_SLICES];
} VulkanDevice;

// vulkan.c: fills a buffer on the device, in its turn.
bool vulkan_upload(VulkanDevice *device, const VulkanBuffer *buffer, const void *bytes, IsomarchError *error);

// kernel.c
bool vulkan_create_layouts(VulkanDevice *device, IsomarchError *error);
void vulkan_destroy_layouts(VulkanDevice *device);
bool vulkan_create_kernels(Device *base, const IrFunction *const *functions, size_t count,
                           DeviceKernel **kernels, IsomarchError *error);
void vulkan_destroy_kernel(Device *base, DeviceKernel *handle);

// run.c
bool vulkan_create_run_state(VulkanDevice *device, IsomarchError *error);
void vulkan_destroy_run_state(VulkanDevice *device);
bool vulkan_run(Device *base, const DeviceRun *run, DeviceReport *report, IsomarchError *error);
