"""Holds each entry of the shape library to what its comment promises, and to distances known from geometry."""

import unittest
from math import acos, cos, pi, sin, sqrt

import numpy as np

import library_reference
from library_catalogue import FILES, read_entries
from support.program import ProgramTest

ENTRIES = [entry for file in FILES for entry in read_entries(file) if entry.distance]
WARPS = ("space_twist", "space_bend")
GOLDEN = (1 + sqrt(5)) / 2

# These reach the cases that the catalogue's shapes do not.
OTHER_PROPORTIONS = [
    *(f"shape_helix(p, .3, {pitch}, .1)" for pitch in (0.3, 1.0, 2.0, 8.0)),
    "shape_dome(p, 1., .7)",
    "shape_dome(p, 1., -.9)",
    "shape_sector(p, 1., 2.8)",
    "shape_bowl(p, 1., .4, .2)",
    "shape_frustum(p, .1, 1., .2)",
    "shape_pyramid(p, 1., .1)",
    "shape_pyramid(p, .2, 1.)",
    "shape_prism(p, 3, 1., .1)",
    "shape_lens(p, .8, .8)",
    "shape2d_tapered_capsule(p.xy, .1, .8, .4)",
    "shape2d_star(p.xy, 3, 1., .1)",
    "shape2d_star(p.xy, 7, .6, 1.)",
    "shape2d_cross(p.xy, .8, .7)",
    "shape2d_gear(p.xy, 3, 1., .9)",
    "shape2d_gear(p.xy, 40, 1., .5)",
    "shape2d_triangle(p.xy, vec2(-1, 0), vec2(1, 0), vec2(1.4, .2))",
    "fractal_menger(p, 0)",
    "fractal_kaleidoscope(p, 3, space_rotation(vec3(1), .3), 1.8, vec3(.6), 6)",
    "fractal_kaleidoscope(p, 4, mat3(1), 2., vec3(1, 0, 0), 4)",
]

# Of the catalogue's shapes: volumes, and areas in 2D.
SIZES = {
    "shape_sphere": 4 / 3 * pi * 0.9**3,
    "shape_ellipsoid": 4 / 3 * pi * 0.5 * 0.7,
    "shape_box": 1.6 * 1.2,
    "shape_round_box": 1.2 * 0.6 * 0.8 + 0.4 * (0.72 + 0.48 + 0.96) + pi * 0.04 * 2.6 + 4 / 3 * pi * 0.008,
    "shape_box_frame": 0.15**2 * (4 * 3.8 - 16 * 0.15),
    "shape_torus": 2 * pi * 0.75 * pi * 0.25**2,
    "shape_arc": pi * 0.04 * (4.4 * 0.8 + 4 / 3 * 0.2),
    "shape_link": pi * 0.15**2 * (2 * pi * 0.4 + 1.6),
    "shape_capsule": pi * 0.35**2 * (sqrt(1.64) + 4 / 3 * 0.35),
    "shape_cylinder": pi * 0.36 * 1.4,
    "shape_tube": pi * (0.64 - 0.36) * 0.8,
    "shape_frustum": pi * 1.2 / 3 * (0.64 + 0.32 + 0.16),
    "shape_cone": pi * 0.49 * 1.6 / 3,
    "shape_dome": pi * 1.2**2 * (3 - 1.2) / 3,
    "shape_sector": 2 / 3 * pi * (1 - cos(0.7)),
    "shape_lens": pi * 0.35 / 3 * (3 + 0.35**2),
    "shape_prism": 3 * 0.64 * sin(pi / 3),
    "shape_pyramid": 1.4**3 / 3,
    "shape_tetrahedron": 8 / (9 * sqrt(3)),
    "shape_octahedron": 4 / 3,
    "shape_dodecahedron": (15 + 7 * sqrt(5)) / 4 * (2 / (sqrt(3) * GOLDEN)) ** 3,
    "shape_icosahedron": 5 / 6 * GOLDEN**2 / sin(2 * pi / 5) ** 3,
    "shape2d_circle": pi * 0.81,
    "shape2d_box": 1.8 * 1.2,
    "shape2d_round_box": 1.8 * 1.2 - (4 - pi) * 0.09,
    "shape2d_capsule": 0.6 * sqrt(2.08) + pi * 0.09,
    "shape2d_tapered_capsule": 0.7 * sqrt(0.91) + 0.25 * (pi - acos(0.3)) + 0.04 * acos(0.3),
    "shape2d_triangle": (1.8 * 1.5 - 0.7 * 0.3) / 2,
    "shape2d_rhombus": 1.2,
    "shape2d_trapezoid": 1.3 * 1.2,
    "shape2d_star": 5 * 0.45 * sin(pi / 5),
    "shape2d_polygon": 2.5 * 0.81 * sin(2 * pi / 5),
    "shape2d_cross": 2 * 1.8 * 0.6 - 0.36,
    "shape2d_arc": 4.4 * 0.75 * 0.3 + pi * 0.15**2,
    "shape2d_sector": 2.4 * 0.81,
    "shape2d_dome": 0.81 * acos(-0.4 / 0.9) + 0.4 * sqrt(0.65),
    "shape2d_lens": 2 * (1.25**2 * acos(0.6) - 0.75),
    "shape2d_ellipse": pi * 0.6,
    "shape2d_gear": 10 * (0.03 * pi + 0.75**2 * 0.035 * pi + 0.75 * sin(0.035 * pi)),
    "field_shell": 4 / 3 * pi * (0.96**3 - 0.84**3),
    "field_extrude": 2.5 * sin(pi / 5) * 0.5,
    "space_scale": 1.4 * 0.4 * 0.8 * 1.3**3,
    "space_twist": 0.8,
    "space_revolve": 2 * pi * 0.7 * 0.2,
    "space_repeat_limited": 24 * 4 / 3 * pi * 0.18**3,
    "space_repeat_polar": 9 * 0.25 * 0.14,
    "fractal_menger": 8 * (20 / 27) ** 3,
    "fractal_sierpinski": 8 / (9 * sqrt(3)) / 2**4,
}

