#!/usr/bin/python3
"""Measures isomarch on a random sample of a folder of Shadertoy shaders, in the JSON of the site's API.

Prints a line for each shader that falls short, and then the counts. bench/README.md describes the modes.
"""

import argparse
import base64
import json
import math
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
from PIL import Image

import gl

HERE = Path(__file__).resolve().parent
WIDTH, HEIGHT = 128, 72
PATIENCE = 300  # seconds
MATCH = 35  # decibels
CHROMIUM = """chromium --headless --no-sandbox --enable-unsafe-swiftshader --ignore-gpu-blocklist --disable-sync
--disable-background-networking --disable-component-update --disable-quic --no-first-run --dump-dom
--disable-gpu-watchdog"""
SINE, LARGE = r"\b(sin|cos|tan)\s*\(", r"(\d{3}|\de\d)"
SINE_HASH = re.compile(
    rf"(fract|mod)\s*\(([^;]*{SINE}[^;]*{LARGE}|[^;]*{LARGE}[^;]*{SINE})|fract\s*\(\s*{SINE}[^;]*\)\s*\*"
    rf"|{SINE}\s*{LARGE}[\d.]*\s*\*\s*{SINE}"
)
FIELD = re.compile(r"\b(?:float|vec[234]|[A-Z]\w*)\s+(\w+)\s*\(\s*(?:(?:const|in|inout)\s+)*vec3\s")
MARCHING = re.compile(r"(ray|sphere)[ -]?(march|tracing)", re.IGNORECASE)
Picture = npt.NDArray[np.uint8]


def is_drawn(each: dict[str, Any]) -> bool:
    return bool(each["type"] != "common")


@dataclass
class Shader:
    path: Path
    passes: list[dict[str, Any]]
    tags: str

    @property
    def code(self) -> str:
        text = "\n".join(each["code"] for each in sorted(self.passes, key=is_drawn))
        return re.sub(r"//[^\n]*|/\*.*?\*/", "", text, flags=re.DOTALL)

    @property
    def is_multipass(self) -> bool:
        return any(each["type"] in ("buffer", "cubemap") for each in self.passes)

    @property
    def frame(self) -> int:
        """Buffers have to be run through every frame before it."""
        return 6 if self.is_multipass else 600

    @property
    def inputs(self) -> set[str]:
        return {channel["ctype"] for each in self.passes for channel in each["inputs"]}

    @property
    def needs_media(self) -> bool:
        return bool(self.inputs - {"buffer", "keyboard"})


class NoResultError(Exception):
    """isomarch gave no result; the first argument is the kind of failure."""


def sample(settings: argparse.Namespace, wanted: Callable[[Shader], bool]) -> Iterator[Shader]:
    paths = sorted(settings.folder.glob("*.json"))
    random.Random(settings.seed).shuffle(paths)

    def shaders() -> Iterator[Shader]:
        for path in paths[settings.skip :]:
            if (record := json.loads(path.read_text()).get("Shader")) and (
                not settings.only or path.stem in settings.only
            ):
                passes = [each for each in record["renderpass"] if each["type"] != "sound"]
                yield Shader(path, passes, " ".join(record["info"]["tags"]))

    return islice(filter(wanted, shaders()), settings.count)


def isomarch(settings: argparse.Namespace, *words: object) -> subprocess.CompletedProcess[str]:
    command = [str(word) for word in (settings.isomarch, *words, "--device", settings.device)]
    try:
        result = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=PATIENCE, check=False
        )
    except subprocess.TimeoutExpired as expiry:
        raise NoResultError("hung", "") from expiry
    if result.returncode:
        raise NoResultError(
            "refused" if result.returncode == 1 else "crashed", result.stderr.strip().rpartition("\n")[2][-200:]
        )
    return result


def render(settings: argparse.Namespace, shader: Shader, *words: object) -> Picture:
    path = settings.pictures / f"{shader.path.stem}.png"
    isomarch(
        settings, "render", shader.path, "-o", path, f"--size={WIDTH}x{HEIGHT}", f"--time={shader.frame / 60}", *words
    )
    return np.asarray(Image.open(path).convert("RGB"))


