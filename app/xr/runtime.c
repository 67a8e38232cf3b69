// The loader is opened when a headset is wanted, and is not linked, so the program starts on machines without
// it.

#include "xr/runtime.h"

#include "live/support.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char STARTING[] = "starting";

bool runtime_check(Runtime *runtime, XrResult result, const char *doing, IsomarchError *error) {
    if (XR_SUCCEEDED(result)) return true;
    runtime->is_gone |= result == XR_ERROR_SESSION_LOST || result == XR_ERROR_INSTANCE_LOST ||
                        result == XR_ERROR_FORM_FACTOR_UNAVAILABLE;
    char name[XR_MAX_RESULT_STRING_SIZE];
    if (!runtime->instance || XR_FAILED(runtime->api.ResultToString(runtime->instance, result, name)))
        snprintf(name, sizeof name, "XrResult %d", (int)result);
    return report_error(error, "OpenXR failed while %s (%s)", doing, name);
}

// ---- The instance ----

static bool refuse_missing_runtime(IsomarchError *error) {
    return report_error(
        error,
        "no OpenXR runtime answers. Install and start one: Monado (on Debian 13, monado-service and\n"
        "libopenxr1-monado), WiVRn for a standalone headset, or SteamVR. XR_RUNTIME_JSON chooses among\n"
        "several. Without a headset, 'isomarch view --stereo' shows both eyes.");
}

// The loader is never unloaded, since runtimes leave handlers to be run at exit.
static PFN_xrGetInstanceProcAddr open_loader(IsomarchError *error) {
    void *library = dlopen("libopenxr_loader.so.1", RTLD_NOW | RTLD_LOCAL);
    void *entry = library ? dlsym(library, "xrGetInstanceProcAddr") : nullptr;
    if (!entry)
        report_error(
            error,
            "a headset needs the OpenXR loader (on Debian, libopenxr-loader1), and a runtime such as\n"
            "Monado, WiVRn or SteamVR: %s",
            dlerror());
    PFN_xrGetInstanceProcAddr find;
    memcpy(&find, &entry, sizeof entry); // ISO C has no cast for this
    return find;
}

static PFN_xrVoidFunction find_function(PFN_xrGetInstanceProcAddr find, XrInstance instance,
                                        const char *name) {
    PFN_xrVoidFunction function = nullptr;
    find(instance, name, &function);
    return function;
}

#define FIND(instance, name) ((PFN_xr##name)find_function(find, instance, "xr" #name))

// Returns whether a runtime answered.
static bool find_extensions(PFN_xrGetInstanceProcAddr find, Runtime *runtime, bool *has_vulkan) {
    PFN_xrEnumerateInstanceExtensionProperties enumerate =
        FIND(nullptr, EnumerateInstanceExtensionProperties);
    uint32_t count = 0;
    if (XR_FAILED(enumerate(nullptr, 0, &count, nullptr))) return false;
    XrExtensionProperties *offered = allocate(count * sizeof *offered);
    for (uint32_t i = 0; i < count; i++) offered[i].type = XR_TYPE_EXTENSION_PROPERTIES;
    bool answered = XR_SUCCEEDED(enumerate(nullptr, count, &count, offered));
    for (uint32_t i = 0; answered && i < count; i++) {
        const char *name = offered[i].extensionName;
        *has_vulkan |= !strcmp(name, XR_KHR_VULKAN_ENABLE2_EXTENSION_NAME);
        runtime->takes_depth |= !strcmp(name, XR_KHR_COMPOSITION_LAYER_DEPTH_EXTENSION_NAME);
        runtime->tracks_gaze |= !strcmp(name, XR_EXT_EYE_GAZE_INTERACTION_EXTENSION_NAME);
    }
    free(offered);
    return answered;
}

static bool create_instance(Runtime *runtime, IsomarchError *error) {
    PFN_xrGetInstanceProcAddr find = open_loader(error);
    bool has_vulkan = false;
    if (!find) return false;
    if (!find_extensions(find, runtime, &has_vulkan)) return refuse_missing_runtime(error);
    if (!has_vulkan)
        return report_error(error, "the OpenXR runtime lacks " XR_KHR_VULKAN_ENABLE2_EXTENSION_NAME);
    const char *names[3] = {XR_KHR_VULKAN_ENABLE2_EXTENSION_NAME};
    XrInstanceCreateInfo info = {.type = XR_TYPE_INSTANCE_CREATE_INFO,
                                 .applicationInfo = {"isomarch", .apiVersion = XR_MAKE_VERSION(1, 0, 0)},
                                 .enabledExtensionCount = 1,
                                 .enabledExtensionNames = names};
    if (runtime->takes_depth)
        names[info.enabledExtensionCount++] = XR_KHR_COMPOSITION_LAYER_DEPTH_EXTENSION_NAME;
    if (runtime->tracks_gaze)
        names[info.enabledExtensionCount++] = XR_EXT_EYE_GAZE_INTERACTION_EXTENSION_NAME;
    XrInstance instance;
    XrResult result = FIND(nullptr, CreateInstance)(&info, &instance);
    // The second is what Monado says when its service is not running.
    if (result == XR_ERROR_RUNTIME_UNAVAILABLE || result == XR_ERROR_RUNTIME_FAILURE)
        return refuse_missing_runtime(error);
    if (!runtime_check(runtime, result, STARTING, error)) return false;
    runtime->instance = instance;
#define LOAD(name) runtime->api.name = FIND(instance, name);
    RUNTIME_FUNCTIONS(LOAD)
#undef LOAD
    return true;
}

