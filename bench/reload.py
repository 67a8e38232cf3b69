#!/usr/bin/python3
"""Measures the time from saving a scene to its new picture in the window of `isomarch view`, under Xvfb.

Every save changes each constant in the scene, so no compiled code can come from the cache. The saves put a
cluster of shapes in and out of the middle of the window in turn, and the clock stops when the screen shows that.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import ImageGrab

from desktop import virtual_display, wait_until, wait_until_idle

OPERATIONS_IN_A_SHAPE = 28
MIDDLE = (800, 500, 801, 501)  # of the screen, where the window opens
HEAD = """\
float shape(vec3 p, vec3 centre, vec3 size) {
    vec3 q = abs(p - centre) - size;
    return length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0) - 0.03;
}
float blend(float a, float b) {
    float h = max(0.1 - abs(a - b), 0.0);
    return min(a, b) - h * h * 2.5;
}
"""


def generate(operations: int, seed: int) -> str:
    """Blended boxes round a ball, which sit below the middle of the view when the seed is odd."""
    generator = random.Random(seed)

    def vector(least: float, most: float) -> str:
        return f"vec3({', '.join(f'{generator.uniform(least, most):.4f}' for _ in range(3))})"

    lines = [f"p.y += {1.3 if seed % 2 else 0.01};", "float d = length(p) - 0.4;"]
    for _ in range(-(-operations // OPERATIONS_IN_A_SHAPE)):
        lines.append(f"d = blend(d, shape(p, {vector(-0.7, 0.7)}, {vector(0.03, 0.15)}));")
    return HEAD + "float sdf(vec3 p) {\n    " + "\n    ".join(lines) + "\n    return d;\n}\n"


def time_save(scene: Path, text: str, display: str) -> float:
    def middle() -> list[int]:
        return list(ImageGrab.grab(MIDDLE, xdisplay=display).tobytes())

    before = middle()
    start = time.perf_counter()
    scene.write_text(text)
    wait_until(lambda: middle() != before, "the new picture", interval=0.01)
    return 1e3 * (time.perf_counter() - start)


def measure(settings: argparse.Namespace, folder: Path, display: dict[str, str]) -> list[float]:
    scene = folder / "scene.glsl"
    scene.write_text(generate(settings.operations, 0))
    environment = os.environ | display | {"XDG_CACHE_HOME": str(folder / "cache")}
    subprocess.run([settings.isomarch, "check", scene], env=environment, stdout=sys.stderr, check=True)
    command = [settings.isomarch, "view", scene, "--device", settings.device, "--eye=0,0,4", "--target=0,0,0"]
    with subprocess.Popen(command, env=environment) as viewer:
        try:
            times = []
            for seed in range(1, settings.saves + 1):
                wait_until_idle(viewer.pid)
                times.append(time_save(scene, generate(settings.operations, seed), display["DISPLAY"]))
            return times
        finally:
            viewer.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--isomarch", default=Path(__file__).resolve().parents[1] / "build/isomarch")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--operations", type=int, default=1000, help="about how many the scene has")
    parser.add_argument("--saves", type=int, default=9)
    settings = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, virtual_display() as display:
        times = measure(settings, Path(folder), display)
    print(json.dumps({"median_ms": round(statistics.median(times)), "worst_ms": round(max(times))}))


if __name__ == "__main__":
    main()
