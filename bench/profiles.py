#!/usr/bin/python3
"""Measures the profiler on a folder of scenes.

planted: plants a costly line in ten, and sets its share in the profile beside the time that removing it saves.
time: times a whole profile of each, with its report and no cache.
"""

import argparse
import json
import random
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

ISOMARCH = Path(__file__).resolve().parents[1] / "build/isomarch"
VIEW = ["--eye", "1.4,1,1.9", "--target", "0,0,0", "--far", "20", "--device", "cpu"]
ROUNDS = 3
# Terms of different make, each with about how many operations it has. K is the term's number.
TERMS = {
    "sines": ("sin(K.1 * p.x + cos(K.3 * p.y)) * sin(K.7 * p.z)", 50),
    "powers": ("pow(abs(p.x) + 0.K1, 1.5 + 0.01 * p.y)", 50),
    "roots": ("length(p - 0.K1) / (1.0 + length(p.xz + 0.K3))", 35),
    "sums": ("max(abs(p.x - 0.K1) * p.y, min(abs(p.z + 0.K3), p.x * p.y + K.0)) * (p.z - 0.K7)", 12),
    "hashes": ("fract(dot(fract(p * K.37), floor(p.yzx * K.91) + 0.3))", 22),
}


def run(*words: str | Path) -> Any:
    return json.loads(subprocess.run([ISOMARCH, *words, *VIEW], check=True, capture_output=True).stdout)


def wrap(scene: Path, line: str) -> str:
    return f"{scene.read_text()}\nfloat planted(vec3 p) {{\n    float d = sdf(p);\n{line}\n    return d;\n}}\n"


def measure(scene: Path, kind: str, folder: Path) -> tuple[bool, float, float]:
    """Whether the line ranks first, its share, and the share of the time that goes with it."""
    clean, planted = folder / "clean.glsl", folder / "planted.glsl"
    clean.write_text(wrap(scene, ""))
    counted = run("profile", clean, "--entry", "planted", "--size", "320x180", "--frames", "1", "--json")["counted"]
    # It is sized to add about two thirds to the frame, and is too small to move the surface.
    calls = sum(stage["calls"] for stage in counted["stages"])
    term, cost = TERMS[kind]
    terms = [term.replace("K", str(k + 1)) for k in range(round(0.67 * counted["work"] / calls / cost) + 1)]
    line = f"    d += 1e-12 * ({' + '.join(terms)});"
    planted.write_text(wrap(scene, line))
    number = planted.read_text().split("\n").index(line) + 1
    lines = run("profile", planted, "--entry", "planted", "--frames", "1", "--json")["counted"]["lines"]
    times = [
        [run("bench", path, "--entry", "planted", "--frames", "3")["ms"] for path in (planted, clean)]
        for _ in range(ROUNDS)
    ]
    with_line, without = (min(pair[side] for pair in times) for side in (0, 1))
    share = next(entry["self"] for entry in lines if entry["line"] == number)
    return lines[0]["line"] == number, share, 1 - without / with_line


def report_planted(scene: Path, kind: str, folder: Path) -> str:
    first, share, saved = measure(scene, kind, folder)
    return (
        f"{kind:7} {'first' if first else 'NOT FIRST'}  share {share:.3f}  saved {saved:.3f}  ratio {share / saved:.2f}"
    )


def report_time(scene: Path, folder: Path) -> str:
    start = time.perf_counter()
    frame = run("profile", scene, "--no-cache", "--json", "-o", folder / "report.html")["timed"]["ms"]
    return f"{time.perf_counter() - start:.2f} s, for a frame of {frame:.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mode", choices=["planted", "time"])
    parser.add_argument("scenes", type=Path, help="a folder of scenes that define sdf")
    parser.add_argument("--seed", type=int, default=1, help="chooses the ten")
    parser.add_argument("--only", type=int, nargs="+", help="the numbers of the scenes to measure, from 0")
    arguments = parser.parse_args()
    scenes, plants = sorted(arguments.scenes.glob("*.glsl")), arguments.mode == "planted"
    if plants:
        scenes = random.Random(arguments.seed).sample(scenes, 10)
    for index in arguments.only or range(len(scenes)):
        scene, kind = scenes[index], list(TERMS)[index % len(TERMS)]
        with tempfile.TemporaryDirectory() as name:
            result = report_planted(scene, kind, Path(name)) if plants else report_time(scene, Path(name))
        print(f"{scene.stem:14} {result}", flush=True)


if __name__ == "__main__":
    main()
