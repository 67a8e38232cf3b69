#!/usr/bin/python3
"""Times `isomarch video` on numbered PNG frames, against `isomarch bench` drawing as many."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

FRAMES_A_SECOND = 60  # as in `bench`


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to both commands.")
    parser.add_argument("scene", type=Path)
    parser.add_argument("--isomarch", type=Path, default=Path(__file__).resolve().parents[1] / "build/isomarch")
    parser.add_argument("--frames", type=int, default=300)
    settings, options = parser.parse_known_args()
    shared = [str(settings.scene), "--samples=1", *options]
    bench = subprocess.check_output([settings.isomarch, "bench", *shared, f"--frames={settings.frames}"])
    drawing = json.loads(bench)["mean_ms"] * settings.frames / 1000
    print("| Frames | `video` | Peak memory |\n|---|---|---|")
    for frames in (max(1, settings.frames // 10), settings.frames):
        with tempfile.TemporaryDirectory() as folder:
            film = ["-o", f"{folder}/f%04d.png", f"--fps={FRAMES_A_SECOND}", f"--duration={frames / FRAMES_A_SECOND}"]
            timer = ["time", "--format=%e %M", f"--output={folder}/time"]
            subprocess.run([*timer, settings.isomarch, "video", *shared, *film, "--turntable"], check=True)
            seconds, kilobytes = map(float, Path(folder, "time").read_text().split())
        print(f"| {frames} | {seconds:.2f} s | {kilobytes * 1024 / 1e6:.0f} MB |")
    print(f"\n`bench` takes {drawing:.2f} s, and `video` {seconds / drawing:.2f} times that.")


if __name__ == "__main__":
    main()
