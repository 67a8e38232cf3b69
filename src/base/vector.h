// Points and directions on the host, in double precision so that a camera deep in a fractal stays steady.

#pragma once

#include <math.h>

typedef struct Vector {
    double x, y, z;
} Vector;

static inline Vector vector_from(const float *xyz) { return (Vector){xyz[0], xyz[1], xyz[2]}; }

static inline void vector_store(Vector a, float *xyz) {
    xyz[0] = (float)a.x;
    xyz[1] = (float)a.y;
    xyz[2] = (float)a.z;
}

static inline Vector vector_add(Vector a, Vector b) { return (Vector){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline Vector vector_subtract(Vector a, Vector b) { return (Vector){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline Vector vector_scale(Vector a, double factor) {
    return (Vector){a.x * factor, a.y * factor, a.z * factor};
}
static inline double vector_dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double vector_length(Vector a) { return sqrt(vector_dot(a, a)); }
static inline Vector vector_unit(Vector a) { return vector_scale(a, 1 / vector_length(a)); }

static inline Vector vector_cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
