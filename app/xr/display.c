// Swapchains keep their size. A smaller picture fills their top left, and the runtime stretches it as it
// corrects for the lenses.

#include "xr/display.h"

#include "live/support.h"

#include <stdlib.h>

static const char OPENING[] = "making the headset's images", SHOWING[] = "handing over a picture";
static const float NEAR_METRES = 0.05F;

static XrResult find_formats(const Session *session, bool *has_color, bool *has_depth) {
    PFN_xrEnumerateSwapchainFormats enumerate = session->runtime->api.EnumerateSwapchainFormats;
    uint32_t count = 0;
    XrResult result = enumerate(session->handle, 0, &count, nullptr);
    int64_t *formats = allocate(count * sizeof *formats);
    if (!result) result = enumerate(session->handle, count, &count, formats);
    for (uint32_t i = 0; !result && i < count; i++) {
        *has_color |= formats[i] == VK_FORMAT_R8G8B8A8_SRGB;
        *has_depth |= formats[i] == VK_FORMAT_D32_SFLOAT && session->runtime->takes_depth;
    }
    free(formats);
    return result;
}

static bool create_swapchain(const Display *display, Swapchain *swapchain, VkFormat format,
                             XrSwapchainUsageFlags usage, IsomarchError *error) {
    Runtime *runtime = display->session->runtime;
    XrSwapchainCreateInfo info = {.type = XR_TYPE_SWAPCHAIN_CREATE_INFO,
                                  .usageFlags = usage | XR_SWAPCHAIN_USAGE_TRANSFER_DST_BIT,
                                  .format = format,
                                  .sampleCount = 1,
                                  .width = (uint32_t)display->width,
                                  .height = (uint32_t)display->height,
                                  .faceCount = 1,
                                  .arraySize = 1,
                                  .mipCount = 1};
    for (int i = 0; i < DISPLAY_MOST_IMAGES; i++)
        swapchain->images[i].type = XR_TYPE_SWAPCHAIN_IMAGE_VULKAN2_KHR;
    uint32_t count;
    XrResult result = runtime->api.CreateSwapchain(display->session->handle, &info, &swapchain->handle);
    if (!result)
        result = runtime->api.EnumerateSwapchainImages(swapchain->handle, DISPLAY_MOST_IMAGES, &count,
                                                       (XrSwapchainImageBaseHeader *)swapchain->images);
    return runtime_check(runtime, result, OPENING, error);
}

bool display_open(Display *display, Session *session, int width, int height, IsomarchError *error) {
    const XrViewConfigurationView *eye = &session->runtime->eye;
    *display = (Display){.session = session,
                         .width = width ? width : (int)eye->recommendedImageRectWidth,
                         .height = height ? height : (int)eye->recommendedImageRectHeight};
    if ((uint32_t)width > eye->maxImageRectWidth || (uint32_t)height > eye->maxImageRectHeight)
        return report_error(error, "this headset takes at most %ux%u an eye", eye->maxImageRectWidth,
                            eye->maxImageRectHeight);
    bool has_color = false, has_depth = false;
    if (!runtime_check(session->runtime, find_formats(session, &has_color, &has_depth), OPENING, error))
        return false;
    if (!has_color) return report_error(error, "the OpenXR runtime takes no images in R8G8B8A8_SRGB");
    bool made = true;
    for (int i = 0; made && i < EYE_COUNT; i++)
        made = create_swapchain(display, &display->colors[i], VK_FORMAT_R8G8B8A8_SRGB,
                                XR_SWAPCHAIN_USAGE_COLOR_ATTACHMENT_BIT, error) &&
               (!has_depth || create_swapchain(display, &display->depths[i], VK_FORMAT_D32_SFLOAT,
                                               XR_SWAPCHAIN_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, error));
    return made;
}

// Acquiring and releasing may use the Vulkan queue.
static bool acquire(Runtime *runtime, const Swapchain *swapchain, VkImage *image, IsomarchError *error) {
    XrSwapchainImageWaitInfo wait = {.type = XR_TYPE_SWAPCHAIN_IMAGE_WAIT_INFO,
                                     .timeout = XR_INFINITE_DURATION};
    uint32_t index = 0;
    isomarch_vulkan_lock_queue(runtime->device);
    XrResult result = runtime->api.AcquireSwapchainImage(swapchain->handle, nullptr, &index);
    if (XR_SUCCEEDED(result)) result = runtime->api.WaitSwapchainImage(swapchain->handle, &wait);
    isomarch_vulkan_unlock_queue(runtime->device);
    *image = swapchain->images[index].image;
    return runtime_check(runtime, result, SHOWING, error);
}

static bool release(Runtime *runtime, const Swapchain *swapchain, IsomarchError *error) {
    isomarch_vulkan_lock_queue(runtime->device);
    XrResult result = runtime->api.ReleaseSwapchainImage(swapchain->handle, nullptr);
    isomarch_vulkan_unlock_queue(runtime->device);
    return runtime_check(runtime, result, SHOWING, error);
}

static void describe_eye(Display *display, int eye, const XrView *view, XrExtent2Di extent, bool has_depth) {
    display->depth_views[eye] = (XrCompositionLayerDepthInfoKHR){
        .type = XR_TYPE_COMPOSITION_LAYER_DEPTH_INFO_KHR,
        .subImage = {.swapchain = display->depths[eye].handle, .imageRect.extent = extent},
        .maxDepth = 1,
        .nearZ = INFINITY, // the distance at a depth of 0
        .farZ = NEAR_METRES};
    display->views[eye] = (XrCompositionLayerProjectionView){
        .type = XR_TYPE_COMPOSITION_LAYER_PROJECTION_VIEW,
        .next = has_depth ? &display->depth_views[eye] : nullptr,
        .pose = view->pose,
        .fov = view->fov,
        .subImage = {.swapchain = display->colors[eye].handle, .imageRect.extent = extent}};
}

bool display_take(Display *display, const SessionFrame *frame, IsomarchScene *scene,
                  const IsomarchFrame *drawn, float scale, IsomarchError *error) {
    Runtime *runtime = display->session->runtime;
    bool has_depth = display->depths[0].handle && drawn->pass == ISOMARCH_PASS_COLOR &&
                     !isomarch_scene_info(scene).is_shader;
    bool taken = true;
    for (int eye = 0; taken && eye < EYE_COUNT; eye++) {
        const Swapchain *color = &display->colors[eye], *depth = &display->depths[eye];
        IsomarchVulkanTarget target = {.near = NEAR_METRES * scale};
        taken = acquire(runtime, color, &target.color, error) &&
                (!has_depth || acquire(runtime, depth, &target.depth, error)) &&
                isomarch_vulkan_copy_eye(scene, eye, &target, error) && release(runtime, color, error) &&
                (!has_depth || release(runtime, depth, error));
        describe_eye(display, eye, &frame->eyes[eye], (XrExtent2Di){drawn->width / EYE_COUNT, drawn->height},
                     has_depth);
    }
    return taken;
}
