// STL, OBJ and PLY have no unit, and printers take them to be in millimetres. glTF is in metres, and 3MF
// names its unit. Nine digits give a float back exactly, so vertices that differ still do.

#include "io/mesh_file.h"

#include "base/locale.h"
#include "base/vector.h"
#include "io/zip.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *name;
    double millimetres;
} UNITS[] = {[ISOMARCH_UNIT_DEFAULT] = {"millimeter", 1},
             [ISOMARCH_UNIT_MILLIMETRE] = {"millimeter", 1},
             [ISOMARCH_UNIT_CENTIMETRE] = {"centimeter", 10},
             [ISOMARCH_UNIT_METRE] = {"meter", 1000},
             [ISOMARCH_UNIT_INCH] = {"inch", 25.4}};

static void put(FILE *stream, const void *bytes, size_t size) { fwrite_unlocked(bytes, 1, size, stream); }

static void in_millimetres(const MeshContent *content, size_t vertex, float *point) {
    vector_store(
        vector_scale(vector_from(&content->mesh->positions[3 * vertex]), UNITS[content->unit].millimetres),
        point);
}

// Red, green and blue in sRGB.
static void color_bytes(const IsomarchMesh *mesh, size_t vertex, uint8_t *bytes) {
    for (size_t i = 0; i < 3; i++) {
        float linear = mesh->colors[3 * vertex + i];
        bytes[i] = (uint8_t)lroundf(
            255 * (linear < 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1 / 2.4F) - 0.055F));
    }
}

// ---- STL, OBJ and PLY ----

static bool write_stl(FILE *stream, const MeshContent *content) {
    const IsomarchMesh *mesh = content->mesh;
    put(stream, (char[80]){"isomarch"}, 80);
    put(stream, &(uint32_t){(uint32_t)mesh->report.triangles}, 4);
    for (size_t triangle = 0; triangle < mesh->report.triangles; triangle++) {
        float rows[5][3] = {}; // the normal, the corners, and room for two spare bytes
        for (size_t i = 0; i < 3; i++) in_millimetres(content, mesh->indices[3 * triangle + i], rows[1 + i]);
        Vector first = vector_from(rows[1]);
        Vector normal = vector_cross(vector_subtract(vector_from(rows[2]), first),
                                     vector_subtract(vector_from(rows[3]), first));
        if (vector_dot(normal, normal) > 0) vector_store(vector_unit(normal), rows[0]);
        put(stream, rows, 4 * sizeof *rows + 2);
    }
    return true;
}

static bool write_obj(FILE *stream, const MeshContent *content) {
    const IsomarchMesh *mesh = content->mesh;
    const MeshNormals *normals = &content->normals;
    fputs("# isomarch\n", stream);
    for (size_t vertex = 0; vertex < mesh->report.vertices; vertex++) {
        float point[3];
        uint8_t color[3];
        in_millimetres(content, vertex, point);
        fprintf(stream, "v %.9g %.9g %.9g", point[0], point[1], point[2]);
        if (mesh->colors) {
            color_bytes(mesh, vertex, color);
            fprintf(stream, " %.3f %.3f %.3f", color[0] / 255.0, color[1] / 255.0, color[2] / 255.0);
        }
        fputc('\n', stream);
    }
    for (size_t i = 0; i < normals->count; i++)
        fprintf(stream, "vn %.4f %.4f %.4f\n", normals->vectors[i][0], normals->vectors[i][1],
                normals->vectors[i][2]);
    for (size_t corner = 0; corner < 3 * mesh->report.triangles; corner += 3) {
        const uint32_t *vertex = &mesh->indices[corner], *normal = &normals->indices[corner];
        fprintf(stream, "f %u//%u %u//%u %u//%u\n", vertex[0] + 1, normal[0] + 1, vertex[1] + 1,
                normal[1] + 1, vertex[2] + 1, normal[2] + 1);
    }
    return true;
}

static bool write_ply(FILE *stream, const MeshContent *content) {
    const IsomarchMesh *mesh = content->mesh;
    fprintf(stream,
            "ply\nformat binary_little_endian 1.0\ncomment isomarch\nelement vertex %zu\n"
            "property float x\nproperty float y\nproperty float z\n"
            "property float nx\nproperty float ny\nproperty float nz\n%s"
            "element face %zu\nproperty list uchar int vertex_indices\nend_header\n",
            mesh->report.vertices,
            mesh->colors ? "property uchar red\nproperty uchar green\nproperty uchar blue\n" : "",
            mesh->report.triangles);
    for (size_t vertex = 0; vertex < mesh->report.vertices; vertex++) {
        float point[3];
        uint8_t color[3];
        in_millimetres(content, vertex, point);
        put(stream, point, sizeof point);
        put(stream, content->normals.vectors[vertex], sizeof point);
        if (!mesh->colors) continue;
        color_bytes(mesh, vertex, color);
        put(stream, color, sizeof color);
    }
    for (size_t triangle = 0; triangle < mesh->report.triangles; triangle++) {
        put(stream, "\3", 1);
        put(stream, &mesh->indices[3 * triangle], 3 * sizeof(uint32_t));
    }
    return true;
}

