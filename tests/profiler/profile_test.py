"""The profile command, on each kind of scene. counts_test.c holds its counts to the interpreter's."""

import json
import re
import shlex

import numpy as np

from cli.shadertoy_test import channel, main, stage
from support.geometry import View
from support.program import ROOT, SharedCacheTest

VIEW = View(size=(48, 32))
PARTS = """\
float ripples(vec3 p) {
    return sin(9.0 * p.x) * sin(8.0 * p.y) * sin(7.0 * p.z) + sin(5.0 * p.x) * sin(4.0 * p.z);
}
"""
SCENE = """\
#include "parts.glsl"
float ball(vec3 p) {
    return length(p) - 0.5 + 0.002 * ripples(p);
}
float sdf(vec3 p) {
    if (p.y > 100.0) for (float x = 0.0; x < p.y; x++) p.x = sin(p.x);
    return ball(p);
}
"""
MARCHER = """\
float map(vec3 p) { return length(p) - 0.5; }
vec4 march(vec3 p, vec3 way) {
    for (int i = 0; i < 90 && map(p) > 0.001 && length(p) < 9.0; i++) p += map(p) * way;
    return vec4(p, 1);
}
void mainImage(out vec4 color, vec2 at) { color = march(vec3(0, 0, 2), normalize(vec3(at / 40.0 - 0.5, -1))); }
"""


def calls_by_stage(profile):
    return {stage["name"]: stage["calls"] for stage in profile["counted"]["stages"]}


