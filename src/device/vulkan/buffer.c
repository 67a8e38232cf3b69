// Each buffer has an allocation of its own: a scene has about ten, far below any driver's limit.

#include "device/vulkan/buffer.h"

#include <assert.h>
#include <string.h>

enum { MOST_STAGED = 16 << 20 }; // bytes; a larger copy goes in parts

// The first allowed type with all the flags, or -1. Vulkan lists the plainer and faster types first.
static int find_memory_type(const VulkanContext *context, uint32_t allowed, VkMemoryPropertyFlags flags) {
    const VkPhysicalDeviceMemoryProperties *memory = &context->adapter.memory;
    for (uint32_t i = 0; i < memory->memoryTypeCount; i++)
        if (allowed >> i & 1 && (memory->memoryTypes[i].propertyFlags & flags) == flags) return (int)i;
    return -1;
}

// Vulkan promises every buffer a device-local type and a coherent one. The host reads memory that it does not
// cache many times more slowly.
static uint32_t choose_memory_type(const VulkanContext *context, uint32_t allowed, VulkanPlace place) {
    VkMemoryPropertyFlags coherent =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    if (place == VULKAN_ON_DEVICE)
        return (uint32_t)find_memory_type(context, allowed, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    int cached = find_memory_type(context, allowed, coherent | VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    return (uint32_t)(cached >= 0 ? cached : find_memory_type(context, allowed, coherent));
}

static VkResult attach_memory(const VulkanContext *context, VulkanBuffer *buffer, VulkanPlace place) {
    const VulkanApi *api = &context->api;
    VkMemoryRequirements needs;
    api->GetBufferMemoryRequirements(context->logical, buffer->handle, &needs);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size,
                                 .memoryTypeIndex = choose_memory_type(context, needs.memoryTypeBits, place)};
    const VkPhysicalDeviceMemoryProperties *kinds = &context->adapter.memory;
    if (needs.size > kinds->memoryHeaps[kinds->memoryTypes[info.memoryTypeIndex].heapIndex].size)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkDeviceMemory memory;
    VkResult result = api->AllocateMemory(context->logical, &info, nullptr, &memory);
    if (result) return result;
    buffer->memory = memory;
    result = api->BindBufferMemory(context->logical, buffer->handle, memory, 0);
    if (result || place == VULKAN_ON_DEVICE) return result;
    return api->MapMemory(context->logical, memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped);
}

bool vulkan_buffer_reserve(const VulkanContext *context, VulkanBuffer *buffer, VulkanPlace place, size_t size,
                           IsomarchError *error) {
    if (size <= buffer->size) return true;
    vulkan_buffer_destroy(context, buffer);
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    if (place == VULKAN_ON_DEVICE)
        info.usage |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    VkBuffer handle;
    VkResult result = context->api.CreateBuffer(context->logical, &info, nullptr, &handle);
    if (!result) {
        *buffer = (VulkanBuffer){.handle = handle, .size = size};
        result = attach_memory(context, buffer, place);
    }
    if (result) vulkan_buffer_destroy(context, buffer);
    return vulkan_check(result, "allocating a buffer", error);
}

void vulkan_buffer_destroy(const VulkanContext *context, VulkanBuffer *buffer) {
    if (!buffer->handle) return;
    context->api.DestroyBuffer(context->logical, buffer->handle, nullptr);
    context->api.FreeMemory(context->logical, buffer->memory, nullptr);
    *buffer = (VulkanBuffer){};
}

static size_t part_size(const VulkanBuffer *buffer, size_t offset) {
    return buffer->size - offset < MOST_STAGED ? buffer->size - offset : MOST_STAGED;
}

static bool copy(VulkanCommands *commands, const VulkanBuffer *from, const VulkanBuffer *to,
                 VkBufferCopy part, IsomarchError *error) {
    if (!vulkan_commands_begin(commands, "copying", error)) return false;
    commands->context->api.CmdCopyBuffer(commands->buffer, from->handle, to->handle, 1, &part);
    return vulkan_commands_submit(commands, "copying", error);
}

bool vulkan_buffer_write(VulkanCommands *commands, VulkanBuffer *staging, const VulkanBuffer *buffer,
                         const void *bytes, IsomarchError *error) {
    if (!vulkan_buffer_reserve(commands->context, staging, VULKAN_ON_HOST, part_size(buffer, 0), error))
        return false;
    assert(staging->mapped);
    for (size_t offset = 0; offset < buffer->size; offset += MOST_STAGED) {
        VkBufferCopy part = {.dstOffset = offset, .size = part_size(buffer, offset)};
        memcpy(staging->mapped, (const char *)bytes + offset, part.size);
        if (!copy(commands, staging, buffer, part, error)) return false;
    }
    return true;
}

bool vulkan_buffer_read(VulkanCommands *commands, VulkanBuffer *staging, const VulkanBuffer *buffer,
                        void *bytes, IsomarchError *error) {
    if (!vulkan_buffer_reserve(commands->context, staging, VULKAN_ON_HOST, part_size(buffer, 0), error))
        return false;
    assert(staging->mapped);
    for (size_t offset = 0; offset < buffer->size; offset += MOST_STAGED) {
        VkBufferCopy part = {.srcOffset = offset, .size = part_size(buffer, offset)};
        if (!copy(commands, buffer, staging, part, error)) return false;
        memcpy((char *)bytes + offset, staging->mapped, part.size);
    }
    return true;
}