// ---- GLB ----

// The buffer holds the indices, and then each vertex's position, normal and perhaps colour.
static void describe_glb(Text *json, const MeshContent *content, size_t index_bytes, size_t stride) {
    const IsomarchMeshReport *report = &content->mesh->report;
    const float *low = report->bounds.low, *high = report->bounds.high;
    size_t count = content->normals.count;
    double metres = content->unit ? UNITS[content->unit].millimetres / 1000 : 1;
    text_format(json,
                "{\"asset\":{\"version\":\"2.0\",\"generator\":\"isomarch\"},\"scene\":0,\"scenes\":[{"
                "\"nodes\":[0]}],"
                "\"nodes\":[{\"mesh\":0,\"scale\":[%g,%g,%g]}],"
                "\"materials\":[{\"pbrMetallicRoughness\":{\"metallicFactor\":0,\"roughnessFactor\":0.5}}],"
                "\"meshes\":[{\"primitives\":[{\"material\":0,\"indices\":0,"
                "\"attributes\":{\"POSITION\":1,\"NORMAL\":2%s}}]}],",
                metres, metres, metres, content->mesh->colors ? ",\"COLOR_0\":3" : "");
    text_format(json,
                "\"buffers\":[{\"byteLength\":%zu}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu,"
                "\"target\":34963},"
                "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu,\"byteStride\":%zu,\"target\":34962}],"
                "\"accessors\":[{\"bufferView\":0,\"componentType\":5125,\"type\":\"SCALAR\",\"count\":%zu}",
                index_bytes + count * stride, index_bytes, index_bytes, count * stride, stride,
                3 * report->triangles);
    for (size_t offset = 0; offset < stride; offset += sizeof(float[3])) {
        text_format(
            json,
            ",{\"bufferView\":1,\"byteOffset\":%zu,\"componentType\":5126,\"type\":\"VEC3\",\"count\":%zu",
            offset, count);
        if (!offset)
            text_format(json, ",\"min\":[%.9g,%.9g,%.9g],\"max\":[%.9g,%.9g,%.9g]", low[0], low[1], low[2],
                        high[0], high[1], high[2]);
        text_format(json, "}");
    }
    text_format(json, "]}");
    while (json->length % 4) text_format(json, " ");
}

static bool write_glb(FILE *stream, const MeshContent *content) {
    const IsomarchMesh *mesh = content->mesh;
    const MeshNormals *normals = &content->normals;
    size_t index_bytes = mesh->report.triangles * sizeof(uint32_t[3]),
           stride = (mesh->colors ? 3 : 2) * sizeof(float[3]);
    Arena arena = {};
    Text json = {.arena = &arena};
    describe_glb(&json, content, index_bytes, stride);
    size_t binary = index_bytes + normals->count * stride, total = 28 + json.length + binary;
    put(stream, (uint32_t[]){0x46546C67, 2, (uint32_t)total, (uint32_t)json.length, 0x4E4F534A}, 20);
    put(stream, json.chars, json.length);
    arena_free(&arena);
    put(stream, (uint32_t[]){(uint32_t)binary, 0x004E4942}, 8);
    put(stream, normals->indices, index_bytes);
    for (size_t i = 0; i < normals->count; i++) {
        put(stream, &mesh->positions[3 * (size_t)normals->vertices[i]], sizeof(float[3]));
        put(stream, normals->vectors[i], sizeof(float[3]));
        if (mesh->colors) put(stream, &mesh->colors[3 * (size_t)normals->vertices[i]], sizeof(float[3]));
    }
    if (total > UINT32_MAX) errno = EFBIG;
    return total <= UINT32_MAX;
}

// ---- 3MF ----

#define XML "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

static const char *const PACKAGE[][2] = {
    {"[Content_Types].xml", XML
     "<Types xmlns=\"http://schemas.openxmlformats.org/package/2006/content-types\">"
     "<Default Extension=\"rels\" ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>"
     "<Default Extension=\"model\" "
     "ContentType=\"application/vnd.ms-package.3dmanufacturing-3dmodel+xml\"/></Types>\n"},
    {"_rels/.rels",
     XML "<Relationships xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\">"
         "<Relationship Target=\"/3D/3dmodel.model\" Id=\"rel0\" "
         "Type=\"http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel\"/></Relationships>\n"},
};