// ---- The headset ----

static XrResult describe_headset(Runtime *runtime) {
    const RuntimeApi *api = &runtime->api;
    XrSystemEyeGazeInteractionPropertiesEXT gaze = {.type =
                                                        XR_TYPE_SYSTEM_EYE_GAZE_INTERACTION_PROPERTIES_EXT};
    XrSystemProperties system = {.type = XR_TYPE_SYSTEM_PROPERTIES,
                                 .next = runtime->tracks_gaze ? &gaze : nullptr};
    XrViewConfigurationView eyes[EYE_COUNT] = {{.type = XR_TYPE_VIEW_CONFIGURATION_VIEW},
                                               {.type = XR_TYPE_VIEW_CONFIGURATION_VIEW}};
    XrEnvironmentBlendMode modes[3] = {}; // as many as there are, with the runtime's favourite first
    uint32_t count;
    XrResult result = api->GetSystemProperties(runtime->instance, runtime->system, &system);
    if (!result)
        result = api->EnumerateViewConfigurationViews(runtime->instance, runtime->system,
                                                      XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO, EYE_COUNT,
                                                      &count, eyes);
    if (!result)
        result = api->EnumerateEnvironmentBlendModes(runtime->instance, runtime->system,
                                                     XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO,
                                                     COUNT_OF(modes), &count, modes);
    memcpy(runtime->headset_name, system.systemName, sizeof runtime->headset_name);
    runtime->tracks_gaze = gaze.supportsEyeGazeInteraction;
    runtime->eye = eyes[0];
    runtime->blend_mode = modes[0];
    return result;
}

static bool find_headset(Runtime *runtime, IsomarchError *error) {
    XrSystemGetInfo wanted = {.type = XR_TYPE_SYSTEM_GET_INFO,
                              .formFactor = XR_FORM_FACTOR_HEAD_MOUNTED_DISPLAY};
    XrGraphicsRequirementsVulkan2KHR needs = {.type = XR_TYPE_GRAPHICS_REQUIREMENTS_VULKAN2_KHR};
    XrResult result = runtime->api.GetSystem(runtime->instance, &wanted, &runtime->system);
    if (!result) result = describe_headset(runtime);
    // A session is refused unless this was asked.
    if (!result)
        result = runtime->api.GetVulkanGraphicsRequirements2KHR(runtime->instance, runtime->system, &needs);
    return runtime_check(runtime, result, "looking for a headset", error);
}

// ---- The GPU ----

static bool check_both(Runtime *runtime, XrResult result, VkResult vulkan, IsomarchError *error) {
    if (!runtime_check(runtime, result, "opening the GPU", error)) return false;
    return !vulkan ||
           report_error(error, "Vulkan failed while opening the headset's GPU (VkResult %d)", (int)vulkan);
}

static bool create_vulkan_instance(void *user, PFN_vkGetInstanceProcAddr find,
                                   const VkInstanceCreateInfo *info, VkInstance *instance,
                                   IsomarchError *error) {
    Runtime *runtime = user;
    XrVulkanInstanceCreateInfoKHR request = {.type = XR_TYPE_VULKAN_INSTANCE_CREATE_INFO_KHR,
                                             .systemId = runtime->system,
                                             .pfnGetInstanceProcAddr = find,
                                             .vulkanCreateInfo = info};
    VkResult vulkan = VK_SUCCESS;
    XrResult result = runtime->api.CreateVulkanInstanceKHR(runtime->instance, &request, instance, &vulkan);
    return check_both(runtime, result, vulkan, error);
}

static bool choose_physical(void *user, VkInstance instance, VkPhysicalDevice *physical,
                            IsomarchError *error) {
    Runtime *runtime = user;
    XrVulkanGraphicsDeviceGetInfoKHR request = {.type = XR_TYPE_VULKAN_GRAPHICS_DEVICE_GET_INFO_KHR,
                                                .systemId = runtime->system,
                                                .vulkanInstance = instance};
    return check_both(runtime,
                      runtime->api.GetVulkanGraphicsDevice2KHR(runtime->instance, &request, physical),
                      VK_SUCCESS, error);
}

static bool create_vulkan_device(void *user, PFN_vkGetInstanceProcAddr find, VkPhysicalDevice physical,
                                 const VkDeviceCreateInfo *info, VkDevice *device, IsomarchError *error) {
    Runtime *runtime = user;
    XrVulkanDeviceCreateInfoKHR request = {.type = XR_TYPE_VULKAN_DEVICE_CREATE_INFO_KHR,
                                           .systemId = runtime->system,
                                           .pfnGetInstanceProcAddr = find,
                                           .vulkanPhysicalDevice = physical,
                                           .vulkanCreateInfo = info};
    VkResult vulkan = VK_SUCCESS;
    XrResult result = runtime->api.CreateVulkanDeviceKHR(runtime->instance, &request, device, &vulkan);
    return check_both(runtime, result, vulkan, error);
}

bool runtime_open(Runtime *runtime, const IsomarchDeviceOptions *options, IsomarchError *error) {
    if (!create_instance(runtime, error) || !find_headset(runtime, error)) return false;
    IsomarchVulkanHooks hooks = {create_vulkan_instance, choose_physical, create_vulkan_device, runtime};
    return (runtime->device = isomarch_vulkan_create_device(options, &hooks, error));
}

void runtime_close(Runtime *runtime) {
    isomarch_device_destroy(runtime->device);
    if (runtime->instance) runtime->api.DestroyInstance(runtime->instance);
    *runtime = (Runtime){};
}
