"""Fog, glow, scattering, mirrors, glass and path tracing, against optics."""

import numpy as np

from support.geometry import View, normalize
from support.look import ABOVE, AHEAD, BALL, FLOOR, LookTest, floor_points, length, middle, scene

COMPASS = "0.5 + 0.5 * direction"
WHITE = "vec3(1)"
PATHS = "look.path_traced = true; look.bounces = 64;"


def refract(rays, normals, ratio):
    cosine = -np.sum(rays * normals, axis=-1, keepdims=True)
    return ratio * rays + (ratio * cosine - np.sqrt(1 - ratio**2 * (1 - cosine**2))) * normals


def reflect(rays, normals):
    return rays - 2 * np.sum(rays * normals, axis=-1, keepdims=True) * normals


def schlick(head_on, cosine):
    return head_on + (1 - head_on) * (1 - cosine) ** 5


class AirTest(LookTest):
    def test_fog_follows_beers_law(self):
        picture = self.draw(scene(FLOOR, "m.emission = vec3(1);", look="look.fog = 0.3;"), ABOVE)
        self.assert_near(picture[..., 0], np.exp(-0.3 * length(floor_points(ABOVE) - ABOVE.eye)), 1e-3)

    def test_height_fog_is_the_integral_of_its_density(self):
        view = View(size=(41, 31), eye=(0, 1, 3), target=(0, 1, 0))
        look = "look.fog = 0.4; look.fog_falloff = 2.0; look.fog_color = vec3(1);"
        picture, rise = self.draw(scene(FLOOR, "m.color = vec3(0);", look=look), view), view.rays()[..., 1:2]
        span = np.where(rise < -0.011, -1 / np.minimum(rise, -0.011), 100)
        heights = 1 + rise * span * (np.arange(2000) + 0.5) / 2000
        depth = np.mean(0.4 * np.exp(-2 * heights), axis=-1) * span[..., 0]
        self.assert_near(picture[..., 0], 1 - np.exp(-depth), 0.005)

    def test_glow_falls_with_the_width_of_the_miss(self):
        text = scene(BALL, "m.color = vec3(0);", look="look.glow = vec3(1); look.glow_radius = 0.2;")
        gap = length(np.cross(AHEAD.rays(), AHEAD.eye)) - 0.5
        picture = self.draw(text, AHEAD)[..., 0]
        self.assert_near(picture[gap > 0.01], np.exp(-gap[gap > 0.01] / 0.2), 0.01)
        self.assert_near(picture[gap < -0.01], 0, 1e-3)


