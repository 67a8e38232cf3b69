#!/usr/bin/python3
"""usage: scripts/gallery.py [NAME...]

Rewrites docs/gallery.md from the comment that opens each example, and draws pictures with build/isomarch: those
named, such as "lattice" or "look-shading", or all.
"""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
IMAGES = ROOT / "docs/images"
SIZE = (960, 540)

# In the gallery's order, with the options that each picture needs.
EXAMPLES = {
    "jade-rabbit": "",
    "sphere-field": "",
    "terrain": "",
    "mandelbulb": "",
    "menger-flight": "--time 5.8",
    "arcade": "--samples 320",
    "foggy-boxes": "",
    "planetary-gears": "",
    "glass": "",
    "mandelbox": "--samples 48",
    "isometric-town": "",
    "lattice": "",
    "julia": "",
    "sierpinski": "",
    "kaleidoscope": "",
    "carved-cube": "",
    "engraving": "",
    "pendulums": "--samples 64",
    "materials": "",
    "first": "",
}

# The pictures of docs/look.md: an example, a panel's size, and each panel's options.
FRONT = "--eye 0,2.2,9 --target 0,0.4,0 --fov 7.6"
STRIPS = {
    "look-materials": ("materials", (1080, 170), [FRONT]),
    "look-shading": ("mandelbulb", (270, 240), [f"--shading {name}" for name in ("scene", "clay", "normals", "glow")]),
    "look-cameras": (
        "materials",
        (360, 180),
        [
            "--aperture 0.15 --focus 5.5 --samples 64",
            "--projection orthographic --target 0,0.4,0 --far 60",
            "--projection panorama --eye 0,0.7,0.9 --target 0,0.7,0",
        ],
    ),
}

HEADING = """# Gallery

Each picture is one file in [examples/](../examples). Open one with `isomarch view`, and edit it while it is on show.
[look.md](look.md) explains what they use, and `scripts/gallery.py` draws this page.

| | |
|---|---|
"""


def render(example: str, size: tuple[int, int], options: str) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "picture.png"
        words = ["-o", str(path), "--size", f"{size[0]}x{size[1]}", "--samples", "15", *options.split()]
        subprocess.run([ROOT / "build/isomarch", "render", ROOT / f"examples/{example}.glsl", *words], check=True)
        return Image.open(path).convert("RGB")


def draw(name: str) -> None:
    example, size, panels = STRIPS[name] if name in STRIPS else (name, SIZE, [EXAMPLES[name]])
    picture = Image.new("RGB", (size[0] * len(panels), size[1]))
    for index, options in enumerate(panels):
        picture.paste(render(example, size, options), (index * size[0], 0))
    picture.save(IMAGES / f"{name}.jpg", quality=82, subsampling=0, optimize=True)


def cell(name: str) -> str:
    lines = (ROOT / f"examples/{name}.glsl").read_text().splitlines()
    caption = " ".join(line[3:] for line in itertools.takewhile(lambda line: line.startswith("// "), lines))
    return f"![{name}](images/{name}.jpg) [{name}.glsl](../examples/{name}.glsl): {caption}"


def page() -> str:
    cells = [cell(name) for name in EXAMPLES]
    pairs = itertools.zip_longest(cells[::2], cells[1::2], fillvalue="")
    return HEADING + "".join(f"| {left} | {right} |\n" for left, right in pairs)


if __name__ == "__main__":
    (ROOT / "docs/gallery.md").write_text(page())
    for wanted in sys.argv[1:] or [*EXAMPLES, *STRIPS]:
        draw(wanted)
