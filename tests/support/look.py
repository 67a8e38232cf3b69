"""The base of tests of the look: scenes in which one effect is all that there is to see."""

import numpy as np

from support.geometry import View
from support.program import ProgramTest

FLOOR = "p.y"
BALL = "length(p) - 0.5"
ABOVE = View(size=(41, 31), eye=(0, 3, 2))
AHEAD = View(size=(41, 31), eye=(0, 0, 3))


def scene(field, material="", lights="", look="", background="vec3(0)", more=""):
    """Matte white in the dark, with no fog or occlusion, unless the arguments say otherwise."""
    return f"""#include <isomarch/look.glsl>
        float sdf(vec3 p) {{ return {field}; }}
        void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial m) {{
            m.color = vec3(1); m.specular = 0.0; {material}
        }}
        void isomarch_lights(inout IsomarchLight lights[8]) {{ lights[0].color = vec3(0); {lights} }}
        void isomarch_look(inout IsomarchLook look) {{ look.fog = 0.0; look.occlusion = 0.0; {look} }}
        vec3 isomarch_background(vec3 direction) {{ return {background}; }}
        {more}"""


def floor_points(view):
    rays = view.rays()
    return view.eye - rays * (view.eye[1] / rays[..., 1:2])


def middle(picture):
    return picture[picture.shape[0] // 2, picture.shape[1] // 2]


def length(vectors):
    return np.linalg.norm(vectors, axis=-1)


class LookTest(ProgramTest):
    def draw(self, text, view, *words, samples=1):
        exact = ["--samples", samples, "--tolerance", 0.02, "--far", 100]
        return self.render(self.write(text), *view.options(), *exact, *words)

    def assert_near(self, actual, expected, tolerance):
        self.assertGreater(np.size(actual), 0)
        np.testing.assert_allclose(actual, np.broadcast_to(expected, np.shape(actual)), rtol=0, atol=tolerance)
