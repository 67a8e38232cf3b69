// Buffers, and copies between them and the host.

#pragma once

#include "device/vulkan/commands.h"

// Zero is no buffer, and may be destroyed.
typedef struct VulkanBuffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    size_t size;
    void *mapped; // for a buffer on the host
} VulkanBuffer;

typedef enum VulkanPlace { VULKAN_ON_DEVICE, VULKAN_ON_HOST } VulkanPlace;

// Makes the buffer at least this large. If it has to grow, its contents are lost; on failure it is zero.
bool vulkan_buffer_reserve(const VulkanContext *context, VulkanBuffer *buffer, VulkanPlace place, size_t size,
                           IsomarchError *error);
void vulkan_buffer_destroy(const VulkanContext *context, VulkanBuffer *buffer);

// Each copies the whole of a buffer on the device by way of `staging`, which it grows as it needs.
bool vulkan_buffer_write(VulkanCommands *commands, VulkanBuffer *staging, const VulkanBuffer *buffer,
                         const void *bytes, IsomarchError *error);
bool vulkan_buffer_read(VulkanCommands *commands, VulkanBuffer *staging, const VulkanBuffer *buffer,
                        void *bytes, IsomarchError *error);
