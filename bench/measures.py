"""What a mode is, and the measurements that several modes make."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from programs import Programs, Word


@dataclass
class Row:
    values: tuple[float, ...]
    passed: bool | None = None
    """None in a mode that only measures."""


@dataclass
class Mode:
    measure: Callable[[Programs, Path], Row]
    columns: tuple[str, ...]
    """The last holds the figure that is summed up under the table."""
    summary: tuple[str, ...] = ("geometric mean", "minimum")
    verdict: str = ""
    size: str = ""
    """The default, if the mode has its own."""


def frame_milliseconds(programs: Programs, scene: Path, *options: Word) -> float:
    result = programs.isomarch("bench", scene, "--frames", programs.settings.frames, *options)
    return float(programs.figures(result)["ms"])


def yardstick_milliseconds(programs: Programs, scene: Path) -> float:
    result = programs.yardstick("time", scene, "--frames", programs.settings.frames, timed=True)
    return float(programs.figures(result)["ms"])


def squared_errors(first: Path, second: Path, tile: int = 0) -> NDArray[np.float32]:
    """For each pixel. The second picture may be a row of tiles, each the size of the first."""
    with Image.open(first) as one, Image.open(second) as other:
        part = other.crop((tile * one.width, 0, (tile + 1) * one.width, one.height))
        return np.asarray(np.square(np.asarray(one, np.float32) - np.asarray(part, np.float32)).mean(axis=-1))


def decibels(errors: NDArray[np.float32]) -> float:
    """The peak signal to noise ratio."""
    error = float(errors.mean(dtype=float))
    return 10 * math.log10(255**2 / error) if error else math.inf
