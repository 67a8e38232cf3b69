// Prepares an export.

#include "live/exporting.h"

bool exporting_prepare(const LiveOptions *options, IsomarchScene *scene, IsomarchExport *request,
                       IsomarchError *error) {
    const LiveHooks *hooks = &options->hooks;
    request->scene = options->scene;
    request->scene.on_note = nullptr; // the first compile has said it all
    request->scene.on_file = nullptr;
    request->parameters = isomarch_scene_parameters(scene, &request->parameter_count);
    request->frame = options->frame;
    if (!isomarch_scene_check(scene, &request->frame, error) ||
        !hooks->find_viewpoint(hooks->user, scene, &request->frame, error))
        return false;
    request->viewpoint = request->frame.camera;
    request->frame.camera = hooks->adjust_camera(hooks->user, scene, &request->frame);
    return true;
}
