"""The Python package, as the build folder holds it."""

import contextlib
import gc
import io
import os
import signal
import sys
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from library_catalogue import FILES, read_entries
from support.geometry import View, assert_framed, assert_sphere, normalize, random_points
from support.program import PROGRAM, ROOT

sys.path.insert(0, str(Path(PROGRAM).with_name("python")))

import isomarch

BALL = "uniform float radius = 0.5; float sdf(vec3 p) { return length(p) - radius - iTime; }"


class FlawsTest(unittest.TestCase):
    def test_the_exact_shapes_of_the_library_raise_no_alarm(self):
        entries = [entry for file in FILES for entry in read_entries(file) if entry.distance]
        exact = [entry.distance for entry in entries if entry.promise.startswith("Exact")]
        self.assertGreater(len(exact), 50)
        cases = "".join(f"case {index}: return {text};\n" for index, text in enumerate(exact))
        field = f"float sdf(vec3 p) {{ float d = 2. * p.y; switch (shape) {{\n{cases}}} return d; }}"
        scene = isomarch.Scene(f"#include <isomarch/all.glsl>\nuniform int shape = -1;\n{field}", path="all.glsl")
        self.assertRegex(scene.flaws()[0], r"^all\.glsl:3: the field overestimates, with a slope of up to 2,")
        for index, text in enumerate(exact):
            scene["shape"] = index
            self.assertEqual(scene.flaws() + scene.flaws(eye=(30, 20, 40), target=(0, 0, 0)), [], text)


class PackageTest(unittest.TestCase):
    def setUp(self):
        self.scene = isomarch.Scene(BALL, isomarch.Device("cpu"))
        gc.collect()  # the scene alone keeps its device

    def test_points_of_any_shape_type_and_order(self):
        points = np.asfortranarray(random_points(600, np.float64).reshape(20, 30, 3))
        lengths = np.linalg.norm(points, axis=-1)
        np.testing.assert_allclose(self.scene.distances(points, time=0.25), lengths - 0.75, atol=1e-6)
        distances, gradients = self.scene.gradients(points)
        np.testing.assert_allclose(distances, lengths - 0.5, atol=1e-6)
        np.testing.assert_allclose(gradients, normalize(points), atol=1e-6)
        self.assertEqual(self.scene.distances([0, 2, 0]), 1.5)
        self.assertEqual(self.scene.distances(np.empty((0, 3))).shape, (0,))

    def test_a_depth_picture_follows_the_camera_and_a_parameter(self):
        view = View()
        self.scene["radius"] = 0.25
        self.assertEqual(self.scene.parameters, {"radius": (0.25,)})
        depth = self.scene.render("depth", width=97, height=70, eye=np.array(view.eye), target=view.target)
        assert_sphere(depth[..., 0], view, radius=0.25)
        assert_framed(self.scene.render("depth", width=97, height=70)[..., 0])

    def test_a_notebook_gets_the_same_picture_as_an_array(self):
        with Image.open(io.BytesIO(self.scene.show(width=40, height=30)._repr_png_())) as image:
            np.testing.assert_array_equal(image, self.scene.render_rgba8(width=40, height=30)[..., :3])

    def test_a_mesh_encloses_the_volume(self):
        mesh = self.scene.mesh(resolution=48)
        self.assertAlmostEqual(np.linalg.det(mesh.positions[mesh.triangles]).sum() / 6, np.pi / 6, delta=0.003)
        self.assertTrue(mesh.report["manifold"])

    def test_a_file_with_includes_and_definitions(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "parts").mkdir()
        (folder / "parts/ball.glsl").write_text("float ball(vec3 p) { return length(p) - SIZE; }")
        (folder / "é.glsl").write_text('#include "ball.glsl"\nfloat sdf(vec3 p) { return ball(p); }')
        scene = isomarch.Scene(path=folder / "é.glsl", include_directories=[folder / "parts"], definitions=["SIZE=2."])
        self.assertEqual(scene.distances([3, 0, 0]), 1)

    def test_mistakes_raise(self):
        with self.assertRaisesRegex(isomarch.Error, r"a\.glsl:2: error: .*raduis"):
            isomarch.Scene("float sdf(vec3 p) {\nreturn raduis; }", path="a.glsl")
        with self.assertRaisesRegex(isomarch.Error, "it has radius"):
            self.scene["size"] = 1
        for error, message, options in (
            (TypeError, "no option 'widht'", {"widht": 3}),
            (ValueError, "not one of .*clay", {"shading": "mud"}),
            (ValueError, "3 numbers", {"eye": (1, 2)}),
            (isomarch.Error, "65,536", {"width": -1}),
        ):
            with self.subTest(options), self.assertRaisesRegex(error, message):
                self.scene.render(**options)
        with self.assertRaisesRegex(ValueError, "shape"):
            self.scene.distances(np.zeros((3, 2)))

    def test_threads_may_share_a_scene(self):
        def draw(width):
            return self.scene.render("depth", width=width, height=20)

        with ThreadPoolExecutor(4) as pool:
            for width, picture in zip(range(20, 40), pool.map(draw, range(20, 40)), strict=True):
                np.testing.assert_array_equal(picture, draw(width))

    def test_ctrl_c_cancels_a_job_and_leaves_no_file(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        with self.assertRaises(KeyboardInterrupt):
            threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
            self.scene.save(folder / "large.png", width=4000, height=60000, samples=8)
        self.assertEqual(list(folder.iterdir()), [])

    def test_the_manuals_example_runs(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        names = {}
        with contextlib.chdir(folder):
            exec((ROOT / "docs/embedding.md").read_text().split("```python")[1].split("```")[0], names)
        self.assertEqual((names["distances"], names["light"].shape), (0.5, (180, 320, 3)))
