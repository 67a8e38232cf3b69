"""Portable float maps as arrays. Row 0 is the bottom of the picture, as in the file and in OpenGL."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def read(path: Path) -> Floats:
    """An array of shape (height, width), or (height, width, 3) for colour."""
    with path.open("rb") as file:
        kind, size, scale = file.readline().strip(), file.readline().split(), float(file.readline())
        values: Floats = np.frombuffer(file.read(), "<f4" if scale < 0 else ">f4")
    shape = (int(size[1]), int(size[0]))
    return values.reshape((*shape, 3) if kind == b"PF" else shape)


def write(path: Path, image: Floats) -> None:
    header = f"{'PF' if image.ndim == 3 else 'Pf'}\n{image.shape[1]} {image.shape[0]}\n-1\n"
    path.write_bytes(header.encode() + image.astype("<f4").tobytes())
