"""Holds each file of tests/inputs to its row in the README there."""

import numpy as np

from support.geometry import View, assert_box, assert_framed, assert_sphere, random_points
from support.program import ROOT, ProgramTest

INPUTS = ROOT / "tests/inputs"


class InputsTest(ProgramTest):
    def assert_is_the_sphere(self, name):
        view, points = View(), random_points(500)
        assert_sphere(self.render(INPUTS / name, "--pass", "depth", *view.options()), view)
        distances = self.evaluate(INPUTS / name, points)
        np.testing.assert_allclose(distances, np.linalg.norm(points, axis=1) - 0.5, atol=1e-5)

    def assert_fails(self, name, message):
        self.write("old", "out.png")
        self.assert_refused(1, message, "render", INPUTS / name, "-o", "out.png", "--device", self.device)
        self.assert_refused(1, message, "check", INPUTS / name, "--device", self.device)

    def test_unset_variables(self):
        self.assert_is_the_sphere("unset-variables.glsl")

    def test_loose_constructors(self):
        self.assert_is_the_sphere("loose-constructors.glsl")

    def test_reserved_names(self):
        self.assert_is_the_sphere("reserved-names.glsl")

    def test_saved_on_windows(self):
        self.assert_is_the_sphere("saved-on-windows.glsl")

    def test_material_pair(self):
        self.assert_is_the_sphere("material-pair.glsl")

    def test_exact_box(self):
        scene, view = INPUTS / "exact-box.glsl", View(size=(160, 120), eye=(3, 2, 7), target=(0, 0, 3))
        assert_framed(self.render(scene, "--pass", "depth", "--size", "160x90"))
        assert_box(self.render(scene, "--pass", "depth", *view.options()), view, (2, 0.3, 0.6), (0, 0, 3))

    def test_unsigned_box(self):
        scene, view = INPUTS / "unsigned-box.glsl", View()
        depth = self.render(scene, "--pass", "depth", *view.options())
        assert_box(depth, view, (0.5, 0.5, 0.5))
        normals = self.render(scene, "--pass", "normal", *view.options())
        np.testing.assert_allclose(np.linalg.norm(normals, axis=-1), np.isfinite(depth), atol=1e-4)
        near_face = view.points(depth) > 0.45
        on_one_face = np.isfinite(depth) & ((np.abs(view.points(depth)) > 0.45).sum(axis=-1) == 1)
        self.assertGreater(on_one_face.sum(), 500)
        # Near an edge, a normal may be the mean of neighbours that differ by a few degrees.
        np.testing.assert_allclose(normals[on_one_face], near_face[on_one_face], atol=0.06)

    def test_steep_field(self):
        view = View()
        assert_sphere(self.render(INPUTS / "steep-field.glsl", "--pass", "depth", *view.options()), view)

    def test_endless_loop(self):
        message = r"endless-loop\.glsl:3: error: "
        self.assert_fails("endless-loop.glsl", message)
        np.save(self.folder / "points.npy", random_points(100_000))
        words = ("eval", INPUTS / "endless-loop.glsl", "points.npy", "-o", "out.npy", "--device", self.device)
        self.assert_refused(1, message, *words)

    def test_error_in_include(self):
        self.assert_fails("error-in-include/scene.glsl", r"parts\.glsl:3: error: .*raduis")
