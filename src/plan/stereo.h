// The geometry of two eyes: how they divide a picture, and where each looks from. Frames are complete.

#pragma once

#include "plan/inputs.h"

enum { STEREO_EYE_COUNT = 2 }; // the left comes first

// The part of an eye's picture that shows in the frame's region. It may be empty.
IsomarchRegion stereo_shown_region(const IsomarchFrame *frame, int eye);
// Where that picture lies in the frame.
IsomarchRegion stereo_place(const IsomarchFrame *frame, int eye);

PlanView stereo_view(const IsomarchFrame *frame, int eye);
// Sets the renderer's uniforms for one eye. `lender` is the view of an eye just drawn over the same region,
// whose colours this one may borrow, or null.
void stereo_set_eye(Planner *planner, const IsomarchFrame *eye_frame, const PlanView *view,
                    const PlanView *lender);
