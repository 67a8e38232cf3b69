"""The accelerated renderer against geometry and the plain loop, on what sharing between pixels could lose."""

import numpy as np
from PIL import Image

from support.geometry import View, assert_depth_between, assert_sphere
from support.program import ProgramTest

VIEW = View(size=(320, 180))
CAMERAS = {
    "whole": VIEW,
    "close": View(size=VIEW.size, eye=(0.5, 0.4, 0.6)),
    "grazing": View(size=VIEW.size, eye=(2, -0.45, 2), target=(0, -0.45, 0)),
}
# The loop makes the field costly enough for the CPU to regroup its rays, and for its ground to be set apart.
RINGS = """uniform vec3 speck = vec3(0, -9, 0);
float sdf(vec3 p) {
    vec3 start = p;
    float d = 1e3;
    for (int i = 0; i < 5 + int(iTime); i++) {
        p.xz = mat2(0.8, 0.6, -0.6, 0.8) * p.xz;
        d = min(d, length(vec2(length(p.xy) - 0.1 - 0.08 * float(i), p.z)) - 0.04);
    }
    return min(min(d, length(start - speck) - 0.002), p.y + 0.5);
}"""


class AccelerationTest(ProgramTest):
    def both(self, scene, *words):
        return [self.render(scene, "--samples", 1, *words, *mode) for mode in ((), ("--plain",))]

    def picture(self, scene, *words):
        self.isomarch("render", scene, "-o", "out.png", *words)
        with Image.open(self.folder / "out.png") as image:
            return np.asarray(image, float)

    def assert_same_picture(self, scene, *words):
        """As bench/README.md defines it."""
        fast, plain = (self.picture(scene, "--samples", 1, *words, *mode) for mode in ((), ("--plain",)))
        truth = self.picture(scene, "--samples", 16, "--plain", *words)
        between, ours, theirs = (np.mean((a - b) ** 2) for a, b in ((fast, plain), (fast, truth), (plain, truth)))
        self.assertTrue(between <= 255**2 / 1e4 or ours <= theirs * 10**0.1, (between, ours, theirs))

    def test_the_picture_is_the_plain_one_from_any_camera(self):
        scene = self.write(RINGS)
        for name, view in CAMERAS.items():
            with self.subTest(name):
                self.assert_same_picture(scene, *view.options())

    def test_the_picture_is_the_plain_one_inside_an_endless_scene(self):
        scene = self.write("float sdf(vec3 p) { return length(mod(p, 1.0) - 0.5) - 0.2; }")
        self.assert_same_picture(scene, *View(size=VIEW.size, eye=(0.1, 0, 0.2), target=(1, 0.3, 2)).options())

    def test_a_speck_between_the_lattices_is_found(self):
        scene = self.write("uniform vec3 at; float sdf(vec3 p) { return min(p.y + 0.5, length(p - at) - 0.002); }")
        rays = VIEW.rays()
        for row, column in np.random.default_rng(1).integers((100, 0), (180, 320), (8, 2)) | 1:
            at = VIEW.eye + 1.5 * rays[row, column]
            depth = self.render(scene, "--pass", "depth", "--set", "at={},{},{}".format(*at), *VIEW.options())
            self.assertAlmostEqual(depth[row, column].item(), 1.5, delta=0.01)

    def test_a_speck_just_above_the_ground_is_found(self):
        scene = self.write(RINGS)
        rays = VIEW.rays()
        for row, column in ((171, 13), (141, 301), (99, 27)):
            distance = (-0.42 - VIEW.eye[1]) / rays[row, column, 1]
            at = VIEW.eye + distance * rays[row, column]
            depth = self.render(scene, "--pass", "depth", "--set", "speck={},{},{}".format(*at), *VIEW.options())
            self.assertLess(depth[row, column].item(), distance)

    def test_the_shadow_of_a_wire_is_unbroken(self):
        scene = self.write("float sdf(vec3 p) { return min(p.y + 0.5, length(p.yz + vec2(0.3, 0)) - 0.01); }")
        fast, plain = (picture.mean(axis=-1) for picture in self.both(scene, *VIEW.options()))
        on_floor = np.abs(VIEW.points(self.render(scene, "--pass", "depth", *VIEW.options()))[..., 1] + 0.5) < 0.02
        darkest = [np.where(on_floor, picture, 1)[:, 60:260].min(axis=0) for picture in (fast, plain)]
        self.assertLess(darkest[1].max(), 0.7 * np.median(plain[on_floor]))
        np.testing.assert_allclose(*darkest, atol=0.05)

    def test_steep_fields_have_no_holes(self):
        scene = self.write("uniform float slope; float sdf(vec3 p) { return slope * (length(p) - 0.5); }")
        for slope in (1.3, 2, 3.5):
            with self.subTest(slope):
                assert_sphere(self.render(scene, "--pass", "depth", "--set", f"slope={slope}", *VIEW.options()), VIEW)

    def test_a_field_that_jumps_is_as_right_as_in_the_plain_loop(self):
        scene = self.write("float sdf(vec3 p) { float d = length(p) - 0.5; return d > 0.3 ? d - 0.25 : d; }")
        for depth in self.both(scene, "--pass", "depth", *VIEW.options()):
            assert_sphere(depth, VIEW)

    def test_nan_hides_only_what_is_behind_it(self):
        scene = self.write("float sdf(vec3 p) { return length(p) - 0.5 + 0.0 * sqrt(p.x + 0.6); }")
        depth = self.render(scene, "--pass", "depth", *VIEW.options())
        assert_depth_between(depth, VIEW.sphere_depth(0.51), VIEW.sphere_depth(0.49))
