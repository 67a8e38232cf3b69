#!/usr/bin/python3
"""Plants a costly line in scenes, and sets the profile's share for it beside the time that removing it saves."""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from programs import ISOMARCH

VIEW = ["--eye", "1.4,1,1.9", "--target", "0,0,0", "--far", "20", "--device", "cpu"]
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


def measure(scene: Path, kind: str, folder: Path, rounds: int) -> tuple[bool, float, float]:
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
        [run("profile", path, "--entry", "planted", "--json")["timed"]["fastest_ms"] for path in (planted, clean)]
        for _ in range(rounds)
    ]
    with_line, without = map(min, zip(*times, strict=True))
    share = next(entry["self"] for entry in lines if entry["line"] == number)
    return lines[0]["line"] == number, share, 1 - without / with_line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path, help="a folder of scenes that define sdf")
    parser.add_argument("--seed", type=int, default=1, help="chooses ten of them")
    parser.add_argument("--only", type=int, help="measure just this one of the ten, from 0")
    parser.add_argument("--rounds", type=int, default=2)
    arguments = parser.parse_args()
    scenes = random.Random(arguments.seed).sample(sorted(arguments.scenes.glob("*.glsl")), 10)
    for index, scene in enumerate(scenes):
        if arguments.only not in (None, index):
            continue
        kind = list(TERMS)[index % len(TERMS)]
        with tempfile.TemporaryDirectory() as folder:
            first, share, saved = measure(scene, kind, Path(folder), arguments.rounds)
        rank = "first" if first else "NOT FIRST"
        print(f"{scene.stem:14} {kind:7} {rank}  share {share:.3f}  saved {saved:.3f}  ratio {share / saved:.2f}")


if __name__ == "__main__":
    main()
