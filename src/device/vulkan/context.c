// Opens Vulkan at run time, and chooses among its devices.

#include "device/vulkan/context.h"

#include "base/arena.h"

#include <dirent.h>
#include <dlfcn.h>
#include <string.h>

enum { API_VERSION = VK_API_VERSION_1_2, MAX_QUEUE_FAMILIES = 16 };

bool vulkan_check(VkResult result, const char *doing, IsomarchError *error) {
    switch (result) {
    case VK_SUCCESS: return true;
    case VK_ERROR_DEVICE_LOST:
        return error_set(error, "the GPU was lost while %s: its driver reset it, or it was removed", doing);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return error_set(error, "the GPU ran out of memory while %s", doing);
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return error_set(error, "the GPU's driver ran out of host memory while %s", doing);
    case VK_ERROR_INCOMPATIBLE_DRIVER: return error_set(error, "no Vulkan driver is installed");
    default: return error_set(error, "Vulkan failed while %s (VkResult %d)", doing, (int)result);
    }
}

static bool has_file(const char *folder, const char *prefix) {
    DIR *entries = opendir(folder);
    if (!entries) return false;
    const struct dirent *entry = readdir(entries);
    while (entry && strncmp(entry->d_name, prefix, strlen(prefix)) != 0) entry = readdir(entries);
    bool found = entry != nullptr;
    closedir(entries);
    return found;
}

bool vulkan_may_have_hardware(void) {
    // Drivers outside the kernel's own: NVIDIA's, Tegra's, Windows's under WSL, Qualcomm's and Arm's.
    static const char *const others[] = {"nvidia", "nvhost", "dxg", "kgsl", "mali"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (has_file("/dev", others[i])) return true;
    return has_file("/dev/dri", "renderD");
}

static bool open_loader(VulkanContext *context, IsomarchError *error) {
    context->library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
    void *entry = context->library ? dlsym(context->library, "vkGetInstanceProcAddr") : nullptr;
    if (!entry) return error_set(error, "Vulkan is not installed: %s", dlerror());
    memcpy(&context->api.GetInstanceProcAddr, &entry, sizeof entry); // ISO C has no cast for this
    return true;
}

bool vulkan_open_instance(VulkanContext *context, IsomarchError *error) {
    if (!open_loader(context, error)) return false;
    VulkanApi *api = &context->api;
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "isomarch",
                                     .apiVersion = API_VERSION};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    PFN_vkCreateInstance create = (PFN_vkCreateInstance)api->GetInstanceProcAddr(nullptr, "vkCreateInstance");
    VkInstance instance;
    const IsomarchVulkanHooks *hooks = context->hooks;
    if (hooks ? !hooks->create_instance(hooks->user, api->GetInstanceProcAddr, &info, &instance, error)
              : !vulkan_check(create(&info, nullptr, &instance), "starting", error))
        return false;
    context->instance = instance;
#define LOAD(name) api->name = (PFN_vk##name)api->GetInstanceProcAddr(instance, "vk" #name);
    VULKAN_INSTANCE_FUNCTIONS(LOAD)
#undef LOAD
    return true;
}

// The first family that computes also draws, on every desktop driver, so a window or headset can share it.
static bool find_queue_family(const VulkanApi *api, VulkanAdapter *adapter) {
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    api->GetPhysicalDeviceQueueFamilyProperties(adapter->physical, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if (!(families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) || !families[i].timestampValidBits) continue;
        adapter->queue_family = i;
        adapter->timestamp_bits = families[i].timestampValidBits;
        return true;
    }
    return false;
}

// Returns whether the device can run kernels.
static bool describe_adapter(const VulkanApi *api, VkPhysicalDevice physical, VulkanAdapter *adapter) {
    *adapter = (VulkanAdapter){.physical = physical};
    api->GetPhysicalDeviceProperties(physical, &adapter->properties);
    if (adapter->properties.apiVersion < API_VERSION ||
        adapter->properties.limits.maxPerStageDescriptorStorageBuffers < VULKAN_STORAGE_BUFFERS)
        return false;
    VkPhysicalDeviceFloatControlsProperties floats = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
    VkPhysicalDeviceProperties2 more = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                        .pNext = &floats};
    api->GetPhysicalDeviceProperties2(physical, &more);
    adapter->preserves_nan = floats.shaderSignedZeroInfNanPreserveFloat32;
    api->GetPhysicalDeviceMemoryProperties(physical, &adapter->memory);
    return find_queue_family(api, adapter);
}

size_t vulkan_find_adapters(const VulkanContext *context, VulkanAdapter adapters[VULKAN_MAX_ADAPTERS]) {
    static const VkPhysicalDeviceType preferred[] = {
        VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
        VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, VK_PHYSICAL_DEVICE_TYPE_OTHER, VK_PHYSICAL_DEVICE_TYPE_CPU};
    VkPhysicalDevice physicals[VULKAN_MAX_ADAPTERS];
    uint32_t count = VULKAN_MAX_ADAPTERS;
    if (context->api.EnumeratePhysicalDevices(context->instance, &count, physicals) < 0) return 0;
    size_t found = 0;
    for (size_t rank = 0; rank < COUNT_OF(preferred); rank++) {
        for (uint32_t i = 0; i < count; i++) {
            VulkanAdapter adapter;
            if (describe_adapter(&context->api, physicals[i], &adapter) &&
                adapter.properties.deviceType == preferred[rank])
                adapters[found++] = adapter;
        }
    }
    return found;
}

bool vulkan_ask_for_adapter(const VulkanContext *context, VulkanAdapter *adapter, IsomarchError *error) {
    VkPhysicalDevice physical;
    if (!context->hooks->choose_physical(context->hooks->user, context->instance, &physical, error))
        return false;
    return describe_adapter(&context->api, physical, adapter) ||
           error_set(error, "%s does not support Vulkan 1.2 compute", adapter->properties.deviceName);
}

bool vulkan_open_logical_device(VulkanContext *context, const VulkanAdapter *adapter, IsomarchError *error) {
    VulkanApi *api = &context->api;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = adapter->queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){0.5F}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    VkDevice logical;
    const IsomarchVulkanHooks *hooks = context->hooks;
    if (hooks ? !hooks->create_device(hooks->user, api->GetInstanceProcAddr, adapter->physical, &info,
                                      &logical, error)
              : !vulkan_check(api->CreateDevice(adapter->physical, &info, nullptr, &logical), "starting",
                              error))
        return false;
    context->adapter = *adapter;
    context->logical = logical;
#define LOAD(name) api->name = (PFN_vk##name)api->GetDeviceProcAddr(logical, "vk" #name);
    VULKAN_DEVICE_FUNCTIONS(LOAD)
#undef LOAD
    api->GetDeviceQueue(logical, adapter->queue_family, 0, &context->queue);
    return true;
}

void vulkan_close(VulkanContext *context) {
    if (context->logical) context->api.DestroyDevice(context->logical, nullptr);
    if (context->instance) context->api.DestroyInstance(context->instance, nullptr);
    if (context->library) dlclose(context->library);
    *context = (VulkanContext){};
}
