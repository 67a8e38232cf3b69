"""Past each limit comes a clear refusal, within 4 GB. tests/view/window_test.py asks the same of the viewer."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np

from large_scenes import doubling_calls, field, lines
from support.oversize import SCENES, cap_memory, write_includes
from support.program import PROGRAM, SANITIZED, SPHERE, ProgramTest

HOST = """import sys, isomarch
for path in sys.argv[1:]:
    try:
        print(isomarch.Scene(path=path, device=isomarch.Device("cpu")).distances([[0, 0, 2]])[0])
    except isomarch.Error as error:
        print(error)
"""


class LimitsTest(ProgramTest):
    def assert_past_limit(self, status, message, *words):
        self.assert_refused(status, message, *words, "--device", self.device, preexec_fn=cap_memory)

    def test_the_program_refuses_each_scene(self):
        write_includes(self.folder)
        for message, text in SCENES.items():
            with self.subTest(message):
                self.assert_past_limit(1, rf"\A\w+\.glsl(:\d+)?: error: .*{message}", "check", self.write(text))

    @unittest.skipIf(SANITIZED, "Python cannot load a sanitized library")
    def test_the_library_refuses_each_scene_and_goes_on(self):
        write_includes(self.folder)
        paths = [self.write(text, f"scene{i}.glsl") for i, text in enumerate([*SCENES.values(), SPHERE])]
        environment = self.environment | {"PYTHONPATH": os.fspath(Path(PROGRAM).with_name("python"))}
        command = [sys.executable, "-c", HOST, *paths]
        output = subprocess.check_output(command, cwd=self.folder, env=environment, text=True, preexec_fn=cap_memory)
        for line, message in zip(output.splitlines(), [*SCENES, "1.5"], strict=True):
            self.assertIn(message, line)

    def test_a_sine_counts_as_its_instructions(self):
        scene = self.write(doubling_calls(1 << 16).replace("x + 1e-9 * x * x", "sin(x)"))
        self.assert_past_limit(1, "500,000 operations", "check", scene)

    def test_a_gradient_may_be_too_large_where_its_function_is_not(self):
        np.save(self.folder / "points.npy", np.zeros((1, 3)))
        scene = self.write(doubling_calls(1 << 14).replace("x + 1e-9 * x * x", "sin(x)"))
        self.assert_past_limit(1, "too large for this job", "eval", scene, "points.npy", "-o", "out.npy", "--gradient")

    def test_a_long_block_is_compiled_in_pieces(self):
        scene = self.write(field("d = p.x;" + lines(600, "d = abs(d - {i}.);")))
        points = np.float32([[x, 0, 0] for x in range(0, 200000, 1999)])
        expected = points[:, 0]
        for i in range(1, 601):
            expected = abs(expected - i)
        np.testing.assert_array_equal(self.evaluate(scene, points), expected)

    def test_pictures_and_meshes(self):
        scene = self.write(SPHERE)
        self.assert_past_limit(2, "65536", "render", scene, "-o", "out.png", "--size", "65537x1")
        self.assert_past_limit(1, "not enough memory", "bench", scene, "--size", "65536x65536")
        self.assert_past_limit(2, "8192", "mesh", scene, "-o", "out.stl", "--resolution", 8193)
        self.assert_past_limit(1, "the limit is 8192", "mesh", scene, "-o", "out.stl", "--cell", 1e-6)

    @unittest.skipIf(SANITIZED, "the sanitizers cannot run under a cap")
    def test_a_mesh_that_memory_cannot_hold(self):
        words = ("mesh", self.write(SPHERE), "-o", "out.stl", "--resolution", 1500, "--device", "cpu", "--threads", 2)
        self.assert_refused(1, "in this much memory", *words, preexec_fn=lambda: cap_memory(gigabytes=1))
