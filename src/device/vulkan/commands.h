// Records commands, submits them and waits. One thread at a time may do so.

#pragma once

#include "device/vulkan/context.h"

// Zero may be destroyed.
typedef struct VulkanCommands {
    const VulkanContext *context;
    VkCommandPool pool;
    VkCommandBuffer buffer;
    VkFence fence;
    bool lost; // a driver need not keep saying so
} VulkanCommands;

bool vulkan_commands_create(VulkanCommands *commands, const VulkanContext *context, IsomarchError *error);
void vulkan_commands_destroy(VulkanCommands *commands);

// What is recorded next sees all that earlier submissions wrote. `doing` is as for vulkan_check.
bool vulkan_commands_begin(VulkanCommands *commands, const char *doing, IsomarchError *error);
// Makes later commands wait for the earlier ones, and see what they wrote.
void vulkan_commands_barrier(const VulkanCommands *commands);
// Returns once the commands have run, and the host can read what they wrote.
bool vulkan_commands_submit(VulkanCommands *commands, const char *doing, IsomarchError *error);
