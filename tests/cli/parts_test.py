"""A scene of many parts gives the numbers of its formula, and the picture of the plain loop, on every device."""

import numpy as np

from support.program import ProgramTest

RANDOM = np.random.default_rng(5)
BALLS = np.round(RANDOM.uniform([-0.7, -0.4, -0.7, 0.02], [0.7, 0.5, 0.7, 0.06], (120, 4)), 4)
SCENE = f"""
const vec4 BALLS[] = vec4[]({", ".join(f"vec4({x}, {y}, {z}, {r})" for x, y, z, r in BALLS)});
float sdf(vec3 p) {{
    float d = p.y + 0.5;
    for (int i = 0; i < BALLS.length(); i++) d = min(d, distance(p, BALLS[i].xyz) - BALLS[i].w);
    return d;
}}
"""


class PartsTest(ProgramTest):
    def test_distances_and_gradients_are_those_of_the_nearest_part(self):
        points = RANDOM.normal(size=(3001, 3)) * RANDOM.choice([0.5, 3, 200], (3001, 1))
        points[:, 1] = abs(points[:, 1])
        offsets = points[:, None] - BALLS[:, :3]
        distances = np.column_stack([np.linalg.norm(offsets, axis=2) - BALLS[:, 3], points[:, 1] + 0.5])
        found = self.evaluate(self.write(SCENE), points, "--gradient")
        np.testing.assert_allclose(found[:, 0], distances.min(axis=1), rtol=1e-5, atol=1e-6)
        nearest = distances.argmin(axis=1)
        rows = np.flatnonzero((nearest < len(BALLS)) & (found[:, 0] < 1))
        outward = offsets[rows, nearest[rows]]
        np.testing.assert_allclose(found[rows, 1:], outward / np.linalg.norm(outward, axis=1)[:, None], atol=1e-4)

    def test_the_picture_is_the_plain_one(self):
        options = [self.write(SCENE), "--size=64x40", "--eye=1.4,1,1.9", "--target=0,0,0"]
        fast, plain = self.render(*options, "--samples=1"), self.render(*options, "--samples=1", "--plain")
        truth = self.render(*options, "--samples=9", "--plain")
        self.assertLess(np.mean((fast - truth) ** 2), 1.25 * np.mean((plain - truth) ** 2))


class GpuPartsTest(PartsTest):
    device = "gpu"
