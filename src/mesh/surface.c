// The corners at each vertex form a list, which edits keep up to date.

#include "mesh/surface.h"

#include "mesh/box.h"

#include <stdatomic.h>
#include <string.h>

static void attach(Surface *surface, uint32_t corner, uint32_t vertex) {
    surface->indices[corner] = vertex;
    surface->next_corner[corner] = surface->first_corner[vertex];
    surface->first_corner[vertex] = corner;
}

static void detach(Surface *surface, uint32_t corner) {
    uint32_t *link = &surface->first_corner[surface->indices[corner]];
    while (*link != corner) link = &surface->next_corner[*link];
    *link = surface->next_corner[corner];
    surface->indices[corner] = SURFACE_NONE;
}

void surface_link(Surface *surface, Arena *arena) {
    surface->first_corner = ARENA_NEW(arena, uint32_t, surface->vertex_count);
    surface->next_corner = ARENA_NEW(arena, uint32_t, 3 * surface->triangle_count);
    memset(surface->first_corner, 0xFF, surface->vertex_count * sizeof(uint32_t));
    for (uint32_t corner = 0; corner < 3 * surface->triangle_count; corner++)
        attach(surface, corner, surface->indices[corner]);
}

uint32_t surface_find_edge(const Surface *surface, uint32_t from, uint32_t to) {
    FOR_CORNERS(corner, surface, from)
    if (surface->indices[corner_after(corner)] == to) return corner;
    return SURFACE_NONE;
}

static size_t count_corners(const Surface *surface, uint32_t vertex) {
    size_t count = 0;
    FOR_CORNERS(corner, surface, vertex) count++;
    return count;
}

// Going from triangle to triangle across their edges must pass them all before it comes back.
bool surface_is_manifold_at(const Surface *surface, uint32_t vertex) {
    size_t count = count_corners(surface, vertex), passed = 0;
    uint32_t first = surface->first_corner[vertex], corner = first;
    if (count < 3) return !count;
    do corner = surface_find_edge(surface, vertex, surface->indices[corner_before(corner)]);
    while (++passed < count && corner != first && corner != SURFACE_NONE);
    return passed == count && corner == first;
}

// The link condition (Dey et al. 1999): the ends share just two neighbours, and are not part of a
// tetrahedron.
bool surface_can_collapse(const Surface *surface, uint32_t corner) {
    uint32_t from = surface->indices[corner], to = surface->indices[corner_after(corner)];
    int shared = 0;
    FOR_CORNERS(other, surface, from)
    shared += surface_find_edge(surface, to, surface->indices[corner_after(other)]) != SURFACE_NONE;
    return shared == 2 && count_corners(surface, from) + count_corners(surface, to) > 6;
}

void surface_collapse(Surface *surface, uint32_t corner) {
    uint32_t from = surface->indices[corner], to = surface->indices[corner_after(corner)];
    uint32_t removed[] = {corner / 3, surface_find_edge(surface, to, from) / 3};
    for (uint32_t i = 0; i < 6; i++) detach(surface, 3 * removed[i / 3] + i % 3);
    for (uint32_t moved; (moved = surface->first_corner[from]) != SURFACE_NONE;) {
        detach(surface, moved);
        attach(surface, moved, to);
    }
}

void surface_flip(Surface *surface, uint32_t corner) {
    const uint32_t *indices = surface->indices;
    uint32_t twin = surface_find_edge(surface, indices[corner_after(corner)], indices[corner]);
    uint32_t apexes[] = {indices[corner_before(twin)], indices[corner_before(corner)]};
    uint32_t moved[] = {corner_after(corner), corner_after(twin)};
    for (int i = 0; i < 2; i++) {
        detach(surface, moved[i]);
        attach(surface, moved[i], apexes[i]);
    }
}

void surface_drop_removed(Surface *surface) {
    size_t corners = 0;
    for (size_t corner = 0; corner < 3 * surface->triangle_count; corner++)
        if (surface->indices[corner] != SURFACE_NONE) surface->indices[corners++] = surface->indices[corner];
    *surface =
        (Surface){surface->positions, surface->indices, surface->vertex_count, .triangle_count = corners / 3};
}

void surface_compact(Surface *surface) {
    surface_drop_removed(surface);
    Arena arena = {};
    uint32_t *renamed = ARENA_NEW(&arena, uint32_t, surface->vertex_count), vertices = 0;
    size_t corners = 3 * surface->triangle_count;
    for (size_t corner = 0; corner < corners; corner++) renamed[surface->indices[corner]] = 1;
    for (size_t vertex = 0; vertex < surface->vertex_count; vertex++) {
        if (!renamed[vertex]) continue;
        memmove(surface->positions[vertices], surface->positions[vertex], sizeof *surface->positions);
        renamed[vertex] = vertices++;
    }
    for (size_t corner = 0; corner < corners; corner++)
        surface->indices[corner] = renamed[surface->indices[corner]];
    surface->vertex_count = vertices;
    arena_free(&arena);
}

typedef struct FanCheck {
    const Surface *surface;
    atomic_bool broken;
} FanCheck;

static void check_fans(void *context, size_t first, size_t end) {
    FanCheck *check = context;
    for (size_t vertex = first; vertex < end; vertex++)
        if (!surface_is_manifold_at(check->surface, (uint32_t)vertex)) check->broken = true;
}

void surface_measure(Surface surface, Pool *pool, IsomarchMeshReport *report) {
    Arena arena = {};
    surface_link(&surface, &arena);
    FanCheck check = {.surface = &surface};
    pool_run_ranges(pool, check_fans, &check, surface.vertex_count);
    arena_free(&arena);
    IsomarchMeshReport found = {surface.vertex_count,
                                surface.triangle_count,
                                .bounds = box_nowhere(),
                                .cell = report->cell,
                                .thickening = report->thickening,
                                .manifold = !check.broken,
                                .self_intersections = report->self_intersections};
    for (size_t vertex = 0; vertex < surface.vertex_count; vertex++)
        box_include(&found.bounds, surface.positions[vertex]);
    for (const uint32_t *triangle = surface.indices; triangle < surface.indices + 3 * surface.triangle_count;
         triangle += 3) {
        Vector normal = surface_normal(&surface, triangle);
        double size = vector_length(normal);
        found.area += size / 2;
        found.volume += vector_dot(normal, vector_subtract(surface_point(&surface, *triangle),
                                                           surface_point(&surface, 0))) /
                        6;
        found.degenerate += !(size > 0);
    }
    *report = found;
}
