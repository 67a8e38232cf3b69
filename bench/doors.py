#!/usr/bin/python3
"""usage: bench/doors.py [BUILD]

Times each command and each call of the API on a small job and a large one, and prints two Markdown tables. Commands are
whole processes, with an empty cache and then a warm one. Calls go through the Python package.
"""

import importlib
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from pfm import Floats

ROOT = Path(__file__).resolve().parents[1]
SMALL, LARGE = ROOT / "examples/first.glsl", ROOT / "examples/planetary-gears.glsl"
BOX = "--bounds -2,-1,-2,2,1,2"

# A command, and the rest of its words for the small job and for the large.
COMMANDS = (
    ("check", "", ""),
    ("render", "-o a.png --size 160x90", "-o a.png --size 3840x2160"),
    ("video", "-o a.mp4 --size 160x90 --duration 0.2", "-o a.mp4 --duration 2 --samples 1"),
    ("eval", "10.npy -o a.npy", "10000000.npy -o a.npy"),
    ("sample", f"-o a.npz --near 1000 {BOX}", f"-o a.npz --near 5000000 {BOX}"),
    ("mesh", f"-o a.stl --resolution 32 {BOX}", f"-o a.stl --resolution 512 {BOX}"),
    ("slice", "-o a.png --size 160x90", "-o a.png --size 3840x2160"),
    ("profile", "--size 160x90", ""),
    ("export", "-o a.html", "-o a.html"),
)


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def print_row(*cells: object) -> None:
    text = (
        f"{cell:,.{0 if cell >= 10 else 3 if cell < 1 else 1}f}" if isinstance(cell, float) else cell for cell in cells
    )
    print("|", " | ".join(map(str, text)), "|", flush=True)


def random_points(count: int) -> Floats:
    return np.random.default_rng(0).uniform(-1, 1, (count, 3)).astype(np.float32)


def time_commands(program: Path, folder: Path) -> None:
    for count in (10, 10_000_000):
        np.save(folder / f"{count}.npy", random_points(count))
    print("| Command | Small job | Cold ms | Warm ms | Large job | Cold ms | Warm ms |\n|---|---|---|---|---|---|---|")
    for command, *jobs in COMMANDS:
        cells: list[object] = []
        for scene, job in zip((SMALL, LARGE), jobs, strict=True):
            environment = os.environ | {"XDG_CACHE_HOME": tempfile.mkdtemp(dir=folder)}
            words = [program, command, scene, *shlex.split(job)]
            run = partial(subprocess.run, words, cwd=folder, env=environment, capture_output=True, check=True)
            cells += [f"`{job.removesuffix(BOX).strip()}`" if job else "", milliseconds(run), milliseconds(run)]
        print_row(command, *cells)


def time_calls() -> None:
    isomarch = importlib.import_module("isomarch")
    device = isomarch.Device()
    small, large = (isomarch.Scene(path=path, device=device) for path in (SMALL, LARGE))
    one, many = random_points(1), random_points(1_000_000)
    view = {"eye": (3, 2, 4), "target": (0, 0, 0), "samples": 1}
    tiny, huge = view | {"width": 64, "height": 36}, view | {"width": 1920, "height": 1080}
    box = {"low": (-2, -1, -2), "high": (2, 1, 2)}
    calls = {
        "create a scene": [partial(isomarch.Scene, path=path, device=device) for path in (SMALL, LARGE)],
        "distances: 1 point, a million": [partial(small.distances, one), partial(large.distances, many)],
        "gradients: the same": [partial(small.gradients, one), partial(large.gradients, many)],
        "floats: 64x36, 1920x1080": [partial(small.render, **tiny), partial(large.render, **huge)],
        "sRGB bytes: the same": [partial(small.render_rgba8, **tiny), partial(large.render_rgba8, **huge)],
        "mesh: 32 cells, 256": [partial(small.mesh, resolution=32, bounds=box), partial(large.mesh, bounds=box)],
    }
    print("\n| Call | Small: first ms | Later ms | Large: first ms | Later ms |\n|---|---|---|---|---|")
    for name, jobs in calls.items():
        times = [[milliseconds(job) for _ in range(4)] for job in jobs]
        print_row(name, *(figure for first, *later in times for figure in (first, min(later))))


def main() -> None:
    build = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "build").resolve()
    sys.path.insert(0, str(build / "python"))
    with tempfile.TemporaryDirectory() as folder:
        time_commands(build / "isomarch", Path(folder))
        os.environ["XDG_CACHE_HOME"] = folder
        time_calls()


if __name__ == "__main__":
    main()
