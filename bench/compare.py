#!/usr/bin/python3
"""Measures isomarch beside the yardstick on a folder of scenes, and prints a table."""

import argparse
import fnmatch
import os
import sys
import tempfile
from pathlib import Path

from modes import MODES
from programs import ProgramError, Programs
from table import Table

ROOT = Path(__file__).resolve().parent.parent


def make_parser() -> argparse.ArgumentParser:
    modes = "modes:\n" + "\n".join(f"  {name:9}{mode.measure.__doc__}" for name, mode in MODES.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=modes, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="holds .glsl files, each with a float sdf(vec3)")
    parser.add_argument("--only", default="*", metavar="NAMES", help="scene names or patterns, such as 'Sphere,M*'")
    parser.add_argument("--mode", choices=MODES, default="speed", metavar="MODE", help="see below (speed)")
    parser.add_argument("--isomarch", type=Path, default=ROOT / "build/isomarch", metavar="PROGRAM")
    parser.add_argument("--plain", action="store_true", help="turn isomarch's accelerations off")
    parser.add_argument("--cpu", metavar="NAME", help="the processor that isomarch compiles for")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), help="for both (one a core)")
    parser.add_argument("--gpu", action="store_true", help="run both on the GPU")
    parser.add_argument("--mesa", type=Path, metavar="PREFIX", help="a Mesa to use in place of the system's")
    parser.add_argument("--frames", type=int, default=5, help="timed frames a scene (5)")
    view = parser.add_argument_group("view", "Write a negative value as --eye=-1,1,2.")
    view.add_argument("--size", metavar="WxH", help="1280x720, or 1920x1080 with --gpu; for a stereo mode, 2064x2208")
    for name, default in {"eye": "1.4,1,1.9", "target": "0,0,0", "fov": "45", "far": "20", "time": "0"}.items():
        view.add_argument(f"--{name}", default=default, help=default)
    return parser


def parse_settings() -> argparse.Namespace:
    parser = make_parser()
    settings = parser.parse_args()
    settings.size = settings.size or MODES[settings.mode].size or ("1920x1080" if settings.gpu else "1280x720")
    settings.isomarch = settings.isomarch.resolve()
    settings.scenes = [
        scene
        for scene in sorted(settings.folder.glob("*.glsl"))
        if any(fnmatch.fnmatchcase(scene.stem, pattern) for pattern in settings.only.split(","))
    ]
    if not settings.scenes:
        parser.error(f"no .glsl file in {settings.folder} matches '{settings.only}'")
    if not settings.isomarch.is_file():
        parser.error(f"{settings.isomarch} does not exist; build it, or give --isomarch")
    if settings.mesa and not (settings.mesa / "share/glvnd").is_dir():
        parser.error(f"{settings.mesa} holds no Mesa")
    if settings.mode == "devices" and not settings.gpu:
        parser.error("--mode devices needs --gpu")
    if settings.mode == "picture" and settings.plain:
        parser.error("--mode picture compares the default with --plain, so it does not take --plain")
    return settings


def main() -> int:
    settings = parse_settings()
    mode = MODES[settings.mode]
    table = Table(mode, [scene.stem for scene in settings.scenes])
    with tempfile.TemporaryDirectory() as scratch:
        programs = Programs(settings, Path(scratch))
        for scene in settings.scenes:
            try:
                table.add_row(scene.stem, mode.measure(programs, scene))
            except ProgramError as error:
                table.add_error(scene.stem)
                print(error, file=sys.stderr)
    table.print_summary()
    for device in sorted(programs.devices):
        print(f"- ran on: {device}")
    return 1 if table.failures() else 0


if __name__ == "__main__":
    sys.exit(main())
