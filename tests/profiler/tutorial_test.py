"""Follows docs/tutorial.md with small pictures, and checks what it says of the results."""

import re

from PIL import Image

import tutorial
from support.program import SharedCacheTest


class TutorialTest(SharedCacheTest):
    def test_its_commands_make_its_pictures_and_the_scene_gets_faster(self):
        page = tutorial.follow(self.folder, lambda *words: self.isomarch(*words, "--size", "64x36").stdout)
        for picture in tutorial.PICTURES:
            self.assertTrue(picture.exists(), picture)
            made = tutorial.find_output(self.folder, picture)
            if made.suffix != ".html":
                with Image.open(made) as image:
                    self.assertGreater(len(image.convert("RGB").getcolors(64 * 36)), 8, made)
        slow, fast = re.findall(r"```text\n(.*?)```", page, re.DOTALL)
        self.assertRegex(slow, r"total\n.* slow\.glsl:6 .*noise_fractal")
        self.assertIn("overestimates", slow)
        self.assertNotIn("warning", fast)
        before, after = (float(re.search(r"shadow +(\S+)", text)[1]) for text in (slow, fast))
        self.assertLess(after, 0.7 * before)
