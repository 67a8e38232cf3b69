// isomarch: a scene as a triangle mesh, or as samples of its field. docs/mesh.md has the details.
//
//     IsomarchMeshReport report;
//     isomarch_scene_save_mesh(scene, &(IsomarchMeshOptions){.resolution = 512}, "a.stl", &report, NULL,
//     &error);
//
// The solid is where the field is zero or less. Lengths in options are in the scene's own units.

#ifndef ISOMARCH_MESH_H
#define ISOMARCH_MESH_H

#include "isomarch/isomarch.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { ISOMARCH_MAX_RESOLUTION = 8192 };

typedef struct IsomarchBox {
    float low[3], high[3];
} IsomarchBox;

// ---- Meshes ----

typedef enum IsomarchUnit {
    ISOMARCH_UNIT_DEFAULT, // the numbers are written as they are
    ISOMARCH_UNIT_MILLIMETRE,
    ISOMARCH_UNIT_CENTIMETRE,
    ISOMARCH_UNIT_METRE,
    ISOMARCH_UNIT_INCH,
} IsomarchUnit;

typedef struct IsomarchMeshOptions {
    int resolution;     // cells along the longest side; default 256
    float cell;         // a cell's size, in place of a resolution
    IsomarchBox bounds; // the solid is cut off, and capped, here; default: found, so as to hold all of it
    float offset;       // moves the surface outwards
    bool no_thickening; // leave out sheets and dust that are too thin for the grid, however much there is
    float time;
    size_t triangles;  // simplifies the mesh to about this many
    float error;       // simplifies it no further than about this far from where it was
    float scale;       // multiplies the finished mesh; default 1
    bool z_up;         // turns it so that the scene's +y is +z
    IsomarchUnit unit; // of the scaled mesh, for files
} IsomarchMeshOptions;

// In the units of the scaled mesh.
typedef struct IsomarchMeshReport {
    size_t vertices, triangles;
    double volume, area;
    IsomarchBox bounds;
    float cell;
    float thickening;  // the offset that was added, because much of the surface had no inside; usually 0
    bool manifold;     // closed, consistently oriented, and with one fan of triangles round each vertex
    size_t degenerate; // triangles with no area
    size_t self_intersections; // pairs of triangles
} IsomarchMeshReport;

typedef struct IsomarchMesh {
    IsomarchMeshReport report;
    float *positions;  // x, y and z for each vertex
    float *colors;     // linear red, green and blue for each vertex; NULL if the scene has no material
    uint32_t *indices; // three for each triangle, anticlockwise from outside
} IsomarchMesh;

// Fails, with the reason, if the mesh would be empty. `progress` may be NULL.
IsomarchMesh *isomarch_mesh_create(IsomarchScene *scene, const IsomarchMeshOptions *options,
                                   const IsomarchProgress *progress, IsomarchError *error);
void isomarch_mesh_destroy(IsomarchMesh *mesh);

// Makes a mesh, and writes it as STL, OBJ, PLY, GLB or 3MF, as the extension says. On failure an existing
// file is left as it was.
bool isomarch_scene_save_mesh(IsomarchScene *scene, const IsomarchMeshOptions *options, const char *path,
                              IsomarchMeshReport *report, const IsomarchProgress *progress,
                              IsomarchError *error);

// ---- Samples ----

typedef struct IsomarchSampleOptions {
    size_t uniform, near, surface; // how many points of each kind; if all are 0, 100,000 of each
    float spread; // of near points about the surface; default: a hundredth of the longest side
    uint64_t seed;
    int resolution;     // points along a grid's longest side, or cells of the mesh that finds the surface;
                        // default 128
    float cell;         // their spacing, in place of a resolution
    IsomarchBox bounds; // default: the solid's, with a tenth of its longest side to spare all round
    float time;
} IsomarchSampleOptions;

typedef struct IsomarchSampleReport {
    size_t count;
    IsomarchBox bounds; // of a grid: its first point and its last
    size_t shape[3];    // of a grid; otherwise zeros
    float cell;
} IsomarchSampleReport;

// Streams points to an .npz file, with `position`, `distance` and `gradient`, or a dense grid of distances to
// an .npy file, as the extension says.
bool isomarch_scene_save_samples(IsomarchScene *scene, const IsomarchSampleOptions *options, const char *path,
                                 IsomarchSampleReport *report, const IsomarchProgress *progress,
                                 IsomarchError *error);

#ifdef __cplusplus
}
#endif

#endif
