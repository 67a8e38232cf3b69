// One command buffer, reused: nothing is in flight between calls, so any resource may be freed at any time.

#include "device/vulkan/commands.h"

enum {
    STAGES = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
    WRITES = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
    READS = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT,
};

bool vulkan_commands_create(VulkanCommands *commands, const VulkanContext *context, IsomarchError *error) {
    const VulkanApi *api = &context->api;
    *commands = (VulkanCommands){.context = context};
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                    .queueFamilyIndex = context->adapter.queue_family};
    VkResult result = api->CreateCommandPool(context->logical, &pool, nullptr, &commands->pool);
    VkCommandBufferAllocateInfo buffer = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = commands->pool,
                                          .commandBufferCount = 1};
    if (!result) result = api->AllocateCommandBuffers(context->logical, &buffer, &commands->buffer);
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (!result) result = api->CreateFence(context->logical, &fence, nullptr, &commands->fence);
    return vulkan_check(result, "starting", error);
}

void vulkan_commands_destroy(VulkanCommands *commands) {
    const VulkanContext *context = commands->context;
    if (!context) return;
    context->api.DestroyFence(context->logical, commands->fence, nullptr);
    context->api.DestroyCommandPool(context->logical, commands->pool, nullptr);
}

static void barrier(const VulkanCommands *commands, VkPipelineStageFlags stages, VkAccessFlags accesses) {
    VkMemoryBarrier memory = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = WRITES, .dstAccessMask = accesses};
    commands->context->api.CmdPipelineBarrier(commands->buffer, STAGES, stages, 0, 1, &memory, 0, nullptr, 0,
                                              nullptr);
}

void vulkan_commands_barrier(const VulkanCommands *commands) { barrier(commands, STAGES, READS | WRITES); }

bool vulkan_commands_begin(VulkanCommands *commands, const char *doing, IsomarchError *error) {
    const VulkanContext *context = commands->context;
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (commands->lost) return error_set(error, "the GPU was lost earlier, and cannot be used again");
    VkResult result = context->api.ResetCommandPool(context->logical, commands->pool, 0);
    if (!result) result = context->api.BeginCommandBuffer(commands->buffer, &info);
    if (!result) vulkan_commands_barrier(commands);
    return vulkan_check(result, doing, error);
}

bool vulkan_commands_submit(VulkanCommands *commands, const char *doing, IsomarchError *error) {
    const VulkanContext *context = commands->context;
    const VulkanApi *api = &context->api;
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &commands->buffer};
    barrier(commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    VkResult result = api->EndCommandBuffer(commands->buffer);
    if (!result) result = api->ResetFences(context->logical, 1, &commands->fence);
    if (!result) result = api->QueueSubmit(context->queue, 1, &info, commands->fence);
    if (!result) result = api->WaitForFences(context->logical, 1, &commands->fence, VK_TRUE, UINT64_MAX);
    if (result) api->DeviceWaitIdle(context->logical); // the caller is about to free what may be in use
    commands->lost = result == VK_ERROR_DEVICE_LOST;
    return vulkan_check(result, doing, error);
}
