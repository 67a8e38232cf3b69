// The runtime may use the Vulkan queue as a frame begins and ends, so those calls keep the loader's thread
// off it.

#include "xr/session.h"

#include "live/support.h"

#include <stdio.h>

bool session_open(Session *session, Runtime *runtime, IsomarchError *error) {
    *session = (Session){.runtime = runtime};
    IsomarchVulkanQueue queue = isomarch_vulkan_queue(runtime->device);
    XrGraphicsBindingVulkan2KHR binding = {.type = XR_TYPE_GRAPHICS_BINDING_VULKAN2_KHR,
                                           .instance = queue.instance,
                                           .physicalDevice = queue.physical,
                                           .device = queue.device,
                                           .queueFamilyIndex = queue.family};
    XrSessionCreateInfo info = {
        .type = XR_TYPE_SESSION_CREATE_INFO, .next = &binding, .systemId = runtime->system};
    XrReferenceSpaceCreateInfo room = {.type = XR_TYPE_REFERENCE_SPACE_CREATE_INFO,
                                       .referenceSpaceType = XR_REFERENCE_SPACE_TYPE_LOCAL,
                                       .poseInReferenceSpace.orientation.w = 1};
    XrResult result = runtime->api.CreateSession(runtime->instance, &info, &session->handle);
    if (!result) result = runtime->api.CreateReferenceSpace(session->handle, &room, &session->room);
    return runtime_check(runtime, result, "starting a session", error);
}

void session_close(Session *session) {
    if (session->handle) session->runtime->api.DestroySession(session->handle);
    *session = (Session){};
}

// ---- The life cycle ----

static XrResult enter_state(Session *session, XrSessionState state) {
    const RuntimeApi *api = &session->runtime->api;
    XrSessionBeginInfo begin = {.type = XR_TYPE_SESSION_BEGIN_INFO,
                                .primaryViewConfigurationType = XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO};
    session->state = state;
    switch (state) {
    case XR_SESSION_STATE_READY:
        session->is_running = true;
        return api->BeginSession(session->handle, &begin);
    case XR_SESSION_STATE_FOCUSED:
        fputs("The headset shows the scene, and its controllers are live.\n", stderr);
        break;
    case XR_SESSION_STATE_STOPPING:
        session->is_running = false;
        session->is_over = session->is_leaving;
        if (!session->is_leaving) fputs("The headset has stopped showing the scene.\n", stderr);
        return api->EndSession(session->handle);
    case XR_SESSION_STATE_EXITING: session->is_over = true; break;
    case XR_SESSION_STATE_LOSS_PENDING: return XR_ERROR_SESSION_LOST;
    default: break;
    }
    return XR_SUCCESS;
}

bool session_poll(Session *session, IsomarchError *error) {
    Runtime *runtime = session->runtime;
    XrResult result = XR_SUCCESS;
    while (result == XR_SUCCESS) {
        union {
            XrEventDataBuffer any;
            XrEventDataSessionStateChanged change;
        } event = {.any.type = XR_TYPE_EVENT_DATA_BUFFER};
        result = runtime->api.PollEvent(runtime->instance, &event.any);
        if (result) break;
        if (event.any.type == XR_TYPE_EVENT_DATA_INSTANCE_LOSS_PENDING) result = XR_ERROR_INSTANCE_LOST;
        if (event.any.type == XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED)
            result = enter_state(session, event.change.state);
    }
    return runtime_check(runtime, result, "following the session", error);
}

bool session_leave(Session *session, IsomarchError *error) {
    if (session->is_leaving) return true;
    session->is_leaving = true;
    session->is_over |= !session->is_running;
    return session->is_over ||
           runtime_check(session->runtime, session->runtime->api.RequestExitSession(session->handle),
                         "ending the session", error);
}

// ---- Frames ----

static XrResult locate_eyes(const Session *session, SessionFrame *frame) {
    const XrViewStateFlags known = XR_VIEW_STATE_ORIENTATION_VALID_BIT | XR_VIEW_STATE_POSITION_VALID_BIT;
    XrViewLocateInfo info = {.type = XR_TYPE_VIEW_LOCATE_INFO,
                             .viewConfigurationType = XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO,
                             .displayTime = frame->time,
                             .space = session->room};
    XrViewState state = {.type = XR_TYPE_VIEW_STATE};
    uint32_t count;
    XrResult result =
        session->runtime->api.LocateViews(session->handle, &info, &state, EYE_COUNT, &count, frame->eyes);
    frame->is_wanted = (state.viewStateFlags & known) == known;
    return result;
}

bool session_begin_frame(Session *session, SessionFrame *frame, IsomarchError *error) {
    static const char DOING[] = "beginning a frame";
    Runtime *runtime = session->runtime;
    XrFrameState state = {.type = XR_TYPE_FRAME_STATE};
    if (!runtime_check(runtime, runtime->api.WaitFrame(session->handle, nullptr, &state), DOING, error))
        return false;
    *frame = (SessionFrame){state.predictedDisplayTime, state.predictedDisplayPeriod,
                            .eyes = {{.type = XR_TYPE_VIEW}, {.type = XR_TYPE_VIEW}}};
    isomarch_vulkan_lock_queue(runtime->device);
    XrResult result = runtime->api.BeginFrame(session->handle, nullptr);
    isomarch_vulkan_unlock_queue(runtime->device);
    if (XR_SUCCEEDED(result) && state.shouldRender) result = locate_eyes(session, frame);
    return runtime_check(runtime, result, DOING, error);
}

bool session_end_frame(Session *session, const SessionFrame *frame,
                       const XrCompositionLayerProjectionView *views, IsomarchError *error) {
    Runtime *runtime = session->runtime;
    XrCompositionLayerProjection layer = {.type = XR_TYPE_COMPOSITION_LAYER_PROJECTION,
                                          .space = session->room,
                                          .viewCount = EYE_COUNT,
                                          .views = views};
    const XrCompositionLayerBaseHeader *layers[] = {(const XrCompositionLayerBaseHeader *)&layer};
    XrFrameEndInfo info = {.type = XR_TYPE_FRAME_END_INFO,
                           .displayTime = frame->time,
                           .environmentBlendMode = runtime->blend_mode,
                           .layerCount = views ? 1 : 0,
                           .layers = views ? layers : nullptr};
    isomarch_vulkan_lock_queue(runtime->device);
    XrResult result = runtime->api.EndFrame(session->handle, &info);
    isomarch_vulkan_unlock_queue(runtime->device);
    return runtime_check(runtime, result, "ending a frame", error);
}
