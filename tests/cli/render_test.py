"""What render draws, and how each option changes it."""

import numpy as np

from support.geometry import View, assert_framed, assert_sphere, normalize
from support.program import SPHERE, ProgramTest

VIEW = View()
DEPTH = ("--pass", "depth", *VIEW.options())


class PassTest(ProgramTest):
    def test_depth_of_a_sphere_off_centre(self):
        scene = self.write("float sdf(vec3 p) { return length(p - vec3(0.4, 0.3, -0.1)) - 0.5; }")
        tall_and_in_bands = View(size=(500, 1100), eye=(-1, -0.5, 2), target=(0.2, 0.1, 0), fov=50)
        for view in (VIEW, tall_and_in_bands):
            for options in ((), ("--plain",)):
                depth = self.render(scene, "--pass", "depth", *view.options(), *options)
                assert_sphere(depth, view, centre=(0.4, 0.3, -0.1))

    def test_normals_of_a_sphere_point_outwards(self):
        scene = self.write(SPHERE)
        # A normal is that of some point in the pixel, or the next one, and the sphere is over 15 pixels in radius.
        for options, pixels in (((), 1), (("--plain",), 0.5)):
            depth = self.render(scene, *DEPTH, *options)
            normals = self.render(scene, "--pass", "normal", *VIEW.options(), *options)
            expected = normalize(VIEW.points(depth)) * np.isfinite(depth)[..., None]
            np.testing.assert_allclose(normals, expected, atol=pixels / 15)

    def test_steps_count_the_calls_of_the_textbook_loop(self):
        view = View(size=(33, 33), eye=(0, 0, 2))
        steps = self.render(self.write(SPHERE), "--pass", "steps", "--plain", *view.options())
        self.assertEqual(steps[16, 16], 2)  # one call steps to the surface, and one finds it there
        self.assertGreater(steps.max(), 5)
        limited = self.render("scene.glsl", "--pass", "steps", "--plain", "--steps", 4, *view.options())
        np.testing.assert_array_equal(limited, np.minimum(steps, 4))

    def test_the_side_towards_the_light_is_brighter(self):
        scene, view = self.write(SPHERE), View(eye=(-1.5, 0, 2))
        color = self.render(scene, *view.options())
        facing = self.render(scene, "--pass", "normal", *view.options()) @ normalize(np.array((0.6, 0.7, 0.4)))
        self.assertTrue(np.isfinite(color).all() and (color >= 0).all())
        self.assertGreater(color[facing > 0.5].mean(), 2 * color[facing < -0.3].mean())

    def test_more_samples_come_nearer_the_truth(self):
        scene = self.write(SPHERE)
        one, five, truth = (self.render(scene, *VIEW.options(), "--samples", count) for count in (1, 5, 700))
        self.assertLess(np.mean((five - truth) ** 2), 0.5 * np.mean((one - truth) ** 2))
        np.testing.assert_array_equal(self.render(scene, *VIEW.options()), five)

    def test_tolerance_is_in_pixels(self):
        scene = self.write(SPHERE)
        fine, coarse = (self.render(scene, *DEPTH, "--tolerance", pixels) for pixels in (0.02, 4))
        assert_sphere(fine, VIEW, pixels=0.03)
        self.assertGreater(np.isfinite(coarse).sum(), 1.2 * np.isfinite(fine).sum())


