"""The scene's optional functions as an interface, the quick looks, and what reaches the screen."""

import numpy as np
from PIL import Image

from support.geometry import normalize
from support.look import AHEAD, BALL, LookTest, length, middle, scene
from support.program import SPHERE

INCLUDE = "#include <isomarch/look.glsl>\n"
INNER, OUTER = np.isfinite(AHEAD.sphere_depth(0.4)), np.isinf(AHEAD.sphere_depth(0.6))


def shade(expression):
    return f"vec3 isomarch_shade(IsomarchHit hit) {{ return {expression}; }}"


def decode(encoded):
    return np.where(encoded < 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


class FunctionsTest(LookTest):
    def test_ordinary_names_and_idle_functions_change_nothing(self):
        ordinary = """struct Material { vec3 color; }; struct Light { int x; }; vec3 light;
            Material material(vec3 p) { return Material(p); } void camera() {} vec3 background(vec3 d) { return d; }
            void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial m) {}
            void isomarch_lights(inout IsomarchLight lights[8]) {}
            void isomarch_look(inout IsomarchLook look) {}"""
        plain = self.draw(SPHERE, AHEAD)
        self.assert_near(self.draw(INCLUDE + SPHERE + ordinary + shade("hit.color"), AHEAD), plain, 1e-6)
        self.assert_near(self.draw(scene(BALL), AHEAD, "--shading", "clay"), plain, 1e-6)

    def test_mistakes_are_named_with_their_line(self):
        for text, message in (
            (INCLUDE + "vec3 isomarch_material(vec3 p) { return p; }", "must be declared as 'void isomarch_material"),
            (INCLUDE + "void isomarch_lights(inout IsomarchLight lights[2]) {}", r"declared as .*lights\[8\]"),
            (INCLUDE + "void isomarch_light(inout IsomarchLight light) {}", "did you mean 'void isomarch_lights"),
            ("\nfloat isomarch_background(vec3 d) { return 1.0; }", "must be declared as 'vec3 isomarch_background"),
            ("\nvoid isomarch_look(inout IsomarchLook look) {}", "need #include <isomarch/look.glsl>"),
        ):
            self.assert_refused(1, "scene.glsl:3: error: .*" + message, "check", self.write(SPHERE + text))

    def test_an_endless_loop_in_any_function_is_named(self):
        loop = "float spin(float x) { while (x < 1e9) x *= 0.5; return x; }\n"
        for function in (
            "vec3 isomarch_shade(IsomarchHit hit) { return vec3(spin(hit.pixel.x)); }",
            "void isomarch_look(inout IsomarchLook look) { look.fog = spin(iTime); }",
            "void isomarch_camera(inout IsomarchCamera camera) { camera.focus = spin(iTime); }",
        ):
            name = self.write(INCLUDE + SPHERE + loop + function)
            self.assert_refused(1, "scene.glsl:3: error: this loop", "render", name, "-o", "out.png", "--size", "8x8")

    def test_the_background_is_not_taken_for_the_distance_function(self):
        text = "float ball(vec3 p) { return length(p) - 0.5; }\nvec3 isomarch_background(vec3 d) { return d; }"
        self.assert_near(self.draw(text, AHEAD)[OUTER], AHEAD.rays()[OUTER], 1e-5)

    def test_a_material_reads_an_id_or_a_global_by_calling_the_field(self):
        text = """float trap; vec2 sdf(vec3 p) { trap = p.y; return vec2(length(p) - 0.5, 3); }
            void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial m) {
                m.emission.x = sdf(p).y; m.emission.y = trap; m.color = vec3(0); m.specular = 0.0;
            }
            void isomarch_look(inout IsomarchLook look) { look.fog = 0.0; }"""
        picture = self.draw(INCLUDE + text, AHEAD)[INNER]
        self.assert_near(picture[:, 0], 3, 1e-5)
        self.assert_near(picture[:, 1], AHEAD.points(AHEAD.sphere_depth(0.5))[INNER][:, 1], 0.005)

    def test_whole_shading_is_told_about_the_ray_and_its_hit(self):
        parts = "hit.position", "hit.normal", "hit.ray_origin + hit.ray_direction", "vec3(hit.pixel, hit.found)"
        choice = f"vec3[]({', '.join(parts)}, vec3(hit.travelled, hit.steps, hit.closest))[part]"
        text = scene(BALL, more="uniform int part;" + shade(choice))
        position, normal, ray, pixel, march = (self.draw(text, AHEAD, "--set", f"part={part}") for part in range(5))
        depth = AHEAD.sphere_depth(0.5)
        self.assert_near(position[INNER], AHEAD.points(depth)[INNER], 0.005)
        self.assert_near(normal[INNER], normalize(AHEAD.points(depth))[INNER], 0.01)
        self.assert_near(ray, AHEAD.eye + AHEAD.rays(), 1e-5)
        self.assert_near([pixel[-1, 0], middle(pixel)], [(0.5, 0.5, 0), (20.5, 15.5, 1)], 0)
        self.assert_near(march[INNER][:, 0], depth[INNER], 0.005)
        self.assertEqual(middle(march)[1], 2)
        self.assert_near(march[OUTER][:, 2], length(np.cross(AHEAD.rays(), AHEAD.eye))[OUTER] - 0.5, 0.1)

    def test_quick_looks_show_normals_and_steps(self):
        normals = normalize(AHEAD.points(AHEAD.sphere_depth(0.5)))[INNER]
        self.assert_near(np.sqrt(self.draw(SPHERE, AHEAD, "--shading", "normals")[INNER]), 0.5 + 0.5 * normals, 0.01)
        steps = self.draw(SPHERE, AHEAD, "--pass", "steps", "--plain").ravel()
        glow = self.draw(SPHERE, AHEAD, "--shading", "glow")[..., 0].ravel()
        np.testing.assert_array_equal(np.sign(np.diff(glow)), np.sign(np.diff(steps)))


class ScreenTest(LookTest):
    def picture(self, text, *words):
        self.isomarch("render", self.write(text), "-o", "out.png", *AHEAD.options(), *words)
        return np.asarray(Image.open(self.folder / "out.png")) / 255

    def test_exposure_is_in_stops_and_leaves_float_files_alone(self):
        text = scene(
            BALL,
            "m.emission = vec3(0.045, 0.1, 0.5); m.color = vec3(0);",
            look="look.exposure = 2.0; look.tone_mapping = ISOMARCH_TONE_CLIP;",
        )
        self.assert_near(decode(middle(self.picture(text))), (0.18, 0.4, 1), 0.004)
        self.assert_near(middle(self.draw(text, AHEAD)), (0.045, 0.1, 0.5), 1e-6)

    def test_tone_curves_keep_middle_grey_and_rise_towards_white(self):
        for curve in "SOFT", "FILMIC":
            ramp = shade("vec3(0.18 * exp2(0.25 * (hit.pixel.x - 20.5)))")
            row = decode(
                self.picture(scene(BALL, look=f"look.tone_mapping = ISOMARCH_TONE_{curve};", more=ramp))[0, :, 0]
            )
            self.assert_near(row[20], 0.18, 0.004)
            self.assertTrue((np.diff(row[:34]) > 0).all() and row[32] < 0.99 and row[-1] > 0.97, row)

    def test_alpha_is_coverage_and_edges_keep_their_colour(self):
        material = "m.emission = vec3(0.5, 0, 0); m.color = vec3(0);"
        for look, words in ("", ["--transparent"]), ("look.transparent = true;", []):
            text = scene(BALL, material, look=look, background="vec3(0, 1, 0)")
            picture = self.picture(text, "--samples", 64, "--tolerance", 0.02, *words)
            area = np.pi * (np.tan(np.arcsin(0.5 / 3)) / AHEAD.pixel_angle()) ** 2
            self.assert_near(picture[..., 3].sum(), area, 0.02 * area)
            self.assert_near(decode(picture[picture[..., 3] > 0][:, :3]), (0.5, 0, 0), 0.01)

    def test_a_format_with_no_alpha_is_refused(self):
        self.assert_refused(1, "needs a .png or .exr", "render", self.write(SPHERE), "-o", "out.pfm", "--transparent")


class DeviceTest(LookTest):
    def test_vulkan_draws_every_effect_as_the_cpu_does(self):
        field = "min(p.y + 0.5, length(vec3(abs(p.x) - 0.6, p.yz)) - 0.5)"
        material = """m.specular = 1.0; m.color = vec3(0.9, 0.6, 0.4);
            if (p.y < -0.49) m.metal = 0.5, m.roughness = 0.2;
            else if (p.x > 0.0) m.transparency = 1.0; else m.subsurface = vec3(0.2);"""
        lights = "lights[0].color = vec3(1); lights[4] = isomarch_lamp(vec3(iTime, 1, 1), vec3(1));"
        look = "look.glow = vec3(0.2); look.fog = look.fog_falloff = 0.1; look.occlusion = 1.0;"
        text = scene(field, material, lights, look, "0.5 + 0.5 * direction")
        for words in ["--aperture", 0.05], ["--shading", "path", "--projection", "orthographic"]:
            cpu, gpu = (self.draw(text, AHEAD, *words, "--device", device, samples=4) for device in ("cpu", "gpu"))
            self.assertLess(np.mean(abs(cpu - gpu)), 0.005)
