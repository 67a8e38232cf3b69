"""Every example draws a picture, and the gallery is up to date."""

import numpy as np

import gallery
from support.program import ROOT, ProgramTest


class ExamplesTest(ProgramTest):
    def test_each_draws_something(self):
        for name in gallery.EXAMPLES:
            with self.subTest(name):
                picture = self.render(ROOT / f"examples/{name}.glsl", "--size", "32x18", "--samples", 1)
                self.assertTrue(np.isfinite(picture).all() and picture.min() >= 0)
                self.assertGreater(picture.std(axis=(0, 1)).max(), 0.02)

    def test_the_gallery_shows_them_all(self):
        self.assertEqual({path.stem for path in (ROOT / "examples").glob("*.glsl")}, set(gallery.EXAMPLES))
        self.assertEqual((ROOT / "docs/gallery.md").read_text(), gallery.page())
        for name in *gallery.EXAMPLES, *gallery.STRIPS:
            self.assertTrue((gallery.IMAGES / f"{name}.jpg").exists(), name)
