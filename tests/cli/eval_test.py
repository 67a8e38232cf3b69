"""eval, on the files that NumPy writes."""

import io
import unittest

import numpy as np

from support.geometry import normalize, random_points
from support.program import SANITIZED, SPHERE, ProgramTest


def sphere_distances(points):
    return np.linalg.norm(points.astype(float), axis=1) - 0.5


class EvalTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.scene = self.write(SPHERE)
        self.words = ("eval", self.scene, "points.npy", "-o", "out.npy", "--device", self.device)

    def assert_results(self, points):
        distances = np.load(self.folder / "out.npy")
        self.assertEqual((distances.dtype, distances.shape), (np.float32, (len(points),)))
        np.testing.assert_allclose(distances, sphere_distances(points), atol=1e-6)

    def test_a_hash_without_sines_gives_the_same_bits_as_single_precision(self):
        scene = self.write("float sdf(vec3 p) { p = fract(p * 7.3); return fract(dot(p, p.yzx + 33.33) * 91.7); }")
        points = random_points(1000)
        x, y, z = (points * np.float32(7.3) % 1).T
        shift, gain = np.float32([33.33, 91.7])
        expected = (z * (x + shift) + y * (z + shift) + x * (y + shift)) * gain % 1
        np.testing.assert_array_equal(self.evaluate(scene, points), expected)

    def test_every_type_and_order_over_several_batches(self):
        for dtype in ("<f4", "<f8", ">f4", ">f8"):
            for order in "CF":
                with self.subTest(dtype=dtype, order=order):
                    points = np.asarray(random_points(300_001, dtype), order=order)
                    self.evaluate(self.scene, points)
                    self.assert_results(points)

    def test_every_version_of_the_format(self):
        for major in (1, 2, 3):
            with (self.folder / "points.npy").open("wb") as file:
                np.lib.format.write_array(file, random_points(major), version=(major, 0))
            self.run_program(*self.words)
            self.assert_results(random_points(major))

    def test_no_points(self):
        self.assertEqual(self.evaluate(self.scene, random_points(0)).shape, (0,))
        self.assertEqual(self.evaluate(self.scene, random_points(0), "--gradient").shape, (0, 4))

    def test_points_from_a_pipe(self):
        stream = io.BytesIO()
        np.save(stream, random_points(100))
        words = ("eval", self.scene, "/dev/stdin", "-o", "out.npy")
        self.isomarch(*words, input=stream.getvalue(), text=False)
        result = self.isomarch(*words, input=stream.getvalue()[:-1], text=False, status=1)
        self.assertIn(b"ends before the 100 rows", result.stderr)
        self.assert_results(random_points(100))

    def test_gradient_of_a_sphere(self):
        points = random_points(300_001)
        expected = np.column_stack((sphere_distances(points), normalize(points.astype(float))))
        np.testing.assert_allclose(self.evaluate(self.scene, points, "--gradient"), expected, atol=2e-6)

    def test_gradient_is_exact_where_differences_are_not(self):
        scene = self.write(
            "uniform float lift; float sdf(vec3 p) { return p.y + lift + sin(8.0 * p.x) * p.z * iTime; }"
        )
        points = random_points(1000)
        x, y, z = points.astype(float).T
        expected = (y + 1000 + 2 * np.sin(8 * x) * z, 16 * np.cos(8 * x) * z, np.ones_like(y), 2 * np.sin(8 * x))
        results = self.evaluate(scene, points, "--gradient", "--time", 2, "--set", "lift=1000")
        np.testing.assert_allclose(results, np.column_stack(expected), rtol=1e-6, atol=5e-5)

    def test_a_point_that_is_nan_spoils_no_other(self):
        points = random_points(100)
        points[7, 1] = np.nan
        self.evaluate(self.scene, points)
        self.assert_results(points)

    def test_bad_arrays(self):
        self.write("old", "out.npy")
        for array, message in (
            (np.zeros((5, 3), np.int64), "float32 or float64, not '<i8'"),
            (np.zeros((5, 3), np.float16), "float32 or float64, not '<f2'"),
            (np.zeros((3, 5)), r"must be \(N, 3\), not \(3, 5\)"),
            (np.zeros(3), r"must be \(N, 3\), not \(3,\)"),
        ):
            np.save(self.folder / "points.npy", array)
            self.assert_refused(1, r"points\.npy: error: .*" + message, *self.words)

    def test_bad_files(self):
        self.write("old", "out.npy")
        path = self.folder / "points.npy"
        self.assert_refused(1, r"points\.npy: error: cannot read: No such file", *self.words)
        path.write_text("0.1, 0.2, 0.3\n")
        self.assert_refused(1, "not a NumPy .npy file", *self.words)
        with path.open("wb") as file:
            np.savez(file, points=random_points(5))
        self.assert_refused(1, "an .npz archive", *self.words)
        np.save(path, random_points(5))
        path.write_bytes(path.read_bytes()[:-1])
        self.assert_refused(1, "ends before the 5 rows", *self.words)

    @unittest.skipIf(SANITIZED, "the sanitizers hold on to freed memory")
    def test_memory_does_not_grow_with_the_points(self):
        def peak_megabytes(count):
            np.save(self.folder / "points.npy", np.ones((count, 3), np.float32))
            result = self.run_program(*self.words, "--gradient", "--no-cache", wrapper=("time", "--format=%M"))
            return int(result.stderr) / 1024

        self.assertLess(peak_megabytes(5_000_000), peak_megabytes(500_000) + 16)
