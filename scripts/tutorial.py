#!/usr/bin/python3
"""Follows docs/tutorial.md with build/isomarch, and rewrites its pictures and the output that it quotes."""

import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs/tutorial.md"
PICTURES = [ROOT / "docs" / path for path in re.findall(r"!\[.*?\]\((.*?)\)", PAGE.read_text())]
SIZE = (480, 270)


def follow(folder: Path, run: Callable[..., str]) -> str:
    """Saves each listing and runs each command. Returns the page, with each text block as the last output before it."""
    output = ""

    def take(block: re.Match[str]) -> str:
        nonlocal output
        language, text = block.groups()
        if language == "glsl":
            (folder / text.split()[1]).write_text(text)
        for command in text.splitlines() if language == "sh" else ():
            output = run(*shlex.split(command)[1:])
        return f"```text\n{output}```" if language == "text" else block[0]

    return re.sub(r"```(\w+)\n(.*?)```", take, PAGE.read_text(), flags=re.DOTALL)


def find_output(folder: Path, picture: Path) -> Path:
    (path,) = (path for path in folder.glob(f"{picture.stem}.*") if path.suffix != ".glsl")
    return path


def photograph(report: Path) -> Image.Image:
    """The report's maps, as Chromium shows them."""
    path = report.with_suffix(".png")
    options = ["--headless", "--no-sandbox", "--hide-scrollbars", "--window-size=980,1000", f"--screenshot={path}"]
    report.write_text(report.read_text() + "<style>body > :not(#maps) { display: none } body { margin: 1em }</style>")
    subprocess.run(["chromium", *options, report.as_uri()], check=True, capture_output=True)
    return Image.open(path).crop((0, 0, 980, 680))


def publish(source: Path, picture: Path) -> None:
    picture.parent.mkdir(exist_ok=True)
    if source.suffix == picture.suffix:
        shutil.copyfile(source, picture)
        return
    if source.suffix == ".html":
        image = photograph(source)
    else:
        image = Image.open(source).resize(SIZE, Image.Resampling.LANCZOS)
    image.save(picture, quality=88)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        page = follow(
            folder, lambda *words: subprocess.check_output([ROOT / "build/isomarch", *words], cwd=folder, text=True)
        )
        for picture in PICTURES:
            publish(find_output(folder, picture), picture)
    PAGE.write_text(page)


if __name__ == "__main__":
    main()