class CameraTest(ProgramTest):
    def test_the_default_frames_a_shape_of_any_size_anywhere(self):
        for centre, radius in (("0", 1), ("0", 0.05), ("3, -2, 1", 0.7), ("0", 40)):
            with self.subTest(centre=centre, radius=radius):
                scene = self.write(f"float sdf(vec3 p) {{ return length(p - vec3({centre})) - float({radius}); }}")
                assert_framed(self.render(scene, "--pass", "depth", "--size", "96x54"))

    def test_the_framing_sees_through_flaws_of_the_field(self):
        ball = "length(p - vec3(1, 0, 0)) - 0.2"
        for field in (
            f"min({ball}, 1.0)",
            f"min({ball}, length(vec2(length(p.xz), p.y + pow(length(p.xz), 4.0) - 9.0)) + 0.5)",
        ):
            with self.subTest(field=field):
                scene = self.write(f"float sdf(vec3 p) {{ return {field}; }}")
                assert_framed(self.render(scene, "--pass", "depth", "--size", "96x54"))

    def test_the_framing_ignores_a_floor(self):
        scene = self.write("float sdf(vec3 p) { return min(min(length(p - vec3(1, 0, 0)) - 0.2, p.y + 0.2), 1.0); }")
        depth = self.render(scene, "--pass", "depth", "--size", "65x65")
        self.assertTrue(0.25 < depth[32, 32] < 0.6)

    def test_the_framing_allows_for_size_and_field_of_view(self):
        assert_framed(self.render(self.write(SPHERE), "--pass", "depth", "--size", "50x120", "--fov", 15))

    def test_an_eye_alone_keeps_the_automatic_target(self):
        scene = self.write("float sdf(vec3 p) { return length(p - vec3(3, 0, 0)) - 1.0; }")
        depth = self.render(scene, "--pass", "depth", "--size", "65x65", "--eye", "3,0,-4")
        self.assertAlmostEqual(depth[32, 32], 3, delta=0.05)

    def test_a_target_alone_keeps_the_automatic_eye(self):
        options = (self.write(SPHERE), "--pass", "depth", "--size", "65x65")
        framed, raised = self.render(*options), self.render(*options, "--target", "0,0.3,0")
        self.assertAlmostEqual(raised.min(), framed.min(), delta=0.02)
        self.assertGreater(np.nonzero(np.isfinite(raised))[0].mean(), 38)

    def test_rays_give_up_at_far(self):
        scene = self.write("float sdf(vec3 p) { return p.y; }")
        for options, far in (((), 20), (("--far", 5), 5)):
            depth = self.render(scene, *DEPTH, "--fov", 80, *options)
            self.assertTrue(0.8 * far < depth[np.isfinite(depth)].max() <= far)

    def test_looking_straight_down(self):
        depth = self.render(self.write(SPHERE), *DEPTH, "--eye", "0,3,0")
        self.assertAlmostEqual(depth.min(), 2.5, delta=0.02)
        assert_framed(depth)


class SceneOptionTest(ProgramTest):
    def test_set_changes_parameters_of_each_type(self):
        scene = self.write("""
            uniform float radius = 0.25; // [0.1, 2]
            uniform vec3 centre;
            uniform int scale = 1;
            uniform bool hidden = true;
            float sdf(vec3 p) { return hidden ? 1.0 : length(p - centre) - radius * float(scale); }""")
        settings = ("--set", "hidden=false", "--set=scale=2", "--set", "centre=0.1,-0.2,0")
        assert_sphere(self.render(scene, *DEPTH, *settings), VIEW, 0.5, (0.1, -0.2, 0))
        settings += ("--set", "radius=2e-1", "--set", "centre=.1")
        assert_sphere(self.render(scene, *DEPTH, *settings), VIEW, 0.4, (0.1, 0.1, 0.1))

    def test_time(self):
        scene = self.write("float sdf(vec3 p) { return length(p) - 0.5 - 0.1 * iTime; }")
        assert_sphere(self.render(scene, *DEPTH, "--time", "-1.5"), VIEW, 0.35)

    def test_definitions_and_include_directories(self):
        self.write("float ball(vec3 p) { return length(p) - RADIUS; }", "library/ball.glsl")
        scene = self.write('#ifdef ROUND\n#include "ball.glsl"\n#endif\nfloat sdf(vec3 p) { return ball(p); }')
        for options in (("-I", "library", "-D", "ROUND", "-D", "RADIUS=0.4"), ("-Ilibrary", "-DROUND", "-DRADIUS=0.4")):
            assert_sphere(self.render(scene, *DEPTH, *options), VIEW, 0.4)

    def test_entry_overrides_sdf(self):
        scene = self.write(SPHERE + "float larger(vec3 p) { return sdf(p) - 0.2; }")
        assert_sphere(self.render(scene, *DEPTH), VIEW, 0.5)
        assert_sphere(self.render(scene, *DEPTH, "--entry", "larger"), VIEW, 0.7)

    def test_a_guessed_entry_is_announced(self):
        words = ("-o", "out.png", "--size", "8x8")
        self.assertEqual(self.isomarch("render", self.write(SPHERE), *words).stderr, "")
        result = self.isomarch("render", self.write("\n" + SPHERE.replace("sdf", "map")), *words)
        self.assertIn("scene.glsl:2: note: the distance function is map", result.stderr)
        self.assertEqual(result.stdout, "")
