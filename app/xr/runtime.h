// The way into OpenXR: its loader, an instance of the runtime, a headset, and the GPU that it is plugged
// into.

#pragma once

#include "isomarch/vulkan.h"

#define XR_NO_PROTOTYPES
#define XR_USE_GRAPHICS_API_VULKAN
#include <openxr/openxr_platform.h>

// clang-format off
#define RUNTIME_FUNCTIONS(X)                                                                                 \
    X(AcquireSwapchainImage) X(AttachSessionActionSets) X(BeginFrame) X(BeginSession) X(CreateAction)        \
    X(CreateActionSet) X(CreateActionSpace) X(CreateReferenceSpace) X(CreateSession) X(CreateSwapchain)      \
    X(CreateVulkanDeviceKHR) X(CreateVulkanInstanceKHR) X(DestroyInstance) X(DestroySession) X(EndFrame)     \
    X(EndSession) X(EnumerateEnvironmentBlendModes) X(EnumerateSwapchainFormats) X(EnumerateSwapchainImages) \
    X(EnumerateViewConfigurationViews) X(GetActionStateBoolean) X(GetActionStateFloat)                       \
    X(GetActionStateVector2f) X(GetSystem) X(GetSystemProperties) X(GetVulkanGraphicsDevice2KHR)             \
    X(GetVulkanGraphicsRequirements2KHR) X(LocateSpace) X(LocateViews) X(PollEvent) X(ReleaseSwapchainImage) \
    X(RequestExitSession) X(ResultToString) X(StringToPath) X(SuggestInteractionProfileBindings)             \
    X(SyncActions) X(WaitFrame) X(WaitSwapchainImage)
// clang-format on

// NOLINTBEGIN(readability-identifier-naming): the names are OpenXR's
typedef struct RuntimeApi {
#define RUNTIME_MEMBER(name) PFN_xr##name name;
    RUNTIME_FUNCTIONS(RUNTIME_MEMBER)
#undef RUNTIME_MEMBER
} RuntimeApi;
// NOLINTEND(readability-identifier-naming)

enum { EYE_COUNT = 2 };

// Zero is closed.
typedef struct Runtime {
    RuntimeApi api;
    XrInstance instance;
    XrSystemId system;
    char headset_name[XR_MAX_SYSTEM_NAME_SIZE];
    XrViewConfigurationView eye; // the sizes that the left eye takes, which serve for both
    XrEnvironmentBlendMode blend_mode;
    bool takes_depth, tracks_gaze;
    IsomarchDevice *device;
    bool is_gone; // a call failed because the headset or the runtime is away, and it may come back
} Runtime;

// Close the runtime whether or not this succeeds.
bool runtime_open(Runtime *runtime, const IsomarchDeviceOptions *options, IsomarchError *error);
void runtime_close(Runtime *runtime);

// Whether the result is a success. `doing` completes "... while", as in "starting a session".
bool runtime_check(Runtime *runtime, XrResult result, const char *doing, IsomarchError *error);
