"""Lights, shadows, highlights and occlusion, against geometry."""

import numpy as np

from support.geometry import View, normalize
from support.look import ABOVE, FLOOR, LookTest, floor_points, length, scene

OVERHEAD_SUN = "lights[0] = isomarch_sun(vec3(0, 1, 0), vec3(1));"
# A ball that hangs out of view, over the origin.
SHADED_FLOOR = "min(p.y, length(p - vec3(0, 5, 0)) - 0.6)"


class LightTest(LookTest):
    def test_lights_add_up_by_the_cosine_and_the_inverse_square(self):
        lights = """lights[0] = isomarch_sun(vec3(3, 4, 0), vec3(1, 0, 0));
            lights[1] = isomarch_lamp(vec3(iTime, 1, 0), vec3(0, 2, 0));
            lights[7] = isomarch_lamp(vec3(0, 2, -1), vec3(0, 1, 3));"""
        picture = self.draw(scene(FLOOR, lights=lights), ABOVE, "--time", 0.5)
        expected = np.array([0.8, 0, 0])
        for position, color in ((0.5, 1, 0), (0, 2, 0)), ((0, 2, -1), (0, 1, 3)):
            expected = expected + (position[1] / length(floor_points(ABOVE) - position) ** 3)[..., None] * color
        self.assert_near(picture, expected, 0.01)

    def test_colour_and_emission_follow_the_position(self):
        material = "m.color = p.x > 0.0 ? vec3(0.5, 0.25, 0) : vec3(0); m.emission.b = abs(p.z);"
        picture, points = self.draw(scene(FLOOR, material, OVERHEAD_SUN), ABOVE), floor_points(ABOVE)
        self.assert_near(picture[points[..., 0] > 0.01][:, :2], (0.5, 0.25), 1e-3)
        self.assert_near(picture[points[..., 0] < -0.01][:, :2], 0, 1e-6)
        self.assert_near(picture[..., 2], abs(points[..., 2]), 0.01)

    def test_a_hard_shadow_is_the_outline_for_early_and_late_lights(self):
        lights = """lights[0] = isomarch_sun(vec3(0, 1, 0), vec3(1, 0, 0)); lights[0].size = 0.0;
            lights[5] = lights[0]; lights[5].color = vec3(0, 1, 0);
            lights[1] = lights[0]; lights[1].color = vec3(0, 0, 1); lights[1].shadow = 0.25;"""
        picture, radius = self.draw(scene(SHADED_FLOOR, lights=lights), ABOVE), length(floor_points(ABOVE))
        self.assert_near(picture[radius < 0.58], (0, 0, 0.75), 0.01)
        self.assert_near(picture[radius > 0.62], 1, 0.01)

    def test_a_penumbra_is_as_wide_as_the_light_looks(self):
        picture = self.draw(scene(SHADED_FLOOR, lights=OVERHEAD_SUN + "lights[0].size = 0.1;"), ABOVE)
        radius = length(floor_points(ABOVE))
        clearing_angle = np.arctan2(radius, 5) - np.arcsin(0.6 / np.hypot(radius, 5))
        self.assert_near(picture[..., 0], np.clip(clearing_angle / 0.1, 0, 1), 0.12)

    def test_what_is_beyond_a_lamp_casts_no_shadow(self):
        picture = self.draw(scene(SHADED_FLOOR, lights="lights[0] = isomarch_lamp(vec3(0, 2, 0), vec3(4));"), ABOVE)
        self.assert_near(picture[..., 0], 8 / length(floor_points(ABOVE) - (0, 2, 0)) ** 3, 0.01)

    def test_highlights_follow_ggx_or_phong(self):
        to_light, to_eye, spread = normalize(np.array([0, 3, -2])), -ABOVE.rays(), 0.5**2
        halfway = normalize(to_light + to_eye)
        distribution = spread**2 / (halfway[..., 1] ** 2 * (spread**2 - 1) + 1) ** 2
        exponent = 0.5 / spread**2
        lobes = {
            "PHYSICAL": distribution / (4 * (halfway @ to_light) ** 2),
            "PHONG": (exponent + 2) / 2 * (to_eye @ (to_light * (-1, 1, -1))) ** exponent,
        }
        for name, lobe in lobes.items():
            lights, look = (
                "lights[0] = isomarch_sun(vec3(0, 3, -2), vec3(1));",
                f"look.highlights = ISOMARCH_HIGHLIGHTS_{name};",
            )
            picture = self.draw(scene(FLOOR, "m.metal = 1.0; m.roughness = 0.5;", lights, look), ABOVE)
            np.testing.assert_allclose(picture[..., 0], lobe * to_light[1], rtol=0.02)

    def test_ambient_light_comes_from_the_background_and_a_corner_hides_it(self):
        text = scene("min(p.y, p.x)", look="look.occlusion = 1.0; look.occlusion_reach = 1.0;", background="vec3(0.5)")
        view = View(size=(41, 31), eye=(1, 3, 0.01), target=(1, 0, 0))
        picture, from_wall = self.draw(text, view)[..., 0], floor_points(view)[..., 0]
        self.assert_near(picture[from_wall > 1.01], 0.5, 0.005)
        # A tap at some height is hidden by as much as the wall is nearer than the floor.
        hidden = sum(np.maximum(1 - from_wall / (0.2 * tap), 0) / 2**tap for tap in range(1, 6))
        self.assert_near(picture[from_wall > 0.05], 0.5 * (1 - hidden[from_wall > 0.05]), 0.01)

    def test_step_occlusion_is_exponential_in_the_steps(self):
        text = scene(FLOOR, "m.emission = vec3(1);", look="look.step_occlusion = 0.1;")
        steps = self.draw(text, ABOVE, "--pass", "steps", "--plain").squeeze()
        self.assert_near(self.draw(text, ABOVE)[..., 0], np.exp(-0.1 * steps), 1e-4)
