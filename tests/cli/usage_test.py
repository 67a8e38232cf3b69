"""The help, and command lines that are refused with status 2."""

import re
import shlex

import numpy as np

from support.geometry import random_points
from support.program import ROOT, SPHERE, ProgramTest

RENDER = ("render", "scene.glsl", "-o", "out.png")
BAD_VALUES = {
    "--size": ("", "64", "64x", "0x10", "-4x4", "64x48x3", "65537x1", "1.5x2", "4294967297x1"),
    "--eye": ("1,2", "1,2,3,4", "1,2,3,", "1,,2", "1;2;3", "nan,0,0", "1e39,0,0"),
    "--fov": ("0", "180", "45deg", "4,5", "0x10"),
    "--far": ("0", "-1", "inf", "1e-60"),
    "--time": ("", "1e", " 1", "1.2.3"),
    "--samples": ("0", "1.5", "65537", "1e3"),
    "--steps": ("0", "-3"),
    "--tolerance": ("0",),
    "--threads": ("0", "two", "99999999999999999999"),
    "--pass": ("colour",),
    "--device": ("CPU",),
    "--set": ("radius", "=1", "radius=", "radius=big", "radius=1,2,3,4,5", "radius=truer", "x" * 2000 + "=1"),
    "--define": ("", "=1", "1A", "A B"),
    "--entry": ("",),
}


class UsageTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("uniform float radius = 0.5; float sdf(vec3 p) { return length(p) - radius; }")
        self.write("old", "out.png")

    def test_bad_values(self):
        for option, values in BAD_VALUES.items():
            for value in values:
                with self.subTest(option=option, value=value):
                    self.assert_refused(
                        2, f"error: {option} takes .*, not '{re.escape(value)}'", *RENDER, option, value
                    )

    def test_missing_and_extra_words(self):
        self.assert_refused(2, "Usage: isomarch")
        self.assert_refused(2, "render needs SCENE", "render", "-o", "out.png")
        self.assert_refused(2, "render needs -o FILE", "render", "scene.glsl")
        self.assert_refused(2, "eval needs POINTS.npy", "eval", "scene.glsl", "-o", "out.npy")
        self.assert_refused(2, "unexpected argument 'more'", *RENDER, "more")
        self.assert_refused(2, "--size needs WIDTHxHEIGHT", *RENDER, "--size")
        self.assert_refused(2, "--entry needs", *RENDER, "--entry", "--plain")
        self.assert_refused(2, "--plain takes no value", *RENDER, "--plain=1")
        self.assert_refused(2, "render has no option --gradient", *RENDER, "--gradient")
        self.assert_refused(2, "must end in .png, .exr or .pfm", *RENDER, "-o", "out.jpg")

    def test_near_misses_get_a_suggestion(self):
        self.assert_refused(2, r"unknown command 'rendr'; did you mean 'render'\?", "rendr")
        self.assert_refused(2, "unknown command 'paint'\n", "paint")
        for typed, meant in (("--smaples=4", "--samples"), ("--tol", "--tolerance"), ("-size", "--size")):
            self.assert_refused(2, rf"unknown option .*; did you mean '{meant}'\?", *RENDER, typed)
        for typed in ("--wireframe", "-", "--" + "x" * 100):
            self.assert_refused(2, f"unknown option '{typed}'\n", *RENDER, typed)

    def test_options_that_do_not_fit_the_scene(self):
        self.assert_refused(2, "error: .*radios", *RENDER, "--set", "radios=1")
        self.assert_refused(2, "error: .*radius", *RENDER, "--set", "radius=1,2")
        self.assert_refused(2, "the eye is at its target", *RENDER, "--eye", "1,2,3", "--target", "1,2,3")

    def test_words_come_in_any_order_and_style(self):
        self.write(SPHERE, "-odd name.glsl")
        expected = self.render("scene.glsl", "--size", "16x9", "--eye", "-1,1,2", "--target", "0,0,0")
        words = ("--size=99x99", "--size=16x9", "--eye=-1, 1, +2.0", "--target=0,0,0", "--device", self.device)
        self.run_program("render", "--output=other.PFM", *words, "--", "-odd name.glsl")
        self.assertTrue((self.folder / "other.PFM").read_bytes().endswith(expected[::-1].tobytes()))

    def test_a_shared_option_without_effect_gets_a_warning(self):
        np.save(self.folder / "points.npy", random_points(1))
        result = self.isomarch("eval", "scene.glsl", "points.npy", "-o", "out.npy", "--size", "8x8")
        self.assertEqual(result.stderr, "warning: --size has no effect on eval\n")

    def test_version(self):
        version = re.search(r'ISOMARCH_VERSION "(.+)"', (ROOT / "include/isomarch/isomarch.h").read_text())[1]
        self.assertEqual(self.run_program("--version").stdout, f"isomarch {version}\n")

    def test_every_command_and_option_is_in_the_help_and_the_manual(self):
        manual = (ROOT / "docs/command-line.md").read_text()
        overview = self.run_program("--help").stdout
        commands = re.findall(r"^  (\w+)", overview.split("Commands:\n")[1].split("\n\n")[0], re.MULTILINE)
        self.assertLessEqual({"render", "check", "eval", "bench"}, set(commands))
        for command in commands:
            text = self.run_program(command, "--help").stdout
            self.assertEqual(self.run_program("help", command).stdout, text)
            self.assertLessEqual(max(map(len, (overview + text).splitlines())), 80)
            self.assertIn(f"isomarch {command}", manual)
            for option in re.findall(r"^  (?:-\w, )?(--[a-z-]+)", text, re.MULTILINE):
                self.assertRegex(manual, rf"{option}\d?\b")

    def test_the_examples_in_the_help_run(self):
        np.save(self.folder / "points.npy", random_points(10))
        for command in ("render", "check", "eval", "bench"):
            examples = self.run_program(command, "-h").stdout.split("Examples:\n")[1].splitlines()
            self.assertTrue(examples)
            for example in examples:
                self.run_program(*shlex.split(example)[1:], "--size", "16x9")
