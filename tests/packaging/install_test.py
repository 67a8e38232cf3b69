"""What `cmake --install` delivers, used from a prefix that has since been moved."""

import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

from support.program import PROGRAM, ROOT


class InstallTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.prefix = cls.folder / "moved"
        cls.call("cmake", "--install", Path(PROGRAM).parent, "--prefix", "first")
        (cls.folder / "first").rename(cls.prefix)
        cls.library = next(cls.prefix.rglob("libisomarch.so"))
        cls.examples = cls.prefix / "share/doc/isomarch/examples"

    @classmethod
    def call(cls, *words, **variables):
        environment = os.environ | {"PATH": f"{cls.prefix}/bin:{os.environ['PATH']}"} | variables
        result = subprocess.run(words, cwd=cls.folder, env=environment, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def test_the_library_exports_what_the_headers_declare_and_no_more(self):
        exported = self.call("nm", "--dynamic", "--defined-only", "--format=just-symbols", self.library).split()
        headers = "".join(path.read_text() for path in (self.prefix / "include/isomarch").iterdir())
        declared = re.findall(r"\b(isomarch_\w+)\(", re.sub("//.*", "", headers))
        self.assertEqual(set(exported), set(declared))

    def test_the_headers_are_cxx_too(self):
        self.call("c++", "-fsyntax-only", "-xc++", "-I", self.prefix / "include", *self.prefix.glob("include/*/*.h"))

    def test_an_example_builds_with_pkg_config(self):
        search = str(self.library.with_name("pkgconfig"))
        flags = shlex.split(self.call("pkg-config", "--cflags", "--libs", "isomarch", PKG_CONFIG_PATH=search))
        self.call("cc", "-std=c23", "-Wall", "-Werror", self.examples / "c/render.c", *flags, "-o", "render")
        rows = self.call("./render", LD_LIBRARY_PATH=str(self.library.parent)).splitlines()
        self.assertEqual((rows[0].strip(), rows[-1].strip()), ("", ""))
        self.assertGreater(len(rows[len(rows) // 2].strip()), 20)

    def test_an_example_builds_with_cmake(self):
        self.call("cmake", "-S", self.examples / "c", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.call("cmake", "--build", "build", "--target", "bounce")
        places = np.array([line.split()[-3:] for line in self.call("build/bounce").splitlines()], float)
        self.assertAlmostEqual(np.linalg.norm(places[0]), 1.1, delta=0.25)  # on the bulb, whose radius is about 1
        self.assertAlmostEqual(places[-1, 1], -1.1, delta=0.01)  # on the floor

    def test_the_python_package_finds_its_library(self):
        code = "import isomarch; print(isomarch.Scene('float sdf(vec3 p) { return p.y; }').distances([1, 2, 3]))"
        packages = str(next(self.prefix.rglob("py.typed")).parents[1])
        self.assertEqual(self.call("/usr/bin/python3", "-c", code, PYTHONPATH=packages), "2.0\n")

    def test_the_manual_page_has_every_option(self):
        page = self.call("groff", "-man", "-Tascii", "-P-cbou", "-ww", self.prefix / "share/man/man1/isomarch.1")
        self.assertIn("isomarch render scene.glsl -o picture.png", page)
        for option in re.findall(r'"(--[a-z0-9-]+)"', (ROOT / "app/cli/options.c").read_text()):
            self.assertIn(option, page)

    def test_bash_completes_commands_options_and_choices(self):
        script = '. "$0"; COMP_WORDS=(isomarch "$@"); COMP_CWORD=$#; _isomarch; echo "${COMPREPLY[*]}"'
        completions = self.prefix / "share/bash-completion/completions/isomarch"
        for words, expected in (
            (("ren",), "render"),
            (("mesh", "a.glsl", "--resol"), "--resolution"),
            (("render", "--resol"), ""),
            (("render", "--device", ""), "auto cpu gpu"),
            (("render", "-o", ""), ""),
        ):
            self.assertEqual(self.call("bash", "-c", script, completions, *words).strip(), expected)
