// From a field to a closed mesh, by dual contouring (Ju et al. 2002). docs/mesh.md describes the stages.

#pragma once

#include "base/error.h"
#include "base/pool.h"
#include "ir/ir.h"
#include "mesh/box.h"

// What a mesh is made from, and with.
typedef struct Mesher {
    bool (*evaluate)(void *context, const float *points, size_t count, float *distances,
                     IsomarchError *error);
    void *context;
    const IrFunction *enclosure; // of the field, from pass_enclose; may be null
    float offset;                // it grows if the solid has to be thickened
    Pool *pool;
    const IsomarchProgress *progress; // may be null
    IsomarchError *error;
} Mesher;

// Widens a guess until it holds the whole solid, as far as a coarse grid shows. Fails if the solid has no
// end.
bool mesher_fit_bounds(const Mesher *mesher, IsomarchBox *bounds);

// Fills in a mesh of zeros, but for its colours. `guess` is used if the options have no bounds. Its scale and
// turn are left to mesher_finish.
bool mesher_build(Mesher *mesher, const IsomarchMeshOptions *options, IsomarchBox guess, IsomarchMesh *mesh);
// Scales, turns and measures it.
void mesher_finish(const Mesher *mesher, const IsomarchMeshOptions *options, IsomarchMesh *mesh);

bool mesher_refuse_endless(IsomarchError *error);
