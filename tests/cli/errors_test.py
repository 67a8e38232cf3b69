"""A bad scene or a failed job gets a clear message and status 1, and leaves every file as it was."""

import resource
from pathlib import Path

import numpy as np

from support.geometry import random_points
from support.program import SPHERE, ProgramTest

RENDER = ("render", "scene.glsl", "-o", "out.png")
EVAL = ("eval", "scene.glsl", "points.npy", "-o", "out.npy")
DRAWING = (RENDER, ("check", "scene.glsl"), ("bench", "scene.glsl"))
WRITERS = (
    *(("mesh", "scene.glsl", "--resolution=8", "-o", f"new.{kind}") for kind in ("stl", "obj", "ply", "glb", "3mf")),
    *(("sample", "scene.glsl", "--resolution=8", "-o", f"new.{kind}") for kind in ("npy", "npz")),
    ("slice", "scene.glsl", "--size=64x64", "-o", "new.svg"),
    ("export", "scene.glsl", "-o", "new.html"),
)


def limit_file_size():
    """Stands in for a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


class ErrorsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("old", "out.png")
        self.write("old", "out.npy")
        np.save(self.folder / "points.npy", random_points(5000))

    def assert_all_fail(self, message, *options, commands=(*DRAWING, EVAL)):
        for words in commands:
            with self.subTest(words[0]):
                self.assert_refused(1, message, *words, *options)

    def test_syntax_error(self):
        self.write("float sdf(vec3 p) {\n    return length(p) - ;\n}\n")
        self.assert_all_fail(r"\Ascene\.glsl:2: error: .*syntax error")

    def test_missing_scene(self):
        self.assert_all_fail(r"\Ascene\.glsl: error: .*No such file")

    def test_scene_is_a_folder(self):
        (self.folder / "scene.glsl").mkdir()
        self.assert_all_fail(r"\Ascene\.glsl: error: .*directory")

    def test_missing_include(self):
        self.write('\n#include "absent.glsl"\n' + SPHERE)
        self.assert_all_fail(r"\Ascene\.glsl:2: error: .*absent\.glsl")

    def test_no_distance_function(self):
        for text in ("", "vec3 tint(float amount) { return vec3(amount); }"):
            self.write(text)
            self.assert_all_fail(r"\Ascene\.glsl: error: .*distance function")

    def test_missing_entry(self):
        self.write(SPHERE)
        self.assert_all_fail("error: .*absent", "--entry", "absent")

    def test_unknown_processor(self):
        self.write(SPHERE)
        self.assert_all_fail(r"\Aerror: .*abacus", "--device", "cpu", "--cpu", "abacus")

    def test_nan_everywhere(self):
        self.write("float sdf(vec3 p) { return sqrt(-1.0 - dot(p, p)); }")
        self.assert_all_fail(r"scene\.glsl(:1)?: error: .*NaN", commands=DRAWING)
        self.assert_all_fail("error: .*NaN", "--eye", "1,1,1", "--target", "0,0,0", commands=DRAWING)

    def test_unwritable_output(self):
        self.write(SPHERE)
        (self.folder / "folder.png").mkdir()
        for output in ("absent/out.png", "out.png/out.png", "folder.png"):
            self.assert_all_fail(rf"\A{output}: error: cannot write", "-o", output, commands=(RENDER, EVAL))

    def test_unwritable_output_is_found_before_the_work(self):
        self.write(SPHERE)
        endless = ("--size", "65536x65536", "--samples", 65536)
        self.assert_refused(1, "cannot write", *RENDER, "-o", "absent/out.png", *endless)

    def test_full_disk(self):
        self.write(SPHERE)
        for words in (RENDER, (*RENDER, "-o", "new.exr"), (*RENDER, "-o", "new.pfm"), EVAL, *WRITERS):
            with self.subTest(words):
                self.assert_refused(1, "error: cannot write: File too large", *words, preexec_fn=limit_file_size)

    def test_full_standard_output(self):
        with (self.folder / "figures.json").open("w") as file:
            file.write(" " * 100)
            file.flush()
            words = ("bench", self.write(SPHERE), "--size", "8x8")
            result = self.run_program(*words, status=1, stdout=file, preexec_fn=limit_file_size)
        self.assertIn("cannot write to standard output", result.stderr)

    def test_output_never_replaces_an_input(self):
        self.write(SPHERE, "part.glsl")
        self.write('#include "part.glsl"\n')
        (self.folder / "link.png").symlink_to(Path("scene.glsl"))
        self.assert_refused(2, "would overwrite the input 'scene.glsl'", *RENDER, "-o", "link.png")
        for output in ("./points.npy", "scene.glsl", "part.glsl"):
            self.assert_refused(2, "would overwrite the input", *EVAL, "-o", output)
