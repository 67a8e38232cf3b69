// Chooses the grid, and runs the stages on it.

#include "mesh/grid.h"
#include "mesh/intersections.h"

#include <float.h>
#include <stdlib.h>

enum { DEFAULT_RESOLUTION = 256, COARSE_RESOLUTION = 24, MOST_WIDENINGS = 6, MOST_ATTEMPTS = 3 };

bool mesher_refuse_endless(IsomarchError *error) {
    return error_set(error,
                     "the scene has no end, as with a floor or a repeated pattern: give bounds, such as "
                     "--bounds -1,-1,-1,1,1,1, and it is capped there");
}

// Finds the crossings, and the box that holds them.
static bool survey(Grid *grid, IsomarchBox *extent) {
    BlockPlaces places = {};
    if (!octree_find_blocks(grid, &places) || !grid_sample_blocks(grid, places)) return false;
    *extent = box_nowhere();
    for (size_t i = 0; i < grid->crossing_count; i++) box_include(extent, grid->crossings[i].point);
    return true;
}

// Empty space costs next to nothing, so the solid gets plenty of room to be larger than it was thought.
static IsomarchBox room_for(IsomarchBox bounds) { return box_grown(bounds, box_longest_side(&bounds) / 2); }

static bool is_cut_off(const Grid *grid, const IsomarchBox *extent) {
    return grid->crossing_count && fmaxf(box_excess(&grid->domain, extent->low),
                                         box_excess(&grid->domain, extent->high)) > -grid->cell;
}

bool mesher_fit_bounds(const Mesher *mesher, IsomarchBox *bounds) {
    Mesher quiet = *mesher;
    quiet.progress = nullptr;
    quiet.enclosure = nullptr;
    for (int i = 0; i < MOST_WIDENINGS; i++) {
        Grid grid =
            grid_create(&quiet, room_for(*bounds), bounds->low, box_longest_side(bounds) / COARSE_RESOLUTION);
        IsomarchBox extent;
        bool ok = survey(&grid, &extent), cut_off = ok && is_cut_off(&grid, &extent);
        grid_destroy(&grid);
        if (ok) box_join(bounds, extent);
        if (!cut_off) return ok;
    }
    return mesher_refuse_endless(mesher->error);
}

static bool choose_cell(const Mesher *mesher, const IsomarchMeshOptions *options, const IsomarchBox *bounds,
                        double *cell) {
    double side = box_longest_side(bounds);
    *cell = options->cell > 0 ? options->cell
                              : side / (options->resolution ? options->resolution : DEFAULT_RESOLUTION);
    if (side / *cell > 1.001 * ISOMARCH_MAX_RESOLUTION)
        return error_set(mesher->error, "cells of %g would make %.0f along a side of %g, and the limit is %d",
                         *cell, side / *cell, side, ISOMARCH_MAX_RESOLUTION);
    double reach = fmax(vector_length(vector_from(bounds->low)), vector_length(vector_from(bounds->high)));
    if (*cell > 64 * FLT_EPSILON * reach) return true;
    return error_set(mesher->error,
                     "cells of %g are too small for 32-bit numbers at %g from the origin: move the "
                     "object nearer, or use a lower resolution",
                     *cell, reach);
}

// Surface that the field touches without crossing is drawn by a ray, but has no inside. If there is much of
// it, as in an open sheet or a fractal of points, the whole solid is thickened just enough to catch the grid.
static bool survey_thickened(Mesher *mesher, const IsomarchMeshOptions *options, Grid *grid,
                             IsomarchBox *extent) {
    Grid fresh = *grid;
    if (!survey(grid, extent)) return false;
    if (options->no_thickening || mesher->offset != 0 || 2 * grid->valley_count <= grid->crossing_count)
        return true;
    mesher->offset = (float)fmin(0.9 * grid->valley_rise / (double)grid->valley_count, 0.7 * grid->cell);
    grid_destroy(grid);
    *grid = fresh;
    return survey(grid, extent);
}

// Tries again if the solid reaches the edge of its room, or is not the size that the resolution was meant
// for.
static bool survey_whole(Mesher *mesher, const IsomarchMeshOptions *options, IsomarchBox bounds, Grid *grid) {
    if (!mesher_fit_bounds(mesher, &bounds)) return false;
    IsomarchBox room = room_for(bounds), extent;
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        double cell;
        if (!choose_cell(mesher, options, &bounds, &cell)) return false;
        grid_destroy(grid);
        *grid = grid_create(mesher, box_grown(room, 2 * (float)cell), bounds.low, cell);
        mesher->offset = options->offset;
        if (!survey_thickened(mesher, options, grid, &extent)) return false;
        float side = box_longest_side(&bounds), found = box_longest_side(&extent);
        bool misjudged =
            !attempt && !options->cell && found > 2 * cell && fabsf(found - side) > 0.1 * side + 2 * cell;
        if (!is_cut_off(grid, &extent) && !misjudged) return true;
        if (is_cut_off(grid, &extent)) room = room_for(extent);
        bounds = extent;
    }
    return mesher_refuse_endless(mesher->error);
}

