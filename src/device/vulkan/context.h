// The way into Vulkan: its loader, an instance, a physical device and a logical one.

#pragma once

#include "base/error.h"

#define VK_NO_PROTOTYPES
#include "isomarch/vulkan.h"

#define VULKAN_INSTANCE_FUNCTIONS(X)                                                                         \
    X(DestroyInstance)                                                                                       \
    X(EnumeratePhysicalDevices)                                                                              \
    X(GetPhysicalDeviceProperties)                                                                           \
    X(GetPhysicalDeviceProperties2)                                                                          \
    X(GetPhysicalDeviceMemoryProperties)                                                                     \
    X(GetPhysicalDeviceQueueFamilyProperties)                                                                \
    X(CreateDevice)                                                                                          \
    X(GetDeviceProcAddr)

#define VULKAN_DEVICE_FUNCTIONS(X)                                                                           \
    X(DestroyDevice)                                                                                         \
    X(GetDeviceQueue)                                                                                        \
    X(DeviceWaitIdle)                                                                                        \
    X(QueueSubmit)                                                                                           \
    X(AllocateMemory)                                                                                        \
    X(FreeMemory)                                                                                            \
    X(MapMemory)                                                                                             \
    X(CreateBuffer)                                                                                          \
    X(DestroyBuffer)                                                                                         \
    X(GetBufferMemoryRequirements)                                                                           \
    X(BindBufferMemory)                                                                                      \
    X(CreateShaderModule)                                                                                    \
    X(DestroyShaderModule)                                                                                   \
    X(CreateDescriptorSetLayout)                                                                             \
    X(DestroyDescriptorSetLayout)                                                                            \
    X(CreatePipelineLayout)                                                                                  \
    X(DestroyPipelineLayout)                                                                                 \
    X(CreateComputePipelines)                                                                                \
    X(DestroyPipeline)                                                                                       \
    X(CreateDescriptorPool)                                                                                  \
    X(DestroyDescriptorPool)                                                                                 \
    X(AllocateDescriptorSets)                                                                                \
    X(UpdateDescriptorSets)                                                                                  \
    X(CreateQueryPool)                                                                                       \
    X(DestroyQueryPool)                                                                                      \
    X(GetQueryPoolResults)                                                                                   \
    X(CreateFence)                                                                                           \
    X(DestroyFence)                                                                                          \
    X(ResetFences)                                                                                           \
    X(WaitForFences)                                                                                         \
    X(CreateCommandPool)                                                                                     \
    X(DestroyCommandPool)                                                                                    \
    X(ResetCommandPool)                                                                                      \
    X(AllocateCommandBuffers)                                                                                \
    X(BeginCommandBuffer)                                                                                    \
    X(EndCommandBuffer)                                                                                      \
    X(CmdPipelineBarrier)                                                                                    \
    X(CmdCopyBuffer)                                                                                         \
    X(CmdCopyBufferToImage)                                                                                  \
    X(CmdFillBuffer)                                                                                         \
    X(CmdUpdateBuffer)                                                                                       \
    X(CmdResetQueryPool)                                                                                     \
    X(CmdWriteTimestamp)                                                                                     \
    X(CmdBindPipeline)                                                                                       \
    X(CmdBindDescriptorSets)                                                                                 \
    X(CmdPushConstants)                                                                                      \
    X(CmdDispatch)

// Every Vulkan call goes through this table.
// NOLINTBEGIN(readability-identifier-naming): the names are Vulkan's
typedef struct VulkanApi {
#define VULKAN_MEMBER(name) PFN_vk##name name;
    VULKAN_MEMBER(GetInstanceProcAddr)
    VULKAN_INSTANCE_FUNCTIONS(VULKAN_MEMBER)
    VULKAN_DEVICE_FUNCTIONS(VULKAN_MEMBER)
#undef VULKAN_MEMBER
} VulkanApi;
// NOLINTEND(readability-identifier-naming)

enum {
    VULKAN_MAX_ADAPTERS = 32,
    VULKAN_STORAGE_BUFFERS = 12, // that a kernel binds
};

// A physical device that can run kernels.
typedef struct VulkanAdapter {
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t queue_family, timestamp_bits;
    bool preserves_nan; // whether it has the execution mode SignedZeroInfNanPreserve
} VulkanAdapter;

// Zero is a closed context.
typedef struct VulkanContext {
    const IsomarchVulkanHooks *hooks; // while it opens; may be null
    void *library;
    VulkanApi api;
    VkInstance instance;
    VulkanAdapter adapter;
    VkDevice logical;
    VkQueue queue;
} VulkanContext;

// A context opens in three steps, one for each hook. Close it whether or not they succeed.
bool vulkan_open_instance(VulkanContext *context, IsomarchError *error);
// Returns how many there are, and puts the preferred ones first.
size_t vulkan_find_adapters(const VulkanContext *context, VulkanAdapter adapters[VULKAN_MAX_ADAPTERS]);
// For a context with hooks, in place of that.
bool vulkan_ask_for_adapter(const VulkanContext *context, VulkanAdapter *adapter, IsomarchError *error);
bool vulkan_open_logical_device(VulkanContext *context, const VulkanAdapter *adapter, IsomarchError *error);
void vulkan_close(VulkanContext *context);

// Whether the machine has a device file through which a driver could reach a GPU. Vulkan itself can say that
// there is none only after loading every installed driver.
bool vulkan_may_have_hardware(void);

static inline bool vulkan_is_software(const VulkanAdapter *adapter) {
    return adapter->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

// Whether the result is a success. `doing` completes "... while", as in "compiling a kernel".
bool vulkan_check(VkResult result, const char *doing, IsomarchError *error);
