// The checks behind a mesh's report find the faults that are put before them.

#include "mesh/intersections.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

// The first three points make one triangle, and `other` names the points of a second.
static size_t count_pairs(const float *third, const float *fourth, const float *fifth,
                          const uint32_t *other) {
    float positions[6][3] = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}};
    memcpy(positions[3], third, sizeof *positions);
    memcpy(positions[4], fourth, sizeof *positions);
    memcpy(positions[5], fifth, sizeof *positions);
    Surface surface = {positions, (uint32_t[]){0, 1, 2, other[0], other[1], other[2]}, 6,
                       .triangle_count = 2};
    Pool *pool = pool_create(1);
    Arena arena = {};
    IntersectionTree *tree = intersections_create(&arena, &surface, pool);
    bool meeting[2];
    size_t pairs = intersections_find(tree, nullptr, meeting);
    assert_int_equal(intersections_find(tree, (bool[]){false, true}, meeting), pairs);
    assert_int_equal(meeting[0], pairs);
    arena_free(&arena);
    pool_destroy(pool);
    return pairs;
}

static void triangles_meet_only_where_they_cross_or_fold(void **) {
    const float above[] = {1, 1, 1}, below[] = {1, 2, -1}, high[] = {2, 1, 3}, within[] = {1, 1, 0},
                beside[] = {1, -1, 0};
    assert_int_equal(count_pairs(above, below, high, (uint32_t[]){3, 4, 5}), 1);
    assert_int_equal(count_pairs(above, (float[]){9, 9, -1}, high, (uint32_t[]){3, 4, 5}), 0);
    assert_int_equal(count_pairs(above, below, high, (uint32_t[]){0, 3, 4}), 1);
    assert_int_equal(count_pairs(above, below, high, (uint32_t[]){0, 3, 5}), 0);
    assert_int_equal(count_pairs(within, beside, high, (uint32_t[]){1, 0, 3}), 1);
    assert_int_equal(count_pairs(within, beside, high, (uint32_t[]){1, 0, 4}), 0);
}

static IsomarchMeshReport measure(uint32_t *indices, size_t triangles) {
    float positions[][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    Pool *pool = pool_create(1);
    IsomarchMeshReport report = {};
    surface_measure((Surface){positions, indices, COUNT_OF(positions), .triangle_count = triangles}, pool,
                    &report);
    pool_destroy(pool);
    return report;
}

static void holes_pinches_and_reversed_triangles_are_not_manifold(void **) {
    uint32_t two_tetrahedra[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3, 0, 4, 5, 0, 6, 4, 0, 5, 6, 4, 6, 5};
    assert_true(measure(two_tetrahedra, 4).manifold);
    assert_float_equal(measure(two_tetrahedra, 4).volume, 1.0 / 6, 1e-7);
    assert_false(measure(two_tetrahedra, 3).manifold);
    assert_false(measure(two_tetrahedra, 8).manifold);
    assert_false(measure((uint32_t[]){0, 1, 2, 0, 1, 3, 0, 3, 2, 1, 2, 3}, 4).manifold);
    assert_int_equal(measure((uint32_t[]){1, 0, 4}, 1).degenerate, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_meet_only_where_they_cross_or_fold),
        cmocka_unit_test(holes_pinches_and_reversed_triangles_are_not_manifold),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
