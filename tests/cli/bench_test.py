"""The form of bench's figures, and the frames that it draws. Nothing here depends on how long they take."""

import json

from support.program import SPHERE, ProgramTest

# Sound at first, and endless once the condition holds.
TRAP = """
float sdf(vec3 p) {
    float radius = length(p);
    while (%s && radius >= 0.0) radius = abs(radius - 1.0);
    return radius - 0.5;
}
"""


class BenchTest(ProgramTest):
    def bench(self, *options):
        return json.loads(self.isomarch("bench", self.write(SPHERE), "--size", "64x36", *options).stdout)

    def test_prints_one_json_object(self):
        figures = self.bench()
        self.assertEqual(figures.pop("frames"), 10)
        self.assertRegex(figures.pop("device"), r"\w")
        self.assertEqual(set(figures), {"ms", "mean_ms", "first_frame_ms", "compile_ms"})
        self.assertGreater(min(figures.values()), 0)

    def test_the_first_frame_counts(self):
        one, two = self.bench("--frames", 1), self.bench("--frames", 2)
        self.assertEqual((one["ms"], one["mean_ms"]), (one["first_frame_ms"],) * 2)
        self.assertEqual(two["ms"], two["mean_ms"])

    def test_each_frame_is_a_sixtieth_of_a_second_later(self):
        words = ("bench", self.write(TRAP % "iTime > 1.0 + 2.5 / 60.0"), "--size", "8x8", "--time", 1)
        self.isomarch(*words, "--frames", 3)
        self.assert_refused(1, r"scene\.glsl:4: error: ", *words, "--frames", 4, "--device", self.device)

    def test_each_frame_is_half_a_degree_further_round(self):
        # Only a ray that starts in this small ball, 1.5 degrees round from the first eye, meets the trap.
        scene = self.write(
            TRAP % "distance(p, vec3(1.0 + 10.0 * sin(radians(1.5)), 2, 10.0 * cos(radians(1.5)))) < 0.01"
        )
        words = ("bench", scene, "--size", "8x8", "--eye", "1,2,10", "--target", "1,0,0", "--plain")
        self.isomarch(*words, "--frames", 3)
        self.assert_refused(1, r"scene\.glsl:4: error: ", *words, "--frames", 4, "--device", self.device)
