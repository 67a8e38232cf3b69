"""The check of the field finds the line of each planted flaw. python/package_test.py tries it on exact shapes."""

import re

from support.program import SharedCacheTest

# The planted line goes in place of WARP or SHAPE.
PARTS = """\
vec3 warp(vec3 p) {
    p.xz = mat2(0.8, 0.6, -0.6, 0.8) * p.xz;
    WARP
    return p - vec3(0.1, 0, 0);
}
"""
SCENE = """\
#include <isomarch/shapes.glsl>
#include "parts.glsl"
float part(vec3 p) {
    float d = shape_torus(warp(p) * 4.0, 2.0, 0.6) / 4.0;
    SHAPE
    for (int i = 0; i < 3; i++) d = min(d, length(p - 0.3 * float(i)) - 0.1);
    return d - 0.01;
}
float sdf(vec3 p) { return min(part(p), p.y + 1.0); }
"""
PLACES = {"WARP": "parts.glsl:3", "SHAPE": "scene.glsl:5"}


class FlawsTest(SharedCacheTest):
    def warnings(self, scene):
        words = ("--pass", "steps", "--eye", "2,1.5,3", "--target", "0,0,0")
        return re.findall(r"^(\S+): warning: the field (.*)", self.isomarch("check", scene, *words).stderr, re.M)

    def plant(self, where, line):
        for text, name in ((PARTS, "parts.glsl"), (SCENE, "scene.glsl")):
            self.write(re.sub("WARP|SHAPE", lambda found: line if found[0] == where else "", text), name)
        return self.warnings("scene.glsl")

    def assert_found(self, where, line, message, size=None):
        ((place, text),) = self.plant(where, line)
        self.assertEqual(place, PLACES[where], line)
        self.assertRegex(text, message)
        if size:
            self.assertAlmostEqual(float(re.search(r"up to ([\d.]+)", text)[1]), size, delta=0.03 * size)

    def test_a_scale_that_is_divided_out_raises_no_alarm(self):
        self.assertEqual(self.plant("", ""), [])

    def test_slopes(self):
        self.assert_found("SHAPE", "d *= 1.7;", "^overestimates", 1.7)
        self.assert_found("WARP", "p.y *= 3.0;", "^overestimates", 3)
        self.assert_found("SHAPE", "d += 0.04 * sin(50.0 * p.x);", "^overestimates")

    def test_jumps(self):
        self.assert_found("SHAPE", "if (p.x < -0.3) d -= 0.2;", "^jumps", 0.2)
        self.assert_found("SHAPE", "d -= 0.1 * floor(p.z);", "^jumps", 0.1)
        self.assert_found("WARP", "p.x = mod(p.x, 1.3) - 0.2;", "^jumps")

    def test_nan(self):
        self.write("float lump(vec3 p) {\n float r = sqrt(p.x + 0.5);\n return 0.01 * r;\n}", "lump.glsl")
        scene = self.write('#include "lump.glsl"\nfloat sdf(vec3 p) { return 0.5 * length(p) - 0.5 + lump(p); }')
        ((place, text),) = self.warnings(scene)
        self.assertEqual(place, "lump.glsl:2")
        self.assertLess(float(re.fullmatch(r"is NaN, .* as at ([^,]+),.*", text)[1]), -0.5)
