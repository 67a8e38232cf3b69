// Normals for the files that hold them.

#pragma once

#include "io/mesh_file.h"
#include "mesh/surface.h"

// Unless it is `creased`, normal i is that of vertex i.
MeshNormals normals_find(Arena *arena, Surface surface, bool creased);
