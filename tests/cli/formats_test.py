"""The files that render writes, as outside programs read them."""

import subprocess
import unittest

import numpy as np
from PIL import Image

from support.geometry import View
from support.program import SANITIZED, SPHERE, ProgramTest

# Three bands, of which the last is short, with the sphere off centre so that a flip shows.
VIEW = View(size=(1500, 300), target=(0.5, 0.2, 0)).options()


class FormatsTest(ProgramTest):
    def save(self, name, *options):
        self.isomarch("render", self.write(SPHERE), "-o", name, *options)
        return self.folder / name

    def test_png_defaults_to_720p_and_is_tagged_srgb(self):
        with Image.open(self.save("out.png")) as image:
            self.assertEqual((image.size, image.mode), ((1280, 720), "RGB"))
            self.assertIn("srgb", image.info)

    def test_png_is_the_linear_picture_encoded_as_srgb(self):
        with Image.open(self.save("out.png", *VIEW)) as image:
            encoded = np.asarray(image) / 255
        linear = self.render("scene.glsl", *VIEW)
        expected = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
        below_highlights = linear.max(axis=-1) < 0.6  # tone mapping bends only what is brighter
        self.assertGreater(below_highlights.sum(), 1000)
        np.testing.assert_allclose(encoded[below_highlights], expected[below_highlights], atol=1.5 / 255)

    def test_png_shows_every_pass(self):
        for name in ("depth", "normal", "steps"):
            with self.subTest(name), Image.open(self.save("out.png", "--pass", name, *View().options())) as image:
                self.assertNotEqual(image.getpixel((48, 35)), image.getpixel((0, 0)))

    def read_exr(self, path):
        """The planes of red, green, blue and alpha, as ffmpeg's own decoder reads them, clamped to 1."""
        command = ["ffmpeg", "-i", path, "-f", "rawvideo", "-pix_fmt", "gbrapf32le", "-"]
        planes = np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, "<f4")
        return planes.reshape(4, -1)[[2, 0, 1, 3]]

    def test_exr_holds_the_linear_picture(self):
        colors = self.read_exr(self.save("out.exr", *VIEW))[:3].T
        np.testing.assert_allclose(colors, np.minimum(self.render("scene.glsl", *VIEW), 1).reshape(-1, 3), atol=1e-3)

    def test_exr_holds_alpha(self):
        pixels = self.read_exr(self.save("out.exr", "--transparent", *View().options())).T.reshape(70, 97, 4)
        self.assertEqual((pixels[35, 48, 3], pixels[0, 0].max()), (1, 0))
        self.assertGreater(pixels[35, 48, 0], pixels[35, 48, 2])  # clay is warm

    def test_exr_depth_is_a_float_channel_named_z(self):
        header = self.save("out.exr", "--pass", "depth", *VIEW).read_bytes()[:400]
        self.assertRegex(header, rb"(?s)channels\0chlist\0....Z\0\x02\0\0\0")

    def test_one_pixel(self):
        depth = self.render(
            self.write(SPHERE), "--pass", "depth", "--tolerance", 0.01, *View((1, 1), (0, 0, 2)).options()
        )
        np.testing.assert_allclose(depth, [[1.5]], atol=0.02)

    @unittest.skipIf(SANITIZED, "the sanitizers hold on to freed memory")
    def test_memory_does_not_grow_with_the_picture(self):
        def peak_megabytes(name, size):
            words = ("render", self.write(SPHERE), "-o", name, "--size", size, "--samples", 1, "--no-cache")
            return int(self.isomarch(*words, wrapper=("time", "--format=%M")).stderr.split()[-1]) / 1024

        for name in ("out.png", "out.exr", "out.pfm"):
            with self.subTest(name):
                strip, whole = peak_megabytes(name, "3840x128"), peak_megabytes(name, "3840x2160")
                self.assertLess(whole, min(strip + 16, 400))