# Each is zero.
IDENTITIES = [
    "shape_plane(vec3(5, 3, 0), vec3(0, 2, 0), 1.) - 2.",
    "shape_infinite_cylinder(vec3(3, 99, 4), 1.) - 4.",
    "shape_round_cylinder(vec3(5, 5, 0), 3., 2., 1.) - 4.",
    "shape_tapered_capsule(vec3(0, 0, 5), vec3(0), vec3(0, 0, 2), 1., .5) - 2.5",
    "shape_triangle(vec3(.2, .2, 3), vec3(0), vec3(1, 0, 0), vec3(0, 1, 0), .5) - 2.5",
    "shape_bowl(vec3(0, -3, 0), 1., 1., .1) - 1.9",
    "shape_helix(vec3(0, .25, -1.1), 1., 1., .1)",
    "shape_gyroid(vec3(0), 1., .1) + .1",
    "shape_tetrahedron(vec3(0, -1, 0), 1.) - 2. / 3.",
    "field_smooth_union(1., 1., .4) - .9",
    "field_smooth_union(1., 1.5, .4) - 1.",
    "field_smooth_union(1., 1., 0.) - 1.",
    "field_smooth_share(1., 0., .4) - 1.",
    "field_chamfer_union(.1, .3, .4)",
    "field_chamfer_intersection(-.1, -.3, .4)",
    "field_chamfer_subtraction(-.1, .3, .4)",
    "length(space_rotate(vec3(0, 1, 0), vec3(2), radians(120.)) - vec3(1, 0, 0))",
    "length(space_rotate(vec2(0, 1), radians(90.)) - vec2(1, 0))",
    "length(space_rotate_x(vec3(1, 2, 3), .7) - space_rotate(vec3(1, 2, 3), vec3(1, 0, 0), .7))",
    "length(space_rotate_y(vec3(1, 2, 3), .7) - space_rotate(vec3(1, 2, 3), vec3(0, 1, 0), .7))",
    "length(space_rotate_z(vec3(1, 2, 3), .7) - space_rotate(vec3(1, 2, 3), vec3(0, 0, 1), .7))",
    "length(space_mirror(vec2(-1, 2), vec2(3, 0)) - vec2(1, 2))",
    "length(space_cell(vec3(3.1, 9, -.9), vec3(2, 0, 1)) - vec3(2, 0, -1))",
    "length(space_repeat_limited(vec2(9, 0), vec2(2), ivec2(3, 1)) - vec2(7, 0))",
    "fractal_menger(vec3(0), 4) - sqrt(2.) / 3.",
    "fractal_sierpinski(vec3(0), 1) - 1. / 3.",
]


def scatter(random, count, reach=1.6):
    return random.uniform(-reach, reach, (count, 3))