static bool survey_within(Mesher *mesher, const IsomarchMeshOptions *options, Grid *grid) {
    double cell;
    if (!choose_cell(mesher, options, &options->bounds, &cell)) return false;
    *grid = grid_create(mesher, options->bounds, options->bounds.low, cell);
    return survey_thickened(mesher, options, grid, &(IsomarchBox){});
}

static bool refuse_empty(const Grid *grid, const IsomarchMeshOptions *options) {
    const IsomarchBox *box = &grid->domain;
    const char *hint =
        options->offset < 0 ? "the offset may have taken all of it"
        : box_longest_side(&options->bounds) > 0
            ? "the bounds may miss it, or it may be thinner than a cell, which an offset would mend"
            : "it may be thinner than a cell, which an offset would mend";
    return error_set(grid->mesher->error,
                     "the mesh is empty: no point of the grid from %g,%g,%g to %g,%g,%g, with cells of %g, "
                     "is inside the solid; %s",
                     box->low[0], box->low[1], box->low[2], box->high[0], box->high[1], box->high[2],
                     grid->cell, hint);
}

static bool contour(const Grid *grid, IsomarchMesh *mesh, Surface *surface) {
    Arena arena = {};
    Quads quads = quads_connect(&arena, grid);
    mesh->positions = malloc(quads.vertex_count * sizeof(float[3]));
    mesh->indices = malloc(grid->crossing_count * sizeof(uint32_t[6]));
    if (!mesh->positions || !mesh->indices) abort();
    Draft draft = {grid, .surface = {(float (*)[3])mesh->positions, mesh->indices, quads.vertex_count,
                                     .triangle_count = 2 * grid->crossing_count}};
    bool ok = vertices_place(&draft, &arena, &quads) && grid_report(grid, 0.35, 0.35, 0);
    if (ok) mesh->report.self_intersections = repair_triangulate(&draft, &arena, &quads);
    arena_free(&arena);
    *surface = draft.surface;
    if (ok) surface_compact(surface);
    return ok && grid_report(grid, 0.5, 0.5, 0);
}

static bool simplify(const Mesher *mesher, const IsomarchMeshOptions *options, Surface *surface,
                     size_t *pairs) {
    if (!options->triangles && !options->error) return true;
    if (!surface_simplify(surface, mesher->pool, options->triangles, options->error, mesher->progress))
        return error_set(mesher->error, "cancelled");
    Arena arena = {};
    *pairs = intersections_find(intersections_create(&arena, surface, mesher->pool), nullptr,
                                ARENA_NEW(&arena, bool, surface->triangle_count));
    arena_free(&arena);
    return true;
}

bool mesher_build(Mesher *mesher, const IsomarchMeshOptions *options, IsomarchBox guess, IsomarchMesh *mesh) {
    Grid grid = {};
    Surface surface = {};
    bool ok = box_longest_side(&options->bounds) > 0 ? survey_within(mesher, options, &grid)
                                                     : survey_whole(mesher, options, guess, &grid);
    ok = ok && (grid.crossing_count ? contour(&grid, mesh, &surface) : refuse_empty(&grid, options));
    mesh->report.cell = (float)grid.cell;
    mesh->report.thickening = mesher->offset - options->offset;
    grid_destroy(&grid);
    ok = ok && simplify(mesher, options, &surface, &mesh->report.self_intersections);
    mesh->report.vertices = surface.vertex_count;
    mesh->report.triangles = surface.triangle_count;
    return ok;
}

void mesher_finish(const Mesher *mesher, const IsomarchMeshOptions *options, IsomarchMesh *mesh) {
    float scale = options->scale > 0 ? options->scale : 1;
    Surface surface = surface_of(mesh);
    for (float *point = mesh->positions; point < mesh->positions + 3 * surface.vertex_count; point += 3) {
        Vector scaled = vector_scale(vector_from(point), scale);
        vector_store(options->z_up ? (Vector){scaled.x, -scaled.z, scaled.y} : scaled, point);
    }
    mesh->report.cell *= scale;
    mesh->report.thickening *= scale;
    surface_measure(surface, mesher->pool, &mesh->report);
}
