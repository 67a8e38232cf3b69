#!/usr/bin/python3
"""Times the library's Mandelbulb and Menger sponge beside Debian's mandelbulber2, on a matched picture."""

import argparse
import math
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

FOV = 45
TO_LIGHT = (0.6, 0.7, 0.4)  # the default look's
Point = tuple[float, float, float]


@dataclass
class Fractal:
    name: str
    call: str
    formula: int  # as Mandelbulber numbers them
    iterations: int
    eye: Point


# Mandelbulber measures its angle from the equator and the library from the pole, which agree at its default power of 9.
FRACTALS = [
    Fractal("Mandelbulb", "fractal_mandelbulb(p, 9., {})", 2, 10, (1.5, 1.2, 2.2)),
    Fractal("Menger sponge", "fractal_menger(p, {})", 7, 7, (2.2, 1.8, 3.2)),
]


def z_up(point: Point) -> str:
    return f"{point[2]} {point[0]} {point[1]}"


def describe_to_mandelbulber(fractal: Fractal, threads: int) -> str:
    """One light with a soft shadow, a highlight, and occlusion from three taps. A hit is within one pixel."""
    eye = np.array(fractal.eye)
    top = np.cross(eye, np.cross([0, 1, 0], eye))
    x, y, z = TO_LIGHT
    settings = {
        "formula_1": fractal.formula,
        "N": fractal.iterations,
        "camera": z_up(fractal.eye),
        "target": "0 0 0",
        "camera_top": z_up((top / np.linalg.norm(top)).tolist()),
        "fov": 2 * math.tan(math.radians(FOV / 2)),
        "view_distance_max": 20,
        "detail_level": 1,
        "main_light_position_relative": "false",
        "main_light_alpha": math.degrees(math.atan2(z, -x)),
        "main_light_beta": math.degrees(math.atan2(y, math.hypot(x, z))),
        "main_light_visibility": 0,
        "shadows_cone_angle": 3.6,
        "penetrating_lights": "false",
        "ambient_occlusion_enabled": "true",
        "ambient_occlusion_mode": 0,
        "ambient_occlusion_quality": 2,
        "ambient_occlusion": 0.3,
        "glow_enabled": "false",
        "mat1_is_defined": "true",
        "mat1_use_colors_from_palette": "false",
        "mat1_metallic": "false",
        "mat1_specular": 0.3,
        "limit_CPU_cores": threads,
    }
    lines = "".join(f"{name} {value};\n" for name, value in settings.items())
    return f"# Mandelbulber settings file\n# version 2.20\n# only modified parameters\n[main_parameters]\n{lines}"


def run(command: list[str], settings: argparse.Namespace, folder: Path) -> float:
    """Returns the seconds that it took, on as many cores as there are threads."""
    environment = os.environ | {"HOME": str(folder), "QT_QPA_PLATFORM": "offscreen"}
    cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[: settings.threads]))
    start = time.perf_counter()
    subprocess.run(["taskset", "-c", cores, *command], cwd=folder, env=environment, check=True, capture_output=True)
    return time.perf_counter() - start


def measure(command: list[str], settings: argparse.Namespace, folder: Path) -> float:
    return statistics.median(run(command, settings, folder) for _ in range(settings.runs))


def overlap(folder: Path) -> float:
    """Intersection over union of the two outlines, which shows whether the views and shapes match."""
    ours, theirs = (np.array(Image.open(folder / name))[..., 3] > 127 for name in ("our-alpha.png", "alpha.png"))
    return float((ours & theirs).sum() / (ours | theirs).sum())


def compare(fractal: Fractal, settings: argparse.Namespace, folder: Path) -> str:
    distance = fractal.call.format(fractal.iterations)
    (folder / "a.glsl").write_text(f"#include <isomarch/fractals.glsl>\nfloat sdf(vec3 p) {{ return {distance}; }}")
    (folder / "a.fract").write_text(describe_to_mandelbulber(fractal, settings.threads))
    render = [str(settings.isomarch.resolve()), "render", "a.glsl", "--device=cpu", f"--threads={settings.threads}"]
    render += [f"--eye={','.join(map(str, fractal.eye))}", "--target=0,0,0", f"--fov={FOV}", "--far=20"]
    render += [f"--size={settings.size}", "--samples=1", "--tolerance=1", "--no-cache"]
    peer = ["mandelbulber2", "--nogui", "--res", settings.size, "a.fract"]
    run([*render, "--transparent", "-o", "our-alpha.png"], settings, folder)
    run([*peer, "--format=png16alpha", "-o", "alpha.png"], settings, folder)
    ours = measure([*render, "-o", "ours.png"], settings, folder)
    theirs = measure([*peer, "--format=png", "-o", "theirs.png"], settings, folder)
    for name in ("ours", "theirs") if settings.pictures else ():
        shutil.copy(folder / f"{name}.png", settings.pictures / f"{fractal.name.split()[0].lower()}-{name}.png")
    return f"| {fractal.name} | {theirs:.2f} s | {ours:.2f} s | {theirs / ours:.1f} | {overlap(folder):.1%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--isomarch", type=Path, default=Path(__file__).resolve().parents[1] / "build/isomarch")
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--pictures", type=Path, help="a folder to keep both programs' pictures in")
    settings = parser.parse_args()
    print("| | Mandelbulber | isomarch | Ratio | Overlap |\n" + "|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for fractal in FRACTALS:
            print(compare(fractal, settings, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
