// The thread that owns the scene and draws it: a quick preview of each new view, then the refinement.

#pragma once

#include "isomarch/profile.h"
#include "live/support.h"
#include "view/layer.h"
#include "view/parameters.h"
#include "view/view.h"

typedef struct Painter Painter;

// A pixel whose ray is shown, and the size of its picture.
typedef struct RayRequest {
    bool is_wanted;
    int x, y, width, height;
} RayRequest;

typedef struct View {
    IsomarchFrame frame;
    Parameters parameters;
    // A scene's camera function may depend on the time and the parameters, so the painter runs it for each
    // view.
    bool scene_has_camera;
    bool follows; // whether that camera is drawn, in place of the frame's
    IsomarchCamera viewpoint;
    RayRequest ray;
} View;

typedef struct PainterStatus {
    int width, height;           // of the last preview; 0 before the first
    double milliseconds;         // that it took
    int full_width, full_height; // of the view that it stands for
    int sharp_rows;              // how much of the sharp layer shows this view
    double refined;              // from 0 to 1
    IsomarchError error;         // empty unless the last drawing failed

    float clearance, clearance_at[3]; // the field's value at a recent eye

    bool has_scene_camera; // set once for each preview that ran the camera function
    IsomarchCamera scene_camera;

    bool found_focus; // set once for each painter_find_focus that hits
    float focus[3];

    bool has_ray; // if so, the ray layer has its picture
    IsomarchRay ray;
    int ray_width, ray_height;

    bool saving;
    double saved;             // from 0 to 1
    IsomarchError save_error; // of the last save; empty if it succeeded
} PainterStatus;

// The budget is the milliseconds that a preview, or a slice of refinement, should take.
Painter *painter_create(double budget, const LiveHooks *hooks, Doorbell doorbell, IsomarchError *error);
// Ends the thread, once it has finished any save. Only collecting and destroying may follow.
void painter_stop(Painter *painter);
void painter_destroy(Painter *painter);

// Sets the view; one that has not changed costs nothing. `scene` is null, or a new one for the painter to
// own, which must not come during a save. The first call brings one.
void painter_show(Painter *painter, IsomarchScene *scene, const View *view);
// Looks for the surface under a pixel of the view.
void painter_find_focus(Painter *painter, int x, int y);
// Draws the view last shown into a file. The path stays valid while the status says `saving`.
void painter_save(Painter *painter, const char *path);
void painter_cancel_save(Painter *painter);

// Gives the status, and lets `look` read the picture's layers as they are at that moment.
void painter_collect(Painter *painter, PainterStatus *status,
                     void (*look)(void *user, LayerName name, Layer *layer), void *user);
