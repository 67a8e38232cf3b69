// Normals for shading, from the triangles themselves, so that they suit a simplified mesh too.

#include "mesh/normals.h"

// The cosine of the angle from which an edge is a crease.
static const double CREASE = 0.85;

static Vector face_normal(const Surface *surface, uint32_t corner) {
    return surface_normal(surface, &surface->indices[corner - corner % 3]);
}

// Gives one normal to the corner, and to each later one of its vertex that faces about the same way.
static void add_normal(const Surface *surface, uint32_t first, bool creased, MeshNormals *normals) {
    Vector leading = vector_unit(face_normal(surface, first)), sum = {};
    for (uint32_t corner = first; corner != SURFACE_NONE; corner = surface->next_corner[corner]) {
        if (normals->indices[corner] != SURFACE_NONE) continue;
        Vector normal = face_normal(surface, corner);
        if (creased && corner != first && vector_dot(leading, normal) < CREASE * vector_length(normal))
            continue;
        sum = vector_add(sum, normal);
        normals->indices[corner] = (uint32_t)normals->count;
    }
    vector_store(vector_length(sum) > 0 ? vector_unit(sum) : (Vector){0, 1, 0},
                 normals->vectors[normals->count]);
    normals->vertices[normals->count++] = surface->indices[first];
}

MeshNormals normals_find(Arena *arena, Surface surface, bool creased) {
    size_t corners = 3 * surface.triangle_count, most = creased ? corners : surface.vertex_count;
    MeshNormals normals = {arena_allocate(arena, most * sizeof(float[3])), ARENA_NEW(arena, uint32_t, most),
                           ARENA_NEW(arena, uint32_t, corners), 0};
    for (size_t i = 0; i < corners; i++) normals.indices[i] = SURFACE_NONE;
    Arena scratch = {};
    surface_link(&surface, &scratch);
    for (uint32_t vertex = 0; vertex < surface.vertex_count; vertex++) FOR_CORNERS(corner, &surface, vertex)
    if (normals.indices[corner] == SURFACE_NONE) add_normal(&surface, corner, creased, &normals);
    arena_free(&scratch);
    return normals;
}
