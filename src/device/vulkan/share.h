// What a program that shares the Vulkan device needs of it.

#pragma once

#include "device/backend.h"

#define VK_NO_PROTOTYPES
#include "isomarch/vulkan.h"

Device *vulkan_create_shared(const IsomarchDeviceOptions *options, const IsomarchVulkanHooks *hooks,
                             IsomarchError *error);
IsomarchVulkanQueue vulkan_describe_queue(const Device *base);
void vulkan_lock_queue(Device *base);
void vulkan_unlock_queue(Device *base);
// Copies images of one channel to the target's. `depth` may be null.
bool vulkan_copy_to_target(Device *base, const DeviceImage *color, const DeviceImage *depth,
                           const IsomarchVulkanTarget *target, IsomarchError *error);
