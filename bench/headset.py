"""The modes for stereo frames. --size is an eye's, and the eyes are as far apart as isomarch puts them in a room."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from measures import Mode, Row, decibels, frame_milliseconds, squared_errors, yardstick_milliseconds
from programs import Programs, Word

SIZE = "2064x2208"
IPD = 0.064
STEREO: tuple[Word, ...] = ("--stereo=side-by-side", f"--ipd={IPD}")
FOVEATED: tuple[Word, ...] = (*STEREO, "--foveate=1")
FOVEA_DEGREES = 20
AS_IN_A_HEADSET = "--stereo=side-by-side --fov=96 --projection=perspective --shading=direct --aperture=0 --shutter=0"


def view_of_eye(programs: Programs, side: float) -> list[Word]:
    points = {name: np.array(getattr(programs.settings, name).split(","), float) for name in ("eye", "target")}
    right = np.cross(points["target"] - points["eye"], (0, 1, 0))
    offset = side * IPD * right / np.linalg.norm(right)
    return [f"--{name}=" + ",".join(map(str, point + offset)) for name, point in points.items()]


def errors_of_eyes(programs: Programs, scene: Path, *options: Word) -> list[NDArray[np.float32]]:
    """Each eye of a stereo frame, against an ordinary picture taken from where that eye is."""
    pair, alone = programs.scratch / "pair.png", programs.scratch / "alone.png"
    programs.isomarch("render", scene, "--samples", 1, "-o", pair, *options)
    errors = []
    for eye, side in enumerate((-0.5, 0.5)):
        programs.isomarch("render", scene, "--samples", 1, "-o", alone, *view_of_eye(programs, side))
        errors.append(squared_errors(alone, pair, tile=eye))
    return errors


def find_fovea(programs: Programs, height: int, width: int) -> NDArray[np.bool_]:
    rows, columns = np.ogrid[:height, :width]
    focal = height / 2 / math.tan(math.radians(float(programs.settings.fov)) / 2)
    distance = np.hypot(rows + 0.5 - height / 2, columns + 0.5 - width / 2)
    return np.asarray(distance <= focal * math.tan(math.radians(FOVEA_DEGREES) / 2))


def stereo(programs: Programs, scene: Path) -> Row:
    """a stereo frame's cost in frames of one eye, and its worse eye's PSNR"""
    quality = min(decibels(errors) for errors in errors_of_eyes(programs, scene, *STEREO))
    one, both = frame_milliseconds(programs, scene), frame_milliseconds(programs, scene, *STEREO)
    return Row((one, both, quality, both / one), quality >= 38)


def foveated(programs: Programs, scene: Path) -> Row:
    """the same with --foveate, and PSNR inside and outside the central 20 degrees"""
    eyes = errors_of_eyes(programs, scene, *FOVEATED)
    fovea = find_fovea(programs, *eyes[0].shape)
    centre, rest = (min(decibels(errors[part]) for errors in eyes) for part in (fovea, ~fovea))
    one, both = frame_milliseconds(programs, scene), frame_milliseconds(programs, scene, *FOVEATED)
    return Row((one, both, centre, rest, both / one), centre >= 38 and rest > 28)


def both_eyes(programs: Programs, scene: Path) -> Row:
    """a foveated stereo frame, against two of the yardstick's"""
    ours, theirs = frame_milliseconds(programs, scene, *FOVEATED), 2 * yardstick_milliseconds(programs, scene)
    return Row((ours, theirs, theirs / ours))


def headset(programs: Programs, scene: Path) -> Row:
    """stereo frames 96 degrees high from the scene's own camera, without and with --foveate"""
    times = []
    for foveation in ("", "--foveate=1"):
        options = ["--frames", str(programs.settings.frames), *f"{AS_IN_A_HEADSET} {foveation}".split()]
        times.append(programs.figures(programs.isomarch("bench", scene, *options, own_camera=True))["ms"])
    return Row(tuple(times), min(times) < 1000 / 90)


COSTS = ("geometric mean", "maximum")
MODES = {
    "stereo": Mode(stereo, ("one eye ms", "stereo ms", "dB", "cost"), COSTS, "38 dB", SIZE),
    "foveated": Mode(foveated, ("one eye ms", "foveated ms", "centre dB", "rest dB", "cost"), COSTS, "38, 28 dB", SIZE),
    "eyes": Mode(both_eyes, ("foveated ms", "yardstick twice ms", "ratio"), size=SIZE),
    "headset": Mode(headset, ("stereo ms", "foveated ms"), COSTS, "90 Hz", SIZE),
}