class ProfileTest(SharedCacheTest):
    def setUp(self):
        super().setUp()
        self.write(PARTS, "parts.glsl")
        self.write(SCENE)

    def profile(self, scene, *words, **options):
        return json.loads(self.isomarch("profile", scene, "--json", *VIEW.options(), *words, **options).stdout)

    def test_stages_and_steps_are_those_of_the_textbook_loop(self):
        words = ("--plain", "--steps", "9")
        profile = self.profile("scene.glsl", *words)
        steps, depth = (
            self.render("scene.glsl", *VIEW.options(), *words, "--pass", name) for name in ("steps", "depth")
        )
        calls, hits, counts = calls_by_stage(profile), np.isfinite(depth).mean(), profile["counted"]["steps"]
        np.testing.assert_allclose([calls["primary"], calls["normal"]], [steps.mean(), 4 * hits], rtol=1e-6)
        self.assertGreater(min(calls["shadow"], calls["occlusion"]), 0)
        self.assertEqual(counts["histogram"], np.bincount(steps.astype(int).ravel()).tolist())
        self.assertEqual(counts["exhausted"], (steps == 9).sum())
        self.assertIn(f"{counts['exhausted']} rays ran out of steps", profile["advice"][-1])
        times = [stage["estimated_ms"] for stage in profile["counted"]["stages"]]
        self.assertAlmostEqual(sum(times) / profile["timed"]["ms"], 1, places=5)

    def test_work_is_followed_through_includes_and_calls_and_only_where_it_runs(self):
        counted = self.profile("scene.glsl", "--plain")["counted"]
        lines, functions = counted["lines"], {function["name"]: function for function in counted["functions"]}
        chain = [lines[0]]
        while chain[-1]["caller"] is not None:
            chain.append(lines[chain[-1]["caller"]])
        places = [(line["file"], line["line"], line["function"]) for line in chain]
        self.assertEqual(places, [("parts.glsl", 2, "ripples"), ("scene.glsl", 3, "ball"), ("scene.glsl", 7, "sdf")])
        self.assertAlmostEqual(chain[1]["total"], chain[0]["self"] + chain[1]["self"], places=5)
        self.assertAlmostEqual(functions["sdf"]["total"] + counted["renderer_share"], 1, places=5)
        self.assertLess(functions["sdf"]["self"], functions["ball"]["self"])

    def test_a_line_pays_for_the_lanes_that_wait_for_it(self):
        loop = "for (float x = 0.0; x < at.y; x++) color.x = sin(color.x + x);\n"
        scene = self.write("uniform int lanes;\n" + main(f"\nif ((int(at.x) & 7) < lanes) {loop}{loop}"))
        one, eight = (self.profile(scene, "--set", f"lanes={lanes}")["counted"] for lanes in (1, 8))
        self.assertLess(one["work"], 0.8 * eight["work"])
        self.assertEqual(one["lines"], eight["lines"])

    def test_a_gpu_counts_the_same_calls(self):
        cpu, gpu = (calls_by_stage(self.profile("scene.glsl", "--plain", "--device", name)) for name in ("cpu", "gpu"))
        np.testing.assert_allclose(list(gpu.values()), list(cpu.values()), rtol=0.01)

    def test_the_sweep_gives_the_share_of_the_pixels_that_a_setting_changes(self):
        sweep = self.profile("scene.glsl", "--plain", "--far", "5")["timed"]["sweep"]
        self.assertEqual([trial["steps"] for trial in sweep["steps"]], [512, 256, 128, 64, 32, 16])
        self.assertEqual(sweep["steps"][1]["error"], 0)
        # The ball is beyond the nearest far distance, and some of it is much like the sky.
        covered = np.isfinite(VIEW.sphere_depth(0.5)).mean()
        self.assertTrue(0.5 * covered < sweep["far"][-1]["error"] < 1.2 * covered)

    def test_the_budget_sets_the_status(self):
        self.assertTrue(self.profile("scene.glsl", "--plain", "--budget", "1000s")["timed"]["budget"]["fits"])
        missed = self.profile("scene.glsl", "--plain", "--budget", "1e9fps", "-o", "report.html", status=1)
        self.assertEqual(missed["timed"]["budget"], {"ms": 1e-6, "fits": False})
        self.assertIn("over the budget", (self.folder / "report.html").read_text())

    def test_the_summary_names_the_slope_of_a_steep_field(self):
        text = self.isomarch("profile", ROOT / "tests/inputs/steep-field.glsl", "--plain", "--size", "32x18").stdout
        self.assertRegex(text, r"(?s)timed.*counted.*steep-field\.glsl:1: warning: .* slope of up to 2\.5,")

    def test_a_whole_shader_is_counted_by_pass(self):
        buffer = main("\nfor (float x = 0.5; x < at.x; x++) color.x += sin(x);\n")
        image = stage("image", main("color = texture(iChannel0, uv);"), channel(0, "buffer", 257))
        self.write(json.dumps({"Shader": {"renderpass": [image, stage("buffer", buffer, output=257)]}}), "toy.json")
        counted = self.profile("toy.json")["counted"]
        first, last = counted["stages"]
        self.assertEqual((first["name"], last["name"]), ("Buffer A", "Image"))
        self.assertAlmostEqual(first["rounds"], 24, delta=0.5)
        self.assertEqual((counted["lines"][0]["file"], counted["lines"][0]["line"]), ("toy.json (Buffer A)", 2))

    def test_a_shader_is_profiled_whole_or_lifted_and_in_stereo(self):
        toy = self.write(MARCHER, "toy.glsl")
        whole, lifted, stereo = (self.profile(toy, "--plain", *words) for words in ((), ["--lift"], ["--stereo"]))
        self.assertEqual([each["entry"] for each in (whole, lifted, stereo)], ["mainImage", "map", "map"])
        self.assertEqual({each["name"] for each in whole["counted"]["functions"]} - {"mainImage"}, {"map", "march"})
        self.assertEqual([line["line"] for line in lifted["counted"]["lines"]], [1])
        self.assertEqual(stereo["width"], 2 * lifted["width"])
        self.assertAlmostEqual(calls_by_stage(stereo)["primary"] / calls_by_stage(lifted)["primary"], 1, delta=0.1)

    def test_both_eyes_of_main_vr_are_counted(self):
        main_vr = "void mainVR(out vec4 color, vec2 at, vec3 eye, vec3 way) { color = march(eye, way); }"
        toy = self.write(MARCHER + main_vr, "toy.glsl")
        one, two = (self.profile(toy, *words)["counted"] for words in (["--entry", "mainVR"], ["--stereo"]))
        self.assertAlmostEqual(two["work"] / one["work"], 1, delta=0.05)

    def test_the_commands_in_the_manual_run(self):
        commands = re.findall(r"^    isomarch (.*)", (ROOT / "docs/profile.md").read_text(), re.M)
        self.assertEqual({command.split()[0] for command in commands}, {"profile", "slice"})
        for command in commands:
            words = shlex.split(command.replace("11.1ms", "1000s").replace("640,200", "24,10"))
            self.isomarch(*words, "--plain", *VIEW.options())

    def test_bad_usage(self):
        self.assert_refused(2, "must end in .html", "profile", "scene.glsl", "-o", "out.json")
        self.assert_refused(2, "profile has no option --port", "profile", "scene.glsl", "--port", "1")
        for budget in ("0", "-1ms", "11 ms", "fast"):
            self.assert_refused(2, "--budget takes", "profile", "scene.glsl", f"--budget={budget}")
        self.assert_refused(1, "33 million pixels", "profile", "scene.glsl", "--size", "9000x9000")