def render_in_chromium(settings: argparse.Namespace, shaders: list[Shader], angle: str) -> list[Picture | None]:
    jobs = json.dumps([{"passes": shader.passes, "frame": shader.frame} for shader in shaders]).replace("<", "\\u003c")
    script = (
        f"const JOBS = {jobs}, WIDTH = {WIDTH}, HEIGHT = {HEIGHT};\n{(HERE / 'shadertoy_reference.js').read_text()}"
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "page.html").write_text(f"<script>{script}</script>")
        command = [
            "timeout",
            str(PATIENCE * len(shaders)),
            *CHROMIUM.split(),
            f"--use-angle={angle}",
            f"--user-data-dir={folder}",
            f"file://{folder}/page.html",
        ]
        found = re.search(
            r"<html>PICTURES:([^:]*):END", subprocess.run(command, capture_output=True, text=True, check=False).stdout
        )
    pictures: list[Picture | None] = []
    for shader, text in zip(shaders, found[1].split(",") if found and shaders else [""] * len(shaders), strict=True):
        picture = (
            np.frombuffer(base64.b64decode(text), np.uint8).reshape(HEIGHT, WIDTH, 4)[::-1, :, :3] if text else None
        )
        if picture is not None:
            Image.fromarray(picture).save(settings.pictures / f"{shader.path.stem}-{angle}.png")
        pictures.append(picture)
    return pictures


def is_blank(picture: Picture) -> bool:
    return bool(np.ptp(picture.reshape(-1, 3), axis=0).max() == 0)


def tally(counts: Counter[str], shader: Shader, outcome: str, detail: str | None = None) -> None:
    counts[outcome] += 1
    if detail is not None:
        print(shader.path.stem, outcome, detail, flush=True)


def measure_drawing(settings: argparse.Namespace, counts: Counter[str]) -> None:
    blanks = []
    for shader in sample(settings, lambda _: True):
        try:
            if not is_blank(render(settings, shader)):
                tally(counts, shader, "drawn")
            elif not is_blank(render(settings, shader, "--size=640x360", "--time=0.5")):
                tally(counts, shader, "drawn at another size and time")
            elif shader.needs_media:
                tally(counts, shader, "blank, with stand-in media", "")
            else:
                blanks.append(shader)
        except NoResultError as failure:
            tally(counts, shader, *failure.args)
    for shader, truth in zip(blanks, render_in_chromium(settings, blanks, settings.angle[0]), strict=True):
        tally(counts, shader, "blank in Chromium too" if truth is not None and is_blank(truth) else "blank", "")


def decibels(picture: Picture, truth: Picture) -> float:
    return 10 * math.log10(255**2 / max(float(np.mean((picture.astype(float) - truth) ** 2)), 1e-3))


def compare(settings: argparse.Namespace, counts: Counter[str], shader: Shader, truths: list[Picture]) -> None:
    try:
        picture = render(settings, shader)
    except NoResultError as failure:
        tally(counts, shader, *failure.args)
        return
    scores = {angle: decibels(picture, truth) for angle, truth in zip(settings.angle, truths, strict=True)}
    matched = [angle for angle, score in scores.items() if score >= MATCH]
    outcome = f"matches {' and '.join(matched) or 'none'}"
    if decibels(truths[0], truths[-1]) < MATCH:
        outcome += ", and the back ends differ"
    detail = None if len(matched) == len(scores) else " ".join(f"{score:.1f} dB" for score in scores.values())
    tally(counts, shader, outcome + ("; multipass" if shader.is_multipass else ""), detail)


def measure_matching(settings: argparse.Namespace, counts: Counter[str]) -> None:
    shaders = sample(settings, lambda shader: not shader.needs_media and not SINE_HASH.search(shader.code))
    while batch := list(islice(shaders, 25)):
        drawings = [render_in_chromium(settings, batch, angle) for angle in settings.angle]
        for shader, *pictures in zip(batch, *drawings, strict=True):
            truths = [picture for picture in pictures if picture is not None]
            if len(truths) == len(pictures):
                compare(settings, counts, shader, truths)
            else:
                tally(counts, shader, "not drawn by Chromium", "")


