// Evaluates a file of points. It streams, so that memory stays flat however large the file is.

#include "base/file.h"
#include "engine/bands.h"
#include "io/npy.h"

#include <stdlib.h>

// Enough to keep every core busy, and few enough that a cancel is soon heard.
enum { POINTS_A_BATCH = 1 << 18 };

static bool write_results(IsomarchScene *scene, const IsomarchEvaluation *evaluation, NpyReader *reader,
                          OutputFile *file, const IsomarchProgress *progress, IsomarchError *error) {
    size_t columns = evaluation->gradient ? 4 : 1;
    float *points = malloc(POINTS_A_BATCH * (reader->columns + columns) * sizeof(float));
    if (!points) return error_set(error, "out of memory");
    float *results = points + POINTS_A_BATCH * reader->columns;
    bool written =
        npy_write_header(file, reader->rows, columns, error) && progress_report(progress, 0, error);
    while (written && reader->next_row < reader->rows) {
        size_t left = reader->rows - reader->next_row;
        size_t count = left < POINTS_A_BATCH ? left : POINTS_A_BATCH;
        written = npy_reader_read(reader, points, count, error) &&
                  isomarch_scene_evaluate(scene, evaluation, points, count, results, error) &&
                  npy_write_values(file, results, count * columns, error) &&
                  progress_report(progress, (double)reader->next_row / (double)reader->rows, error);
    }
    free(points);
    return written;
}

static bool save_results(IsomarchScene *scene, const IsomarchEvaluation *evaluation, NpyReader *reader,
                         const char *path, const IsomarchProgress *progress, IsomarchError *error) {
    OutputFile file;
    if (!output_file_open(&file, path, error)) return false;
    if (write_results(scene, evaluation, reader, &file, progress, error))
        return output_file_commit(&file, error);
    output_file_discard(&file);
    return false;
}

bool isomarch_scene_evaluate_file(IsomarchScene *scene, const IsomarchEvaluation *evaluation,
                                  const char *points_path, const char *results_path,
                                  const IsomarchProgress *progress, IsomarchError *error) {
    NpyReader reader;
    if (!npy_reader_open(&reader, points_path, 3, error)) return false;
    bool saved = save_results(scene, evaluation, &reader, results_path, progress, error);
    npy_reader_close(&reader);
    return saved;
}
