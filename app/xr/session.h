// An OpenXR session: its life cycle, and the beginning and end of each frame.

#pragma once

#include "xr/runtime.h"

// Zero is closed. Spaces and swapchains go with their session.
typedef struct Session {
    Runtime *runtime;
    XrSession handle;
    XrSpace room; // level, with its origin where the head was at the start
    XrSessionState state;
    bool is_running; // it takes frames; a headset that is taken off may stop it for a while
    bool is_leaving, is_over;
} Session;

typedef struct SessionFrame {
    XrTime time; // when it will be seen
    XrDuration period;
    bool is_wanted; // it will be seen at all, and these are known
    XrView eyes[EYE_COUNT];
} SessionFrame;

// Close the session whether or not this succeeds.
bool session_open(Session *session, Runtime *runtime, IsomarchError *error);
void session_close(Session *session);

// Acts on the runtime's events. It fails if the headset or the runtime is gone.
bool session_poll(Session *session, IsomarchError *error);
// Asks to end. Frames go on until the session is over.
bool session_leave(Session *session, IsomarchError *error);

// Waits until the runtime wants the next frame drawn.
bool session_begin_frame(Session *session, SessionFrame *frame, IsomarchError *error);
// `views` has one for each eye, or is null if nothing was drawn.
bool session_end_frame(Session *session, const SessionFrame *frame,
                       const XrCompositionLayerProjectionView *views, IsomarchError *error);
