#!/usr/bin/python3
"""Times `isomarch video` on numbered PNG frames, against `isomarch bench` drawing the same frames."""

import argparse
import cmath
import json
import math
import subprocess
import tempfile
from pathlib import Path

FRAMES_A_SECOND, RADIANS_A_FRAME = 60, math.radians(0.5)  # as `bench` moves


def follow_bench(eye: str, frames: int) -> str:
    """Keyframes that circle the origin."""
    x, y, z = map(float, eye.split(","))
    places = (complex(z, x) * cmath.exp(1j * RADIANS_A_FRAME * frame) for frame in range(frames))
    return "".join(f"{frame / FRAMES_A_SECOND} --eye {at.imag},{y},{at.real}\n" for frame, at in enumerate(places))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to both commands.")
    parser.add_argument("scene", type=Path)
    parser.add_argument("--isomarch", type=Path, default=Path(__file__).resolve().parents[1] / "build/isomarch")
    parser.add_argument("--frames", type=int, default=300)
    parser.add_argument("--eye", default="1.5,1.2,2.2")
    settings, options = parser.parse_known_args()
    shared = [str(settings.scene), "--samples=1", f"--eye={settings.eye}", "--target=0,0,0", *options]
    bench = subprocess.check_output([settings.isomarch, "bench", *shared, f"--frames={settings.frames}"])
    drawing = json.loads(bench)["mean_ms"] * settings.frames / 1000
    print("| Frames | `video` | Peak memory |\n|---|---|---|")
    for frames in (max(1, settings.frames // 10), settings.frames):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "keys").write_text(follow_bench(settings.eye, frames))
            film = ["-o", f"{folder}/f%04d.png", f"--fps={FRAMES_A_SECOND}", f"--duration={frames / FRAMES_A_SECOND}"]
            timer = ["time", "--format=%e %M", f"--output={folder}/time"]
            subprocess.run(
                [*timer, settings.isomarch, "video", *shared, *film, f"--keyframes={folder}/keys"], check=True
            )
            seconds, kilobytes = map(float, Path(folder, "time").read_text().split())
        print(f"| {frames} | {seconds:.2f} s | {kilobytes * 1024 / 1e6:.0f} MB |")
    print(f"\n`bench` takes {drawing:.2f} s, and `video` {seconds / drawing:.2f} times that.")


if __name__ == "__main__":
    main()