class MaterialTest(LookTest):
    def test_light_through_wax_falls_exponentially_with_thickness(self):
        spread = np.array([0.4, 0.2, 0.1])
        steps = "abs(p.z) - (p.x < 0.0 ? 0.2 : 0.35)"
        text = scene(steps, "m.subsurface = vec3(0.4, 0.2, 0.1);", "lights[0] = isomarch_sun(vec3(0, 0, -1), vec3(1));")
        picture = self.draw(text, AHEAD)
        np.testing.assert_allclose(picture[15, 35] / picture[15, 5], np.exp(-0.3 / spread), rtol=0.03)

    def test_a_mirror_shows_the_background_and_tints_it_if_metal(self):
        depth = AHEAD.sphere_depth(0.5)
        inner, normals = np.isfinite(AHEAD.sphere_depth(0.4)), normalize(AHEAD.points(depth))
        seen = 0.5 + 0.5 * reflect(AHEAD.rays(), normals)
        cosine = -np.sum(AHEAD.rays() * normals, axis=-1, keepdims=True)
        for material, head_on in (
            ("m.color = vec3(0); m.reflection = 0.3;", 0.3),
            (
                "m.color = vec3(1, 0.7, 0.2); m.metal = 1.0; m.roughness = 0.0;",
                np.array([1, 0.7, 0.2]),
            ),
        ):
            picture = self.draw(scene(BALL, material, background=COMPASS), AHEAD)
            self.assert_near(picture[inner], (seen * schlick(head_on, cosine))[inner], 0.01)

    def test_a_mirror_shows_the_image_of_an_object(self):
        view = View(size=(81, 61), eye=(0, 1, 5))
        material = "if (p.y < 0.1) m.reflection = 1.0; else m.emission = vec3(1);"
        picture = self.draw(scene("min(p.y, length(p - vec3(0, 1, 0)) - 0.5)", material), view)[..., 0]
        self.assert_near(picture[np.isfinite(view.sphere_depth(0.48, (0, -1, 0)))], 1, 0.01)
        elsewhere = np.isinf(view.sphere_depth(0.52, (0, -1, 0))) & np.isinf(view.sphere_depth(0.52, (0, 1, 0)))
        self.assert_near(picture[elsewhere], 0, 0.01)

    def test_a_ray_inside_a_perfect_mirror_ends(self):
        text = scene("4.0 - length(p)", "m.reflection = 1.0; m.emission = vec3(1);", look="look.bounces = 1 << 30;")
        self.assert_near(self.draw(text, View(size=(3, 3), eye=(0, 0, 3))), 1 + 256, 0.01)

    def test_a_glass_ball_bends_by_snells_law_and_absorbs_by_beers(self):
        inner = np.isfinite(AHEAD.sphere_depth(0.4))
        rays, entry = AHEAD.rays()[inner], AHEAD.points(AHEAD.sphere_depth(0.5))[inner]
        inside = refract(rays, 2 * entry, 1 / 1.5)
        chord = -2 * np.sum(inside * entry, axis=-1, keepdims=True)
        leaving = refract(inside, -2 * (entry + chord * inside), 1.5)
        mirrored = schlick(0.04, -2 * np.sum(rays * entry, axis=-1, keepdims=True))
        through = (0.5 + 0.5 * leaving) * np.array([1, 0.5, 0.2]) ** chord
        text = scene(BALL, "m.transparency = 1.0; m.color = vec3(1, 0.5, 0.2);", background=COMPASS)
        expected = mirrored * (0.5 + 0.5 * reflect(rays, 2 * entry)) + (1 - mirrored) * through
        self.assert_near(self.draw(text, AHEAD)[inner], expected, 0.015)

    def test_a_right_angled_prism_turns_light_by_total_reflection(self):
        prism = "max(max(max(p.z, p.x) - 0.5, abs(p.y) - 0.5), -(p.x + p.z) * sqrt(0.5))"
        picture = self.draw(scene(prism, "m.transparency = 1.0;", background="max(direction, 0.0)"), AHEAD)
        self.assert_near(middle(picture), (0.96, 0, 0.04), 0.01)


class PathTest(LookTest):
    def test_white_things_vanish_in_a_white_furnace(self):
        """A cage round a ball has many bounces. Each quarter is of another material."""
        cage = "min(max(abs(length(p) - 0.9) - 0.05, 0.45 - length(p.xy)), length(p) - 0.3)"
        material = """m.specular = 1.0; m.roughness = 0.7; m.metal = float(p.x > 0.0 && p.y > 0.0);
            m.transparency = float(p.x < 0.0 && p.y > 0.0); m.reflection = p.x > 0.0 && p.y < 0.0 ? 0.3 : 0.0;"""
        picture = self.draw(scene(cage, material, look=PATHS, background=WHITE), AHEAD, samples=16)
        self.assert_near(picture.mean(), 1, 0.005)
        self.assert_near(np.percentile(picture, (5, 100)), 1, 0.001)

    def test_a_glowing_room_sums_the_series_of_its_bounces(self):
        text = scene("4.0 - length(p)", "m.color = vec3(0.25, 0.5, 0.75); m.emission = vec3(1);", look=PATHS)
        self.assert_near(self.draw(text, AHEAD, samples=2), 1 / (1 - np.array([0.25, 0.5, 0.75])), 0.03)

    def test_a_glowing_ball_lights_the_floor_by_its_form_factor(self):
        view = View(size=(9, 7), eye=(0, 0.4, 2), fov=10)
        field, material = (
            "min(p.y, length(p - vec3(0, 2, 0)) - 1.0)",
            "if (p.y > 0.5) m.color = vec3(0), m.emission = vec3(1);",
        )
        picture = self.draw(scene(field, material), view, "--shading", "path", samples=2048)
        self.assert_near(picture[..., 0], 2 / length(floor_points(view) - (0, 2, 0)) ** 3, 0.015)

    def test_a_sun_half_hidden_gives_half_its_light(self):
        view = View(size=(9, 7), eye=(0, 1, 1), fov=1)
        field, material = "min(p.y, max(abs(p.y - 5.0) - 0.05, p.x))", "m.color = vec3(p.y < 1.0);"
        lights = "lights[0] = isomarch_sun(vec3(0, 1, 0), vec3(1)); lights[0].size = 0.1;"
        self.assert_near(self.draw(scene(field, material, lights, PATHS), view, samples=128).mean(), 0.5, 0.03)
