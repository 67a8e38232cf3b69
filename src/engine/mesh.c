// Gives the mesher a scene's field, and writes what it makes.

#include "engine/mesh.h"

#include "engine/bands.h"
#include "mesh/mesher.h"
#include "mesh/normals.h"
#include "passes/interval.h"

#include <stdlib.h>

// Intervals of a function with more instructions cost more than the samples that they save.
enum { LARGEST_ENCLOSED = 4000 };

typedef struct Session {
    IsomarchScene *scene;
    IsomarchFrame frame;
    Mesher mesher;
} Session;

static bool evaluate(void *context, const float *points, size_t count, float *distances,
                     IsomarchError *error) {
    Session *session = context;
    return scene_evaluate(session->scene, &session->frame, false, points, count, distances, error);
}

static bool open_session(Session *session, IsomarchScene *scene, float time, IsomarchError *error) {
    *session = (Session){scene, {.time = time}, {evaluate, session, .error = error}};
    if (scene->player) return shader_refuse(scene, "field", error);
    session->mesher.pool = pool_create(scene->threads);
    return session->mesher.pool || error_set(error, "cannot start threads");
}

static bool guess_bounds(Session *session, IsomarchBox *bounds) {
    IsomarchError *error = session->mesher.error;
    if (!isomarch_scene_check(session->scene, &session->frame, error)) return false;
    if (!scene_probe_bounds(session->scene, &session->frame, bounds)) return mesher_refuse_endless(error);
    // With no sign of a surface, it looks round the origin.
    if (bounds->low[0] > bounds->high[0]) *bounds = box_grown((IsomarchBox){}, 2);
    *bounds = box_grown(*bounds, fmaxf(session->mesher.offset, 0));
    if (!(box_longest_side(bounds) > 1e-6F)) *bounds = box_grown(*bounds, 1e-3F);
    return true;
}

bool scene_find_bounds(IsomarchScene *scene, float time, IsomarchBox *bounds, IsomarchError *error) {
    Session session;
    bool found = open_session(&session, scene, time, error) && guess_bounds(&session, bounds) &&
                 mesher_fit_bounds(&session.mesher, bounds);
    pool_destroy(session.mesher.pool);
    return found;
}

static bool is_amount(float number) { return number >= 0 && isfinite(number); }

bool mesh_validate(const IsomarchMeshOptions *options, IsomarchError *error) {
    bool given = false, proper = true;
    for (int axis = 0; axis < 3; axis++) {
        given |= options->bounds.low[axis] != 0 || options->bounds.high[axis] != 0;
        float side = options->bounds.high[axis] - options->bounds.low[axis];
        proper &= side > 0 && isfinite(side);
    }
    if (given && !proper) return error_set(error, "the bounds must be finite, with each low below its high");
    if (options->resolution < 0 || options->resolution > ISOMARCH_MAX_RESOLUTION)
        return error_set(error, "the resolution must be from 1 to %d", ISOMARCH_MAX_RESOLUTION);
    if (options->resolution && options->cell)
        return error_set(error, "give a resolution or a cell size, not both");
    if (!is_amount(options->cell) || !is_amount(options->error) || !is_amount(options->scale))
        return error_set(error, "the cell size, error and scale must be finite, and not negative");
    if (!isfinite(options->offset) || !isfinite(options->time))
        return error_set(error, "the offset and time must be finite");
    return (unsigned)options->unit <= ISOMARCH_UNIT_INCH || error_set(error, "there is no such unit");
}

static bool paint(const Session *session, IsomarchMesh *mesh) {
    mesh->colors = malloc(mesh->report.vertices * sizeof(float[3]));
    if (!mesh->colors) abort();
    return scene_evaluate_product(session->scene, &session->frame, PLAN_MATERIALS, mesh->positions,
                                  mesh->report.vertices, mesh->colors, session->mesher.error);
}

static bool build(Session *session, const IsomarchMeshOptions *options, bool colored, IsomarchMesh *mesh) {
    const Planner *planner = &session->scene->planner;
    IsomarchBox guess = {};
    session->mesher.offset = options->offset;
    // Either way the field is evaluated, which sets the uniforms that its enclosure reads.
    if (!(box_longest_side(&options->bounds) > 0
              ? isomarch_scene_check(session->scene, &session->frame, session->mesher.error)
              : guess_bounds(session, &guess)))
        return false;
    if (planner->field.function->count <= LARGEST_ENCLOSED)
        session->mesher.enclosure = pass_enclose(planner->field.function, planner->uniforms.items);
    if (!mesher_build(&session->mesher, options, guess, mesh)) return false;
    if (colored && planner->look.hooks[LOOK_MATERIAL].whole && !paint(session, mesh)) return false;
    mesher_finish(&session->mesher, options, mesh);
    return isfinite(mesh->report.volume) ||
           error_set(session->mesher.error, "the scale is too large for 32-bit numbers");
}

IsomarchMesh *scene_mesh(IsomarchScene *scene, const IsomarchMeshOptions *options, bool colored,
                         const IsomarchProgress *progress, IsomarchError *error) {
    Session session;
    if (!mesh_validate(options, error) || !open_session(&session, scene, options->time, error))
        return nullptr;
    session.mesher.progress = progress;
    IsomarchMesh *mesh = calloc(1, sizeof *mesh);
    if (!mesh) abort();
    bool built = build(&session, options, colored, mesh);
    pool_destroy(session.mesher.pool);
    if (built) return mesh;
    isomarch_mesh_destroy(mesh);
    return nullptr;
}

IsomarchMesh *isomarch_mesh_create(IsomarchScene *scene, const IsomarchMeshOptions *options,
                                   const IsomarchProgress *progress, IsomarchError *error) {
    return scene_mesh(scene, options, true, progress, error);
}

void isomarch_mesh_destroy(IsomarchMesh *mesh) {
    if (!mesh) return;
    free(mesh->positions);
    free(mesh->colors);
    free(mesh->indices);
    free(mesh);
}

static bool write_mesh(OutputFile *file, const MeshFormat *format, const IsomarchMesh *mesh,
                       IsomarchUnit unit, IsomarchError *error) {
    Arena arena = {};
    MeshContent content = {mesh, .unit = unit};
    if (format->shading != MESH_FLAT)
        content.normals = normals_find(&arena, surface_of(mesh), format->shading == MESH_CREASED);
    bool written = mesh_file_write(file, format, &content, error);
    arena_free(&arena);
    return written;
}

bool isomarch_scene_save_mesh(IsomarchScene *scene, const IsomarchMeshOptions *options, const char *path,
                              IsomarchMeshReport *report, const IsomarchProgress *progress,
                              IsomarchError *error) {
    const MeshFormat *format = mesh_file_format(path, error);
    OutputFile file;
    if (!format || !output_file_open(&file, path, error)) return false;
    IsomarchMesh *mesh = scene_mesh(scene, options, format->holds_color, progress, error);
    bool written =
        mesh && write_mesh(&file, format, mesh, options->unit, error) && progress_report(progress, 1, error);
    if (written) *report = mesh->report;
    isomarch_mesh_destroy(mesh);
    if (written) return output_file_commit(&file, error);
    output_file_discard(&file);
    return false;
}
