"""Stereo and foveated pictures, held to geometry and to pictures of one eye."""

import json
from dataclasses import replace

import numpy as np
from PIL import Image

import pfm
from support.geometry import View, assert_sphere, normalize
from support.program import SPHERE, ProgramTest

IPD = 0.12
VIEW = View(size=(403, 301), eye=(0, 0.8, 2.4), fov=70)
# A ring and a thin pole, before a striped floor. The ring can be a mirror.
SCENE = """#include <isomarch/look.glsl>
uniform float mirror = 0.0;
float sdf(vec3 p) {
    float ring = length(vec2(length(p.xy) - 0.6, p.z)) - 0.25, pole = length(p.xz - vec2(0.2, 1.2)) - 0.004;
    return min(min(ring, pole), p.y + 1.0);
}
void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial m) {
    if (p.y < -0.99) m.color *= 0.75 + 0.25 * sin(4.0 * p.x); else m.reflection = mirror;
}
"""


def view_of_eye(view, eye):
    offset = np.array([(eye - 0.5) * IPD, 0, 0])
    return replace(view, eye=tuple(view.eye + offset), target=tuple(view.target + offset))


def decibels(first, second):
    return 10 * np.log10(255**2 / max(np.mean((first - second) ** 2), 1e-9))


class StereoTest(ProgramTest):
    def picture(self, view, *words, samples=1):
        self.isomarch("render", self.write(SCENE), "-o", "out.png", "--samples", samples, *view.options(), *words)
        return self.load("out.png")

    def load(self, name):
        with Image.open(self.folder / name) as image:
            return np.asarray(image, float)

    def test_each_eye_is_the_picture_from_where_it_is(self):
        fovea = VIEW.rays() @ normalize(np.subtract(VIEW.target, VIEW.eye)) > np.cos(np.radians(10))
        for words, samples in (((), 1), (("--set", "mirror=0.8"), 1), ((), 3)):
            alone = [self.picture(view_of_eye(VIEW, eye), *words, samples=samples) for eye in (0, 1)]
            full = np.hsplit(self.picture(VIEW, "--stereo", "--ipd", IPD, *words, samples=samples), 2)
            foveated = np.hsplit(self.picture(VIEW, "--stereo", "--ipd", IPD, "--foveate", *words, samples=samples), 2)
            for eye in (0, 1):
                with self.subTest(words=words, samples=samples, eye=eye):
                    self.assertGreater(decibels(full[eye], alone[eye]), 38)
                    self.assertGreater(decibels(foveated[eye][fovea], alone[eye][fovea]), 38)
                    self.assertGreater(decibels(foveated[eye][~fovea], alone[eye][~fovea]), 28)
                    self.assertFalse(np.array_equal(foveated[eye], full[eye]))
        one, many = (self.picture(VIEW, "--stereo", "--foveate", "--threads", count) for count in (1, 3))
        np.testing.assert_array_equal(one, many)

    def test_layouts_put_each_eye_in_its_place(self):
        view = View(eye=(0, 0, 2))
        for layout, split in (("side-by-side", np.hsplit), ("over-under", np.vsplit)):
            both = self.render(self.write(SPHERE), *view.options(), "--pass=depth", "--stereo", layout, "--ipd", 0.12)
            for eye, depth in enumerate(split(both, 2)):
                assert_sphere(depth, view_of_eye(view, eye))

        # The eyes of an anaglyph meet at the target. The left, in red, sees what is nearer further to the right.
        near = self.write("float sdf(vec3 p) { return length(p - vec3(0, 0, 1)) - 0.1; }")
        picture = self.render(near, *view.options(), "--shading=normals", "--stereo=anaglyph", "--ipd", IPD)
        red, blue = (np.nonzero(picture[..., channel])[1].mean() for channel in (0, 2))
        self.assertAlmostEqual(red - blue, IPD * (1 - 1 / 2) / view.pixel_angle(), delta=0.5)

    def test_a_panorama_has_the_same_parallax_all_round(self):
        posts = self.write("float sdf(vec3 p) { return length(abs(p.xz) - sqrt(0.5)) - 0.1; }")
        words = ("--eye=0,0,0", "--target=0,0,-1", "--size=720x32", "--pass=depth", "--ipd", IPD)
        self.isomarch(
            "video", posts, "-o", "f%d.pfm", "--duration=1", "--fps=1", "--stereo", "--projection=panorama", *words
        )
        (frame,) = self.folder.glob("f*.pfm")
        left, right = (np.isfinite(eye[16]).reshape(4, 180) for eye in np.vsplit(pfm.read(frame)[::-1], 2))
        for first, second in zip(left, right, strict=True):
            degrees = (np.nonzero(first)[0].mean() - np.nonzero(second)[0].mean()) / 2
            self.assertAlmostEqual(degrees, np.degrees(IPD), delta=0.6)

    def test_bench_and_profile_take_both_eyes(self):
        for command, *words in (("bench",), ("profile", "--json")):
            result = self.isomarch(
                command, self.write(SPHERE), *words, "--stereo", "--foveate", "--size=64x64", "--frames=1"
            )
            self.assertIn("device", json.loads(result.stdout))
