#!/usr/bin/python3
"""usage: scripts/library_reference.py [FILE...]

Rewrites the reference in docs/library.md from the comments in shaders/isomarch, and draws its pictures with
build/isomarch: those of the files named, such as "shapes", or all.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from library_catalogue import FILES, PATTERNS, Entry, read_entries, read_introduction

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs/library.md"
MARKER = "<!-- scripts/library_reference.py writes the rest. -->\n"
SHEET_WIDTH, LABEL_HEIGHT = 1080, 24
COLUMNS = {"fractals": 3}

# Endless and hollow shapes are cut open, and the rest made to fill the picture.
FRAMING = {
    "shape_plane": "max({}, shape_box(p, vec3(.9, .6, .9)))",
    "shape_helix": "max({}, abs(p.y) - .8)",
    "shape_infinite_cylinder": "max({}, abs(p.y) - 3.)",
    "shape_gyroid": "max({}, length(p) - 1.)",
    "field_shell": "max({}, p.y - .2)",
    "noise_terrain": "max({}, shape_box(p, vec3(1, .6, 1)))",
}
DISTANCES = {"fractal_menger": 1.45, "fractal_mandelbox": 2.9, "fractal_sierpinski": 0.9, "fractal_julia": 1.1}


def run(folder: Path, distance: str, command: str, *words: str) -> None:
    (folder / "scene.glsl").write_text(f"#include <isomarch/all.glsl>\nfloat sdf(vec3 p) {{ return {distance}; }}\n")
    subprocess.run([ROOT / "build/isomarch", command, "scene.glsl", *words], cwd=folder, check=True)


def draw_solid(folder: Path, entry: Entry, side: int) -> Image.Image:
    eye = ",".join(str(DISTANCES.get(entry.name, 1) * coordinate) for coordinate in (1.9, 2.2, 3.6))
    view = ["--size", f"{side}x{side}", "--eye", eye, "--target", "0,0,0", "--fov", "30", "--samples", "8"]
    run(folder, FRAMING.get(entry.name, "{}").format(entry.distance), "render", "-o", "out.png", *view)
    return Image.open(folder / "out.png").convert("RGB")


def draw_section(folder: Path, entry: Entry, side: int) -> Image.Image:
    """The plane z = 0: a pattern in grey, or a distance as contours."""
    across = np.linspace(-1.25, 1.25, side)
    np.save(folder / "points.npy", np.array([(x, -y, 0) for y in across for x in across]))
    run(folder, PATTERNS.get(entry.name) or str(entry.distance), "eval", "points.npy", "-o", "out.npy")
    value = np.load(folder / "out.npy").reshape(side, side, 1)
    if entry.name in PATTERNS:
        color = np.clip(value, 0, 1) * np.array([255, 255, 255])
    else:
        color = np.where(value < 0, [235, 160, 80], [190, 205, 225]) * (0.93 + 0.07 * np.cos(50 * value))
        color *= np.clip(np.abs(value) * side / 3, 0.2, 1)
    return Image.fromarray(color.astype(np.uint8))


def draw_sheet(file: str) -> None:
    entries = [entry for entry in read_entries(file) if entry.distance or entry.name in PATTERNS]
    columns = COLUMNS.get(file, 6)
    side = SHEET_WIDTH // columns
    sheet = Image.new("RGB", (SHEET_WIDTH, -(-len(entries) // columns) * (side + LABEL_HEIGHT)), "white")
    font = ImageFont.truetype("DejaVuSans.ttf", 12)
    with tempfile.TemporaryDirectory() as folder:
        for index, entry in enumerate(entries):
            x, y = index % columns * side, index // columns * (side + LABEL_HEIGHT)
            draw = draw_section if file == "shapes2d" or entry.name in PATTERNS else draw_solid
            sheet.paste(draw(Path(folder), entry, side - 4), (x + 2, y))
            ImageDraw.Draw(sheet).text((x + side // 2, y + side), entry.name, "black", font, anchor="ma")
    (ROOT / "docs/images").mkdir(exist_ok=True)
    sheet.save(ROOT / f"docs/images/library-{file}.webp", quality=80, method=6)


def describe(file: str) -> str:
    rows = "".join(
        f"| {'<br>'.join(f'`{signature}`' for signature in entry.signatures)} | {entry.description} |\n"
        for entry in read_entries(file)
    )
    return (
        f"\n## `<isomarch/{file}.glsl>`\n\n{read_introduction(file)}\n\n"
        f"![A picture of each entry in {file}.glsl](images/library-{file}.webp)\n\n"
        f"| Function | Gives |\n|---|---|\n{rows}"
    )


def make_page() -> str:
    return PAGE.read_text().split(MARKER)[0] + MARKER + "".join(map(describe, FILES))


if __name__ == "__main__":
    PAGE.write_text(make_page())
    for name in sys.argv[1:] or FILES:
        draw_sheet(name)
