"""Runs the benchmark on small pictures, which also holds isomarch to Mesa as an outside judge."""

import subprocess
import sys

from support.program import PROGRAM, ROOT, ProgramTest

SCENE = """
float sdf(vec3 p) {
    float ring = length(vec2(length(p.xz) - 0.6, p.y)) - 0.2 - 0.01 * sin(9.0 * p.x);
    return min(ring, p.y + 1.0);
}
"""


class CompareTest(ProgramTest):
    def compare(self, *options, program=PROGRAM, status=0):
        self.write(SCENE, "Ring.glsl")
        command = [sys.executable, ROOT / "bench/compare.py", self.folder, "--isomarch", program, "--size", "160x90"]
        result = subprocess.run([*command, *options], capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout

    def wrap_program(self, options):
        """The program, with options that spoil its results."""
        path = self.folder / self.write(f'#!/bin/sh\nexec "{PROGRAM}" "$@" {options}\n', "spoiled")
        path.chmod(0o755)
        return path

    def test_speed_gives_a_row_and_a_summary(self):
        self.write("broken", "Unwanted.glsl")
        table = self.compare("--only", "Other,R*", "--frames", "1")
        self.assertRegex(table, r"(?m)^\| Ring +(\| +[\d.]+ ){3}\|$")
        self.assertRegex(table, r"geometric mean: [\d.]+.*\n.*minimum: [\d.]+ \(Ring\)")

    def test_right_results_pass(self):
        for mode in ("judge", "eval", "picture", "threads"):
            with self.subTest(mode):
                self.assertIn("failed: none", self.compare("--mode", mode))

    def test_wrong_results_fail(self):
        for mode, options in (("judge", "--tolerance 8"), ("eval", "-D sin=cos")):
            with self.subTest(mode):
                table = self.compare("--mode", mode, program=self.wrap_program(options), status=1)
                self.assertRegex(table, r"(?s) NO \|.*failed: Ring")

    def test_a_broken_scene_fails_without_stopping_the_others(self):
        self.write("broken", "Broken.glsl")
        self.assertRegex(self.compare("--mode", "eval", status=1), r"(?s)error \|.* yes \|.*failed: Broken\n")
