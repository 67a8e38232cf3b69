// What meshing and sampling share.

#pragma once

#include "engine/engine.h"
#include "isomarch/mesh.h"

// A box round the whole solid, to within about a twentieth. Fails if it has no end.
bool scene_find_bounds(IsomarchScene *scene, float time, IsomarchBox *bounds, IsomarchError *error);
// Whether the options are within every limit.
bool mesh_validate(const IsomarchMeshOptions *options, IsomarchError *error);
// isomarch_mesh_create, with or without colours.
IsomarchMesh *scene_mesh(IsomarchScene *scene, const IsomarchMeshOptions *options, bool colored,
                         const IsomarchProgress *progress, IsomarchError *error);