def directions(random, count):
    vectors = random.normal(size=(count, 3))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class LibraryTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.random = np.random.default_rng(4)

    def measure(self, expressions, points, *words):
        """Each expression at its own row of points. One scene holds them all, and the last bits of z pick one."""
        cases = "".join(f"case {index}: return {text};\n" for index, text in enumerate(expressions))
        choice = f"switch (floatBitsToInt(p.z) & 127) {{\n{cases}}}"
        self.write(f"#include <isomarch/all.glsl>\nfloat sdf(vec3 p) {{ {choice} return 0.; }}\n")
        points = np.array(np.broadcast_to(points, (len(expressions), *points.shape[-2:])), np.float32, order="C")
        bits = points.view(np.int32)[..., 2]
        bits[:] = bits & ~127 | np.arange(len(expressions))[:, None]
        results = self.evaluate("scene.glsl", points.reshape(-1, 3), *words)
        return results.reshape(*points.shape[:2], *results.shape[1:])

    def test_no_distance_changes_faster_than_the_point_moves(self):
        """Such a field cannot overestimate."""
        fields = [entry.distance for entry in ENTRIES if entry.promise != "Estimate" and entry.name not in WARPS]
        fields += OTHER_PROPORTIONS
        count, step = 6000, 0.02
        starts = scatter(self.random, count) * self.random.choice([0.5, 1, 3], (count, 1))
        points = np.concatenate([starts, starts + step * directions(self.random, count)])
        for field, row in zip(fields, self.measure(fields, points), strict=True):
            with self.subTest(field):
                self.assertLess(np.abs(row[:count] - row[count:]).max(), step * 1.01)

    def test_no_part_of_a_warped_shape_is_nearer_than_its_distance(self):
        points = np.concatenate([scatter(self.random, 500, 2.5), scatter(self.random, 30000, 1)])
        for row in self.measure([entry.distance for entry in ENTRIES if entry.name in WARPS], points):
            gaps = np.linalg.norm(points[:1500, None] - points[row < 0], axis=2).min(axis=1)
            self.assertTrue((row[:1500] <= gaps).all())

    def test_an_exact_distance_reaches_the_surface(self):
        promises = {entry.name: entry.promise for entry in ENTRIES}
        fields = {entry.distance: entry.promise for entry in ENTRIES}
        fields |= {field: promises[field.split("(")[0]] for field in OTHER_PROPORTIONS}
        expressions = [field for field, promise in fields.items() if promise.startswith("Exact")]
        points = scatter(self.random, 3000)
        points[::2] *= 0.5
        slopes = self.measure(expressions, points, "--gradient")
        landings = self.measure(expressions, points - slopes[..., :1] * slopes[..., 1:])
        for field, start, landing in zip(expressions, slopes[..., 0], landings, strict=True):
            with self.subTest(field):
                self.assertLess(np.abs(landing[(start > 0) | (fields[field] == "Exact")]).max(), 2e-4)

    def test_shapes_have_the_volumes_of_geometry(self):
        entries = [entry for entry in ENTRIES if entry.name in SIZES]
        self.assertEqual(len(entries), len(SIZES))
        # An additive recurrence covers the cube far more evenly than chance does.
        points = 2.1 * (np.arange(60000)[:, None] * 1.2207440846 ** -np.arange(1.0, 4.0) % 1) - 1.05
        for entry, row in zip(entries, self.measure([entry.distance for entry in entries], points), strict=True):
            with self.subTest(entry.name):
                size = np.mean(row < 0) * 2.1 ** (2 if entry.file == "shapes2d" else 3)
                self.assertAlmostEqual(size, SIZES[entry.name], delta=0.015 * SIZES[entry.name] + 0.004)

    def test_known_values(self):
        for identity, row in zip(IDENTITIES, self.measure(IDENTITIES, np.ones((1, 3))), strict=True):
            with self.subTest(identity):
                self.assertAlmostEqual(row[0], 0, delta=2e-5)

    def test_centres_axes_and_far_points_give_numbers(self):
        points = np.array([[x, y, z] for x in (0, 1, -1e4) for y in (0, -0.5, 1e4) for z in (0, 0.5)])
        for entry, row in zip(ENTRIES, self.measure([entry.distance for entry in ENTRIES], points), strict=True):
            with self.subTest(entry.name):
                self.assertTrue(np.isfinite(row).all())

    def test_a_step_of_an_estimate_stays_outside(self):
        estimates = [entry.distance for entry in ENTRIES if entry.promise == "Estimate"]
        estimates += ["fractal_mandelbulb(p, exp(1.), 9)", "fractal_mandelbulb(p, 2., 12)"]
        estimates += ["fractal_mandelbulb(p, 40., 4)", "fractal_mandelbox(3. * p, 2., 12) / 3."]
        points = scatter(self.random, 40000, 2.2)
        distances = self.measure(estimates, points)
        ends = self.measure(estimates, points + distances[..., None] * directions(self.random, len(points)))
        for estimate, start, end in zip(estimates, distances, ends, strict=True):
            with self.subTest(estimate):
                self.assertTrue(np.isfinite(start).all() and (start < 0).any())
                self.assertLess(np.mean(end[start > 0.002] < 0), 0.001)

    def test_the_mandelbulb_is_the_set_of_its_definition(self):
        powers, points = [2, 3, 7, 8, 21, 2.718, 8.5], scatter(self.random, 4000, 1.1)
        distances = self.measure([f"fractal_mandelbulb(p, {float(power)}, 3)" for power in powers], points)
        for power, row in zip(powers, distances, strict=True):
            orbit, reach = points, 2 ** (1 / (power - 1))
            for _ in range(3):
                radius = np.linalg.norm(orbit, axis=1)
                down, around = power * np.arccos(orbit[:, 1] / radius), power * np.arctan2(orbit[:, 0], orbit[:, 2])
                unit = np.stack([np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)], axis=1)
                orbit = np.minimum(radius, 9)[:, None] ** power * unit + points
            with self.subTest(power):
                self.assertLess(np.mean((np.linalg.norm(orbit, axis=1) < reach) != (row < 0)), 0.002)

    def test_the_julia_set_of_zero_is_a_ball(self):
        points = scatter(self.random, 2000)
        distances = self.measure(["fractal_julia(p, vec4(0), 10)"], points)[0]
        np.testing.assert_array_equal(distances < 0, np.linalg.norm(points, axis=1) < 1)

    def test_an_orbit_trap_holds_the_nearest_approach(self):
        # The orbit of i / 2 under q * q is -1/4 and then 1/16.
        self.write(
            "#include <isomarch/fractals.glsl>\n"
            "float sdf(vec3 p) { vec4 trap; fractal_julia(p, vec4(0), 2, trap); return trap.w; }"
        )
        self.assertEqual(self.evaluate("scene.glsl", np.array([[0, 0.5, 0]]))[0], 1 / 16)

    def test_noise_keeps_to_its_range_and_slope(self):
        kinds = {
            "noise_value(p)": (-1, 3),
            "noise_value(p.xy)": (-1, 3),
            "noise_gradient(p)": (-1, 2.5),
            "noise_cellular(p)": (0, 1),
            "noise_fractal(p, 4)": (-1, 6),
        }
        results = self.measure(list(kinds), scatter(self.random, 40000, 50), "--gradient")
        for (name, (least, slope)), row in zip(kinds.items(), results, strict=True):
            with self.subTest(name):
                self.assertTrue(least <= row[:, 0].min() and row[:, 0].max() <= 1)
                self.assertAlmostEqual(row[:, 0].mean(), (least + 1) / 2, delta=0.03)
                self.assertTrue(slope / 3 < np.linalg.norm(row[:, 1:], axis=1).max() < slope * 1.001)

    def test_terrain_is_the_ground_that_it_describes(self):
        pair = ["noise_terrain(p, .8, 1.5, 6)", "p.y - .8 * noise_fractal(p.xz / 1.5, 6)"]
        distances, heights = self.measure(pair, scatter(self.random, 20000) * [9, 0.5, 9])
        clear = np.abs(heights) > 1e-3
        np.testing.assert_array_equal(distances[clear] < 0, heights[clear] < 0)

    def test_each_file_stands_alone_and_is_never_taken_for_the_scene(self):
        for file in FILES:
            self.write(f"#include <isomarch/{file}.glsl>\n" * 2)
            self.assert_refused(1, "^scene.glsl: error: no distance function", "check", "scene.glsl")


class ReferenceTest(unittest.TestCase):
    def test_the_page_is_up_to_date(self):
        self.assertEqual(library_reference.PAGE.read_text(), library_reference.make_page())

    def test_every_shape_has_a_promise_and_a_use(self):
        for entry in read_entries("shapes") + read_entries("shapes2d") + read_entries("fractals"):
            self.assertTrue(entry.promise and entry.distance, entry.name)
