"""The base of tests that run the built program, each in an empty folder with an empty cache."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

import pfm

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("ISOMARCH", str(ROOT / "build/isomarch"))
SANITIZED = os.environ.get("ISOMARCH_SANITIZED") == "1"
SPHERE = "float sdf(vec3 p) { return length(p) - 0.5; }\n"


class ProgramTest(unittest.TestCase):
    device = "cpu"  # a subclass can run the same tests on another

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.cache = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = os.environ | {"XDG_CACHE_HOME": str(self.cache)}

    def write(self, text, name="scene.glsl"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return name

    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def run_program(self, *words, status=0, wrapper=(), **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "timeout": 300} | options
        command = [*wrapper, PROGRAM, *map(str, words)]
        result = subprocess.run(command, cwd=self.folder, env=self.environment, check=False, **options)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def isomarch(self, command, *words, **options):
        return self.run_program(command, "--device", self.device, *words, **options)

    def render(self, scene, *words):
        """The picture as floats, with the top row first."""
        self.isomarch("render", scene, "-o", "out.pfm", *words)
        return pfm.read(self.folder / "out.pfm")[::-1]

    def evaluate(self, scene, points, *words):
        np.save(self.folder / "points.npy", points)
        self.isomarch("eval", scene, "points.npy", "-o", "out.npy", *words)
        return np.load(self.folder / "out.npy")

    def assert_refused(self, status, message, *words, **options):
        """The program fails with a message that matches the expression, and changes no file."""
        before = self.contents()
        result = self.run_program(*words, status=status, **options)
        self.assertRegex(result.stderr, message)
        self.assertEqual(result.stdout, "")
        self.assertEqual(self.contents(), before)


class SharedCacheTest(ProgramTest):
    """For tests that have no interest in the cache, and compile the same kernels again and again."""

    @classmethod
    def setUpClass(cls):
        cls.shared_cache = cls.enterClassContext(tempfile.TemporaryDirectory())

    def setUp(self):
        super().setUp()
        self.environment["XDG_CACHE_HOME"] = self.shared_cache