def time_in_opengl(context: gl.Context, shader: Shader, width: int, height: int) -> float:
    header = (HERE / "shadertoy_reference.js").read_text().split("`")
    context.use(gl.FRAGMENT, header[1] + shader.code + header[3], vertex=header[5])
    context.set("iResolution", width, height, 1)
    times = []
    for frame in range(shader.frame - 1, shader.frame + 3):
        context.set("iTime", frame / 60)
        context.call("glUniform1i", context.call("glGetUniformLocation", context.program, b"iFrame"), frame)
        times.append(context.run(gl.FRAGMENT, width, height))
    return statistics.median(times[1:])


def measure_speed(settings: argparse.Namespace, counts: Counter[str]) -> None:
    width, height = map(int, settings.size.split("x"))
    os.environ.update(LP_NUM_THREADS=str(settings.threads), MESA_SHADER_CACHE_DISABLE="true")
    context = gl.Context(gpu=False)
    context.target(width, height)
    ratios = []
    for shader in sample(
        settings, lambda shader: bool(MARCHING.search(shader.tags)) and not shader.inputs and not shader.is_multipass
    ):
        words = f"--size={settings.size}", f"--time={shader.frame / 60}", "--frames=3", f"--threads={settings.threads}"
        try:
            figures = json.loads(isomarch(settings, "bench", shader.path, *words).stdout)
            theirs = time_in_opengl(context, shader, width, height)
        except (NoResultError, SystemExit) as failure:
            tally(counts, shader, "not timed", str(failure))
            continue
        ratios.append(theirs / figures["ms"])
        tally(
            counts,
            shader,
            "timed",
            f"{figures['ms']:.2f} ms against {theirs:.2f}: {ratios[-1]:.2f}",
        )
    print(f"{context.name}: geometric mean {statistics.geometric_mean(ratios):.2f}, minimum {min(ratios):.2f}")


def measure_lifting(settings: argparse.Namespace, counts: Counter[str]) -> None:
    """Names the choice beside the other candidates, since only a reader can say whether it is right."""
    for shader in sample(settings, lambda shader: bool(MARCHING.search(shader.tags))):
        candidates = " ".join(dict.fromkeys(FIELD.findall(shader.code)))
        try:
            messages = isomarch(
                settings,
                "render",
                shader.path,
                "--lift",
                "--samples=1",
                "--time=10",
                f"--size={WIDTH}x{HEIGHT}",
                "-o",
                settings.pictures / f"{shader.path.stem}.png",
            ).stderr
        except NoResultError as failure:
            tally(counts, shader, failure.args[0], f"{failure.args[1]} | {candidates}")
            continue
        choice = re.search(r"distance function is (\S+);", messages)
        tally(counts, shader, "lifted", f"{choice[1] if choice else 'sdf'} | {candidates}")


MODES = {"draw": measure_drawing, "match": measure_matching, "speed": measure_speed, "lift": measure_lifting}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=MODES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1, help="of the shuffle")
    parser.add_argument("--skip", type=int, default=0, help="files to pass over, such as those already studied")
    parser.add_argument("--only", nargs="+", metavar="ID")
    parser.add_argument("--pictures", type=Path, help="a folder to keep them in")
    parser.add_argument("--isomarch", default=HERE.parent / "build/isomarch")
    parser.add_argument("--angle", nargs="+", default=["gl-egl", "swiftshader"], help="Chromium's back ends")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--size", default="640x360", help="of timed frames")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    settings = parser.parse_args()
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        settings.pictures = settings.pictures or Path(scratch)
        settings.pictures.mkdir(parents=True, exist_ok=True)
        MODES[settings.mode](settings, counts)
    for outcome, count in counts.most_common():
        print(f"{count:5} {count / counts.total():6.1%} {outcome}")
    sys.exit(1 if counts["crashed"] or counts["hung"] else 0)


if __name__ == "__main__":
    main()
