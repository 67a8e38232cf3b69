// A triangle mesh, the triangles round each of its vertices, and what can be measured of it.

#pragma once

#include "base/arena.h"
#include "base/pool.h"
#include "base/vector.h"
#include "isomarch/mesh.h"

static const uint32_t SURFACE_NONE = UINT32_MAX;

// Corner 3i + j is vertex j of triangle i. A triangle that has been removed has SURFACE_NONE for its first.
typedef struct Surface {
    float (*positions)[3];
    uint32_t *indices; // for each corner
    size_t vertex_count, triangle_count;
    uint32_t *first_corner; // for each vertex, once linked
    uint32_t *next_corner;  // for each corner: another at the same vertex, or SURFACE_NONE
} Surface;

static inline Surface surface_of(const IsomarchMesh *mesh) {
    return (Surface){(float (*)[3])mesh->positions, mesh->indices, mesh->report.vertices,
                     .triangle_count = mesh->report.triangles};
}

static inline uint32_t corner_after(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
static inline uint32_t corner_before(uint32_t corner) { return corner % 3 == 0 ? corner + 2 : corner - 1; }
static inline bool surface_has(const Surface *surface, size_t triangle) {
    return surface->indices[3 * triangle] != SURFACE_NONE;
}
static inline Vector surface_point(const Surface *surface, uint32_t vertex) {
    return vector_from(surface->positions[vertex]);
}

// Twice as long as the triangle's area.
static inline Vector surface_normal(const Surface *surface, const uint32_t *vertices) {
    Vector first = surface_point(surface, vertices[0]);
    return vector_cross(vector_subtract(surface_point(surface, vertices[1]), first),
                        vector_subtract(surface_point(surface, vertices[2]), first));
}

#define FOR_CORNERS(corner, surface, vertex)                                                                 \
    for (uint32_t corner = (surface)->first_corner[vertex]; (corner) != SURFACE_NONE;                        \
         (corner) = (surface)->next_corner[corner])

void surface_link(Surface *surface, Arena *arena);
// The corner at `from` of the triangle that has an edge from there to `to`, or SURFACE_NONE.
uint32_t surface_find_edge(const Surface *surface, uint32_t from, uint32_t to);
// Whether the triangles round a vertex make one closed fan, all facing the same way.
bool surface_is_manifold_at(const Surface *surface, uint32_t vertex);

// Each of these takes an edge as the corner where it starts, and keeps a manifold one if it is allowed.
bool surface_can_collapse(const Surface *surface, uint32_t corner);
// Merges the edge's start into its end.
void surface_collapse(Surface *surface, uint32_t corner);
// Turns the edge into the other diagonal of its two triangles, which must not be an edge already.
void surface_flip(Surface *surface, uint32_t corner);

// These lose the links. The first drops removed triangles, and the second unused vertices too.
void surface_drop_removed(Surface *surface);
void surface_compact(Surface *surface);
// Fills in all but the cell, the thickening and the self-intersections.
void surface_measure(Surface surface, Pool *pool, IsomarchMeshReport *report);

// Leaves the surface as sound as it was, with at most `triangles` if it can, and within about `error`. Either
// may be 0. Reports the second half of a job, and returns false if that is cancelled.
bool surface_simplify(Surface *surface, Pool *pool, size_t triangles, float error,
                      const IsomarchProgress *progress);
