"""Fragmentarium files: sliders, presets, the camera, hooks and our own standard includes."""

import numpy as np

from support.program import ProgramTest

BALL = """#info A ball, na\u00efve and round\r
#version 120
#define providesInit
#include "MathUtils.frag"
#include "DE-Raytracer.frag"
#group Ball's settings
#define PI 3.14
uniform float Radius; slider[0,1,10] Locked
uniform vec3 Centre;slider[(-2,-2,-2),(1,0,0),(2,2,2)];
uniform bool Turned; checkbox[false]
uniform vec4 Tint; color[0,0.7,1,0.1,0.2,0.3] // the strength comes first
uniform vec3 Eye;
uniform float time;
vec3 centre;
void init() { centre = Turned ? Centre * rotationMatrix3(vec3(0, 0, 1), 90.0) : Centre; }
float DE(vec3 p) {
    orbitTrap = min(orbitTrap, vec4(p.y > 0.0, p.y < 0.0, 0, 0));
    return distance(p, centre) - Radius - time;
}

#preset default
Radius = 2 NotLocked
Eye = 1,0,10
Target = 1,0,0
Up = 0,-1,0
FOV = 0.5
Detail = -4
OrbitStrength = 1
X = 1,0,0,0.3
Y = 0,1,0,0.3
Specular = 0
BackgroundColor = 0,0,0.5
GradientBackground = 0
Dither = 0.5
#endpreset

#preset Turned over
Turned = true
#endpreset
"""


class FragmentariumTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.scene = self.write(BALL, "ball.frag")

    def test_sliders_presets_and_time(self):
        points = [[1.0, 0, 5], [0, 1, 5]]
        self.assertAlmostEqual(self.evaluate(self.scene, points)[0], 3, places=5)
        self.assertAlmostEqual(self.evaluate(self.scene, points, "--set=Radius=1", "--time=0.5")[0], 3.5, places=5)
        self.assertAlmostEqual(self.evaluate(self.scene, points, "--preset", "turned over")[1], 3, places=5)

    def test_check_lists_parameters_and_what_is_ignored(self):
        notes = self.isomarch("check", self.scene).stderr
        for words in (
            "ball.frag:16: note: the distance function is DE",
            "Radius=2 [0, 10]",
            "Tint=0.1,0.2,0.3,0.7 [color]",
            "ignored: Dither\n",
        ):
            self.assertIn(words, notes)

    def test_the_camera_and_the_orbit_trap_are_the_preset_s(self):
        picture = self.render(self.scene, "--size=100x100", "--samples=1")
        # The ball's edge is at a tangent of 2 / sqrt(96), in a picture whose edge is at 0.5.
        self.assertAlmostEqual(np.sum(picture[:, 50, 2] < 0.25), 100 * 2 / 96**0.5 / 0.5, delta=2)
        self.assertEqual([picture[40, 50].argmax(), picture[60, 50].argmax(), picture[0, 0].argmax()], [1, 0, 2])

    def test_a_colour_hook_replaces_the_orbit_trap(self):
        scene = self.write(
            f"#define providesColor\n{BALL}vec3 baseColor(vec3 p, vec3 n) {{ return vec3(0, 0, n.z); }}", "blue.frag"
        )
        self.assertEqual(self.render(scene, "--size=9x9", "--samples=1")[4, 4].argmax(), 2)

    def test_every_standard_include_compiles(self):
        names = "QuilezLib", "Ashima-Noise", "Classic-Noise", "Complex", "MathUtils", "MathUtils", "ColorPalette"
        code = "".join(f'#include "{name}.frag"\n' for name in ("Soft-Raytracer", *names))
        code += "float Coloring(vec3 p) { return p.x; }"
        code += "float DE(vec3 p) { return sdToBox(p, vec3(1)) + cnoise(p) + cSqr(p.xy).x; }"
        self.assertAlmostEqual(self.evaluate(self.write(code, "all.frag"), [[3.0, 1, 0]])[0], 10, places=5)

    def test_mistakes_are_named(self):
        self.assert_refused(1, "no preset 'Other': it has default, Turned over", "check", self.scene, "--preset=Other")
        self.assert_refused(
            1,
            "bad.frag:19: error: 'oops'",
            "check",
            self.write(BALL.replace("- time", "- oops").replace("#group", "\n#group"), "bad.frag"),
        )
        self.assert_refused(1, "only those that define 'float DE", "check", self.write("#group Flat\n", "flat.frag"))
        self.assert_refused(
            1,
            "odd.frag: error: .* 'float DE",
            "check",
            self.write("#group A\nfloat DE(vec2 p, int i) { return 0.0; }", "odd.frag"),
        )
