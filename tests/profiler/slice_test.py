"""Slices, rays and 2D scenes, against geometry."""

import re
import xml.etree.ElementTree as ElementTree

import numpy as np
from PIL import Image, ImageSequence

from support.geometry import View
from support.program import ROOT, SPHERE, SharedCacheTest

SIZE = ("--size", "120x80")
ROWS, COLUMNS = np.mgrid[:80, :120] + 0.5
# Where each pixel is, from the middle, with a span of 2.
RIGHT, UP = (COLUMNS - 60) / 40, (40 - ROWS) / 40
BALL = "float sdf(vec3 p) { return length(p - vec3(0.4, 0.2, -0.1)) - 0.5; }"


class SliceTest(SharedCacheTest):
    def draw(self, command, scene, *words):
        self.isomarch(command, scene, "-o", "out.png", *SIZE, *words)
        return np.asarray(Image.open(self.folder / "out.png").convert("RGB"), int)

    def assert_shows(self, picture, distances):
        """Blue inside and orange outside, away from the outline."""
        clear = np.abs(distances) > 0.05
        self.assertGreater((distances < -0.05).sum(), 100)
        np.testing.assert_array_equal((picture[..., 2] > picture[..., 0])[clear], (distances < 0)[clear])

    def march(self, scene, *words):
        """The message, and the radius that the drawing gives for each step."""
        message = self.isomarch("slice", scene, "-o", "out.svg", *words).stderr
        self.drawing = ElementTree.parse(self.folder / "out.svg")
        return message, [float(title.text.split()[-1]) for title in self.drawing.iterfind(".//{*}circle/{*}title")]

    def test_any_plane(self):
        scene, centred = self.write(BALL), ("--target", "0,0,0", "--span", "2")
        self.assert_shows(self.draw("slice", scene, *centred), np.hypot(np.hypot(RIGHT - 0.4, UP - 0.2), 0.1) - 0.5)
        side = np.hypot(np.hypot(RIGHT - 0.1, UP - 0.2), 0.3) - 0.5
        self.assert_shows(self.draw("slice", scene, *centred, "--plane", "x=0.7"), side)
        along, off = 0.5 / np.sqrt(2), 0.3 / np.sqrt(2)
        slanting = np.hypot(np.hypot(RIGHT - along, UP - 0.2), off) - 0.5
        self.assert_shows(self.draw("slice", scene, *centred, "--plane", "1,0,1"), slanting)

    def test_a_field_that_is_never_negative_has_an_inside(self):
        picture = self.draw("slice", ROOT / "tests/inputs/unsigned-box.glsl", "--span", "2")
        self.assert_shows(picture, np.maximum(np.abs(RIGHT), np.abs(UP)) - 0.5)

    def test_a_ray_shows_each_step_and_the_normal(self):
        message, radii = self.march(self.write(SPHERE), "--ray", "-2,0.3,0:0,0.3,0")
        x = -2
        for radius in radii:
            self.assertAlmostEqual(radius, np.hypot(x, 0.3) - 0.5, delta=1e-3)
            x += radius
        self.assertIn(f"hits after {len(radii)} steps", message)
        normal = re.search(r"normal there is (\S+)", message)[1].split(",")
        np.testing.assert_allclose(np.array(normal, float), (-0.8, 0.6, 0), atol=0.01)
        first, second = (
            {name: float(circle.get(name)) for name in ("cx", "r")} for circle in self.drawing.findall("{*}circle")[:2]
        )
        self.assertAlmostEqual(abs(second["cx"] - first["cx"]), first["r"], delta=0.02)
        self.assertTrue(self.drawing.findall("{*}line[@class='normal']"))

    def test_the_ray_of_a_pixel_is_the_one_in_the_heat_map(self):
        scene, view = self.write(SPHERE), View().options()
        steps = self.render(scene, "--pass", "steps", *view).squeeze()
        for x, y, end in ((40, 25, "hits"), (30, 18, "misses")):
            message, radii = self.march(scene, *view, "--ray", f"{x},{y}")
            self.assertIn(end, message)
            self.assertEqual(len(radii), steps[y, x])
        self.assertIn("runs out of steps", self.march(scene, *view, "--ray", "40,25", "--steps", "2")[0])

    def test_an_animation_goes_from_no_steps_to_the_still(self):
        scene, ray = self.write(SPHERE), ("--ray", "-2,0.3,0:0,0.3,0")
        still = self.draw("slice", scene, *ray)
        self.isomarch("slice", scene, "-o", "out.gif", *SIZE, *ray)
        with Image.open(self.folder / "out.gif") as film:
            errors = [np.abs(np.asarray(frame.convert("RGB")) - still).mean() for frame in ImageSequence.Iterator(film)]
        self.assertLess(max(errors[0], errors[-1]), 1)
        self.assertGreater(max(errors), 4)

    def test_render_draws_a_2d_scene_as_slice_does(self):
        scene = self.write("float sdf(vec2 p) { return length(p - vec2(3, 1)) - 0.5; }")
        self.assert_shows(self.draw("slice", scene, "--span", "2"), np.hypot(RIGHT, UP) - 0.5)
        self.assertLess(np.abs(self.draw("render", scene, "--samples", "1") - self.draw("slice", scene)).mean(), 0.5)
        self.assertIn("1.5; the normal there is -1.000,", self.march(scene, "--ray", "1,1:3,1")[0])

    def test_bad_usage(self):
        words = ("slice", self.write(SPHERE), "-o")
        self.assert_refused(2, "must end in .png, .svg", *words, "out.jpg")
        self.assert_refused(2, "needs a ray", *words, "out.gif")
        self.assert_refused(2, "outside the 1280x720 picture", *words, "out.png", "--ray", "1280,0")
        self.assert_refused(2, "takes only its direction", *words, "out.png", "--ray", "1,1", "--plane", "y=1")
        for option in ("--ray=1,1:1,1", "--ray=5", "--plane=0,0,0", "--plane=w", "--span=0"):
            self.assert_refused(2, " takes ", *words, "out.png", option)
