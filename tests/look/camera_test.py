"""Projections, the lens, the shutter, and the scene's own camera."""

import numpy as np

from support.geometry import View, assert_framed, assert_sphere
from support.look import AHEAD, BALL, LookTest, scene

LIT = "m.emission = vec3(1);"


def camera(body):
    return f"void isomarch_camera(inout IsomarchCamera camera) {{ {body} }}"


def spread(picture):
    """The variance of the light across the picture, in square pixels."""
    weights = picture[..., 0].sum(axis=0)
    return np.cov(np.arange(len(weights)), aweights=weights, ddof=0)


class CameraTest(LookTest):
    def test_orthographic_rays_are_parallel(self):
        depth = self.draw(scene(BALL), AHEAD, "--projection", "orthographic", "--pass", "depth").squeeze()
        square = np.sum(((np.indices((31, 41)).T - (15, 20)).T * 3 * AHEAD.pixel_angle()) ** 2, axis=0)
        self.assert_near(depth[square < 0.2], 3 - np.sqrt(0.25 - square[square < 0.2]), 0.005)
        self.assertTrue(np.isinf(depth[square > 0.26]).all())

    def test_a_panorama_is_longitude_by_latitude(self):
        text = scene("1e3", background="direction", more=camera("camera.projection = ISOMARCH_PANORAMA;"))
        latitude, longitude = np.radians(np.mgrid[85:-90:-10, -175:180:10])
        expected = np.sin(longitude) * np.cos(latitude), np.sin(latitude), -np.cos(longitude) * np.cos(latitude)
        self.assert_near(self.draw(text, View(size=(36, 18), eye=(0, 0, 3))), np.stack(expected, axis=-1), 1e-4)

    def test_the_up_vector_rolls_the_picture(self):
        text, view = scene("1e3", background="direction"), View(size=(21, 21), eye=(0, 0, 3))
        self.assert_near(self.draw(text, view, "--up", "2,0,1"), np.rot90(view.rays()), 1e-5)
        self.assertTrue(np.isfinite(self.draw(text, view, "--up", "0,0,1")).all())

    def test_the_circle_of_confusion_is_a_thin_lenss(self):
        view, text = View(size=(61, 61), eye=(0, 0, 3)), scene("length(p) - 0.15", LIT)
        sharp, focused, blurred = (
            spread(self.draw(text, view, *words, samples=729))
            for words in ([], ["--aperture", 0.3], ["--aperture", 0.3, "--focus", 1.5])
        )
        radius = 0.3 * (1 / 1.5 - 1 / 3) / view.pixel_angle()
        self.assert_near(focused, sharp, 0.1)
        self.assert_near(blurred - sharp, radius**2 / 4, 0.05 * radius**2 / 4)

    def test_motion_of_a_shape_or_of_the_camera_smears_evenly_over_the_shutter(self):
        size, pixel = ["--size", "61x61", "--samples", 64, "--time", 2], 3 * View(size=(61, 61)).pixel_angle()
        panning = "camera.target = vec3(SPEED * (iTime - 2.0), 0, 0); camera.eye = camera.target + vec3(0, 0, 3);"
        text = scene(
            "length(p - vec3(DRIFT * (iTime - 2.0), 0, 0)) - 0.15", LIT, more=camera(panning + "camera.shutter = 0.5;")
        )
        name = self.write("uniform float SPEED, DRIFT;\n" + text)
        still = spread(self.render(name, *size, "--set", "DRIFT=2", "--shutter", 0))
        for mover in "SPEED", "DRIFT":
            smear = spread(self.render(name, *size, "--set", f"{mover}=2")) - still
            self.assert_near(smear * pixel**2, 1 / 12, 0.003)

    def test_options_override_just_their_part_of_the_scenes_camera(self):
        name = self.write(scene(BALL, more=camera("camera.eye = vec3(iTime, 1, 2); camera.fov = 60.0;")))
        for words, view in (
            ([], View(eye=(1, 1, 2), fov=60)),
            (["--fov", 30], View(eye=(1, 1, 2), fov=30)),
            (["--eye", "0,0,2", "--target", "0.2,0,0"], View(eye=(0, 0, 2), target=(0.2, 0, 0), fov=60)),
        ):
            assert_sphere(self.render(name, "--size", "97x70", "--time", 1, "--pass", "depth", *words).squeeze(), view)

    def test_a_scene_that_sets_only_its_lens_is_still_framed(self):
        text = scene("length(p - 7.0) - 0.5", more=camera("camera.fov = 10.0;"))
        assert_framed(self.render(self.write(text), "--size", "97x70", "--pass", "depth").squeeze())

    def test_a_bad_lens_is_refused(self):
        name = self.write(scene(BALL, more=camera("camera.aperture = -1.0;")))
        self.assert_refused(1, "aperture", "render", name, "-o", "out.png")
        self.assert_refused(2, "--shutter takes", "render", name, "-o", "out.png", "--shutter", -1)