// Writes each different colour once, and returns each vertex's place among them.
static const uint32_t *write_palette(FILE *stream, Arena *arena, const IsomarchMesh *mesh) {
    uint32_t *places = ARENA_NEW(arena, uint32_t, mesh->report.vertices), count = 0;
    uint32_t *known = ARENA_NEW(arena, uint32_t, 1 << 24); // for each colour: its place plus one
    fputs("<m:colorgroup id=\"2\">\n", stream);
    for (size_t vertex = 0; vertex < mesh->report.vertices; vertex++) {
        uint8_t bytes[3];
        color_bytes(mesh, vertex, bytes);
        unsigned color = (unsigned)(bytes[0] << 16 | bytes[1] << 8 | bytes[2]);
        if (!known[color]) {
            fprintf(stream, "<m:color color=\"#%06X\"/>\n", color);
            known[color] = ++count;
        }
        places[vertex] = known[color] - 1;
    }
    fputs("</m:colorgroup>\n", stream);
    return places;
}

static void write_model(FILE *stream, Arena *arena, const MeshContent *content) {
    const IsomarchMesh *mesh = content->mesh;
    fprintf(stream,
            XML "<model unit=\"%s\" xmlns=\"http://schemas.microsoft.com/3dmanufacturing/core/2015/02\" "
                "xmlns:m=\"http://schemas.microsoft.com/3dmanufacturing/material/2015/02\">\n<resources>\n",
            UNITS[content->unit].name);
    const uint32_t *colors = mesh->colors ? write_palette(stream, arena, mesh) : nullptr;
    fprintf(stream, "<object id=\"1\" type=\"model\"%s><mesh><vertices>\n",
            colors ? " pid=\"2\" pindex=\"0\"" : "");
    for (const float *point = mesh->positions; point < mesh->positions + 3 * mesh->report.vertices;
         point += 3)
        fprintf(stream, "<vertex x=\"%.9g\" y=\"%.9g\" z=\"%.9g\"/>\n", point[0], point[1], point[2]);
    fputs("</vertices><triangles>\n", stream);
    for (const uint32_t *corner = mesh->indices; corner < mesh->indices + 3 * mesh->report.triangles;
         corner += 3) {
        fprintf(stream, "<triangle v1=\"%u\" v2=\"%u\" v3=\"%u\"", corner[0], corner[1], corner[2]);
        if (colors)
            fprintf(stream, " pid=\"2\" p1=\"%u\" p2=\"%u\" p3=\"%u\"", colors[corner[0]], colors[corner[1]],
                    colors[corner[2]]);
        fputs("/>\n", stream);
    }
    fputs("</triangles></mesh></object>\n</resources>\n<build><item objectid=\"1\"/></build>\n</model>\n",
          stream);
}

static bool write_3mf(FILE *stream, const MeshContent *content) {
    Zip zip = {.stream = stream};
    for (size_t i = 0; i < COUNT_OF(PACKAGE); i++) {
        FILE *member = zip_add_compressed(&zip, PACKAGE[i][0]);
        fputs(PACKAGE[i][1], member);
        fclose(member);
    }
    FILE *model = zip_add_compressed(&zip, "3D/3dmodel.model");
    write_model(model, &zip.arena, content);
    fclose(model);
    return zip_finish(&zip);
}

// ---- Any format ----

const MeshFormat *mesh_file_format(const char *path, IsomarchError *error) {
    static const MeshFormat FORMATS[] = {{".stl", MESH_FLAT, false, write_stl},
                                         {".obj", MESH_CREASED, true, write_obj},
                                         {".ply", MESH_SMOOTH, true, write_ply},
                                         {".glb", MESH_CREASED, true, write_glb},
                                         {".3mf", MESH_FLAT, true, write_3mf}};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(FORMATS); i++)
        if (!strcasecmp(extension, FORMATS[i].extension)) return &FORMATS[i];
    error_at(error, path, 0, "the name must end in .stl, .obj, .ply, .glb or .3mf");
    return nullptr;
}

bool mesh_file_write(OutputFile *file, const MeshFormat *format, const MeshContent *content,
                     IsomarchError *error) {
    locale_t own = locale_enter_plain();
    bool written = format->write(file->stream, content) && !ferror(file->stream);
    if (!written) error_at(error, file->path, 0, "cannot write: %s", strerror(errno));
    locale_leave_plain(own);
    return written;
}
