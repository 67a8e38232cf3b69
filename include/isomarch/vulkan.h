// For a program that shares the library's Vulkan device, as an OpenXR application must: the runtime creates
// the device, and pictures go to its images without leaving the GPU.

#ifndef ISOMARCH_VULKAN_H
#define ISOMARCH_VULKAN_H

#include "isomarch/isomarch.h"

#include <vulkan/vulkan_core.h>

#ifdef __cplusplus
extern "C" {
#endif

// These are called in this order, in place of the library's own calls. It destroys what they create.
typedef struct IsomarchVulkanHooks {
    bool (*create_instance)(void *user, PFN_vkGetInstanceProcAddr find, const VkInstanceCreateInfo *info,
                            VkInstance *instance, IsomarchError *error);
    bool (*choose_physical)(void *user, VkInstance instance, VkPhysicalDevice *physical,
                            IsomarchError *error);
    bool (*create_device)(void *user, PFN_vkGetInstanceProcAddr find, VkPhysicalDevice physical,
                          const VkDeviceCreateInfo *info, VkDevice *device, IsomarchError *error);
    void *user;
} IsomarchVulkanHooks;

// The options' kind is ignored. The other calls here take only a GPU device, or a scene on one.
IsomarchDevice *isomarch_vulkan_create_device(const IsomarchDeviceOptions *options,
                                              const IsomarchVulkanHooks *hooks, IsomarchError *error);

typedef struct IsomarchVulkanQueue {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    uint32_t family; // of which the library uses the first queue
} IsomarchVulkanQueue;

IsomarchVulkanQueue isomarch_vulkan_queue(const IsomarchDevice *device);
// Between these, no thread of the library uses the queue, and the caller must not draw.
void isomarch_vulkan_lock_queue(IsomarchDevice *device);
void isomarch_vulkan_unlock_queue(IsomarchDevice *device);

// The images allow transfers to them, lose what they held, and are left in the layout of an attachment.
typedef struct IsomarchVulkanTarget {
    VkImage color; // R8G8B8A8_SRGB
    VkImage depth; // D32_SFLOAT, or none; it gets `near` over the depth along the eye's axis, and at most 1
    float near;
} IsomarchVulkanTarget;

// Copies one eye of the stereo frame last drawn to the top left of the images, and waits until that is done.
// Only the colour pass of a distance function has depth, and only without transparency.
bool isomarch_vulkan_copy_eye(IsomarchScene *scene, int eye, const IsomarchVulkanTarget *target,
                              IsomarchError *error);

#ifdef __cplusplus
}
#endif

#endif
