// Pictures are copied to another's images, never drawn into them: an sRGB image cannot be a shader's storage.

#include "device/vulkan/share.h"

#include "device/vulkan/device.h"

IsomarchVulkanQueue vulkan_describe_queue(const Device *base) {
    const VulkanContext *context = &((const VulkanDevice *)base)->context;
    return (IsomarchVulkanQueue){context->instance, context->adapter.physical, context->logical,
                                 context->adapter.queue_family};
}

void vulkan_lock_queue(Device *base) { pthread_mutex_lock(&((VulkanDevice *)base)->turn); }
void vulkan_unlock_queue(Device *base) { pthread_mutex_unlock(&((VulkanDevice *)base)->turn); }

static void change_layout(const VulkanCommands *commands, VkImage image, VkImageAspectFlags aspect,
                          VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image,
                                    .subresourceRange = {aspect, .levelCount = 1, .layerCount = 1}};
    commands->context->api.CmdPipelineBarrier(commands->buffer, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                              VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr,
                                              1, &barrier);
}

static void record_copy(const VulkanCommands *commands, const VulkanImage *from, VkImage to,
                        VkImageAspectFlags aspect, VkImageLayout final_layout) {
    VkBufferImageCopy copy = {.imageSubresource = {aspect, .layerCount = 1},
                              .imageExtent = {(uint32_t)from->width, (uint32_t)from->height, 1}};
    change_layout(commands, to, aspect, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    commands->context->api.CmdCopyBufferToImage(commands->buffer, from->buffer.handle, to,
                                                VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
    change_layout(commands, to, aspect, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, final_layout);
}

bool vulkan_copy_to_target(Device *base, const DeviceImage *color, const DeviceImage *depth,
                           const IsomarchVulkanTarget *target, IsomarchError *error) {
    static const char DOING[] = "copying a picture";
    VulkanCommands *commands = &((VulkanDevice *)base)->commands;
    vulkan_lock_queue(base);
    bool done = vulkan_commands_begin(commands, DOING, error);
    if (done)
        record_copy(commands, (const VulkanImage *)color, target->color, VK_IMAGE_ASPECT_COLOR_BIT,
                    VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    if (done && depth)
        record_copy(commands, (const VulkanImage *)depth, target->depth, VK_IMAGE_ASPECT_DEPTH_BIT,
                    VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    done = done && vulkan_commands_submit(commands, DOING, error);
    vulkan_unlock_queue(base);
    return done;
}
