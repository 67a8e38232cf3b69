// Writes triangle meshes as STL, OBJ, PLY, GLB and 3MF.

#pragma once

#include "base/file.h"
#include "isomarch/mesh.h"

// A vertex has one normal for each smooth face that meets there, or just one.
typedef struct MeshNormals {
    float (*vectors)[3];
    uint32_t *vertices; // for each normal
    uint32_t *indices;  // for each corner of a triangle: its normal
    size_t count;
} MeshNormals;

typedef enum MeshShading { MESH_FLAT, MESH_SMOOTH, MESH_CREASED } MeshShading;

typedef struct MeshContent {
    const IsomarchMesh *mesh;
    MeshNormals normals; // as the format's shading asks
    IsomarchUnit unit;
} MeshContent;

typedef struct MeshFormat {
    const char *extension;
    MeshShading shading;
    bool holds_color;
    bool (*write)(FILE *stream,
                  const MeshContent *content); // false, with errno set, if the format cannot hold it
} MeshFormat;

const MeshFormat *mesh_file_format(const char *path, IsomarchError *error);
bool mesh_file_write(OutputFile *file, const MeshFormat *format, const MeshContent *content,
                     IsomarchError *error);
