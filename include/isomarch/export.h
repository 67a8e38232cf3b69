// Scenes for a browser, or for another engine. docs/web.md says what each format holds.

#ifndef ISOMARCH_EXPORT_H
#define ISOMARCH_EXPORT_H

#include "isomarch/isomarch.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum IsomarchExportFormat {
    ISOMARCH_EXPORT_PAGE,   // one HTML file
    ISOMARCH_EXPORT_SHADER, // one GLSL ES 3.00 shader, with a mainImage
    ISOMARCH_EXPORT_PLAN,   // the JSON that a page plays
} IsomarchExportFormat;

typedef struct IsomarchExport {
    IsomarchExportFormat format;
    IsomarchSceneOptions scene;          // it is compiled afresh, for a GPU
    const IsomarchParameter *parameters; // values to start from, such as isomarch_scene_parameters gives
    size_t parameter_count;
    IsomarchFrame frame; // how it opens, but for the size
    // As isomarch_scene_find_viewpoint gives it. Each part of the frame's camera that the scene's camera
    // function makes from this one goes on following that function.
    IsomarchCamera viewpoint;
    bool without_headset; // leaves out the kernels for WebXR
} IsomarchExport;

// The caller frees the text.
char *isomarch_export_text(const IsomarchExport *request, IsomarchError *error);
// On failure an existing file is left as it was.
bool isomarch_export_file(const IsomarchExport *request, const char *path, IsomarchError *error);

#ifdef __cplusplus
}
#endif

#endif
