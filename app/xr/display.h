// The images that the runtime shows, and the way of a picture into them.

#pragma once

#include "xr/session.h"

enum { DISPLAY_MOST_IMAGES = 16 };

typedef struct Swapchain {
    XrSwapchain handle; // or none
    XrSwapchainImageVulkan2KHR images[DISPLAY_MOST_IMAGES];
} Swapchain;

// It goes with its session.
typedef struct Display {
    Session *session;
    int width, height; // of an eye; a picture may be smaller
    Swapchain colors[EYE_COUNT], depths[EYE_COUNT];
    XrCompositionLayerProjectionView views[EYE_COUNT]; // of the last picture, for session_end_frame
    XrCompositionLayerDepthInfoKHR depth_views[EYE_COUNT];
} Display;

// A size of 0 is the one that the runtime recommends.
bool display_open(Display *display, Session *session, int width, int height, IsomarchError *error);
// Takes the scene's last picture, which is `drawn`, seen with `scale` of the scene's units to a metre.
bool display_take(Display *display, const SessionFrame *frame, IsomarchScene *scene,
                  const IsomarchFrame *drawn, float scale, IsomarchError *error);
