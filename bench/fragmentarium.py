#!/usr/bin/python3
"""Draws each Fragmentarium file under a folder that defines DE, with its default preset, on a contact sheet.

Only a reader of the sheet can say which show their fractal. Files that are refused are printed with the reason.
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

WIDTH, HEIGHT, COLUMNS = 160, 110, 12
DEFINES_DE = re.compile(r"^\s*float\s+DE\s*\([^)]*\)\s*[^;\s]", re.MULTILINE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="Fragmentarium's Examples folder")
    parser.add_argument("sheet", type=Path, help="the picture to write")
    parser.add_argument("--isomarch", default=Path(__file__).resolve().parents[1] / "build/isomarch")
    settings, words = parser.parse_known_args()
    paths = [
        path
        for path in sorted(settings.folder.rglob("*.frag"))
        if path.parent.name != "Include" and DEFINES_DE.search(path.read_text(errors="replace"))
    ]
    sheet = Image.new("RGB", (COLUMNS * WIDTH, -(-len(paths) // COLUMNS) * HEIGHT), "maroon")
    for number, path in enumerate(paths):
        corner = number % COLUMNS * WIDTH, number // COLUMNS * HEIGHT
        with tempfile.NamedTemporaryFile(suffix=".png") as picture:
            command = [settings.isomarch, "render", path, "-o", picture.name, f"--size={WIDTH}x{HEIGHT}", "--samples=1"]
            result = subprocess.run([*command, *words], capture_output=True, text=True, errors="replace", check=False)
            if result.returncode:
                print(number, path, result.stderr.strip().rpartition("\n")[2], flush=True)
            else:
                sheet.paste(Image.open(picture.name), corner)
        ImageDraw.Draw(sheet).text(corner, f"{number} {path.stem}", "yellow")
    sheet.save(settings.sheet)
    print(len(paths), "files define DE")


if __name__ == "__main__":
    main()
