#!/usr/bin/python3
"""Time and memory of a cold `render`, as scenes grow in one way each. Prints a Markdown table.

Time is the processor's, over all threads and child processes. Address space is capped at 4 GB.
"""

import argparse
import resource
import subprocess
import tempfile
from pathlib import Path

from large_scenes import KINDS

CAP_BYTES = 4 << 30
VIEW = ("--size=64x36", "--samples=1", "--eye=1.4,1,1.9", "--target=0,0,0", "--threads=2", "--no-cache")


def measure(settings: argparse.Namespace, text: str) -> str:
    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (settings.seconds, settings.seconds))

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "scene.glsl").write_text(text)
        render = [settings.isomarch.resolve(), "render", "scene.glsl", "-o", "out.pfm", "--device", settings.device]
        command = ["time", "--quiet", "--format=%U %S %M", *render, *VIEW]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False, preexec_fn=limit)
    user, system, kilobytes = map(float, result.stderr.splitlines()[-1].split())
    outcome = {0: "", 1: ", refused"}.get(result.returncode, ", KILLED")
    return f"{user + system:.2f} s, {kilobytes * 1024 / 1e6:.0f} MB{outcome}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", help="default: all")
    parser.add_argument("--isomarch", type=Path, default=Path(__file__).resolve().parents[1] / "build/isomarch")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10, 100], help="multiples of the usual size")
    parser.add_argument("--seconds", type=int, default=60, help="after which a run is killed")
    settings = parser.parse_args()
    print("| kind | usual size |", " | ".join(f"{times} times" for times in settings.times), "|")
    print("|---|--:|" + "--:|" * len(settings.times))
    for kind, size in KINDS.items():
        if not settings.kinds or kind.__name__ in settings.kinds:
            cells = " | ".join(measure(settings, kind(size * times)) for times in settings.times)
            print(f"| {kind.__name__.replace('_', ' ')} | {size} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
