"""Judges an STL file: its soundness by admesh, and its distance from the surface by the field's signs alone."""

import itertools
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Inside = Callable[[Floats], NDArray[np.bool_]]

POINTS = 2000
# Half a cell apart, and reaching a cell and a half each way.
STENCIL = np.stack(np.meshgrid(*[np.arange(-3, 4) / 2] * 3, indexing="ij"), axis=-1)


def read_triangles(path: Path) -> Floats:
    layout = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    return np.fromfile(path, layout, offset=84)["corners"].astype(np.float64)


def count_faults(path: Path) -> int:
    """Open edges, degenerate or reversed facets, and triangles with NaN or no area."""
    report = subprocess.run(["admesh", "--exact", "-d", path], capture_output=True, text=True, check=True).stdout
    counts = re.findall(r"(?:Total disconnected facets|Degenerate facets|Backwards edges)\s*:\s*(\d+)", report)
    assert len(counts) == 3, report
    a, b, c = read_triangles(path).transpose(1, 0, 2)
    return sum(map(int, counts)) + int(np.sum(~(np.linalg.norm(np.cross(b - a, c - a), axis=1) > 0)))


def share_near_surface(triangles: Floats, cell: float, inside: Inside) -> float:
    """Of random points of the mesh: those with the inside and the outside both within a cell."""
    random = np.random.default_rng(0)
    points = np.einsum("ij,ijk->ik", random.dirichlet([1, 1, 1], POINTS), random.choice(triangles, POINTS))
    ball = STENCIL[np.linalg.norm(STENCIL, axis=-1) <= 1]
    signs = inside(points[:, None] + cell * ball)
    return float(np.mean(signs.any(axis=1) & ~signs.all(axis=1)))


def find_surface(low: Floats, high: Floats, inside: Inside) -> Floats:
    """Points where lines from random inside points to random outside ones first leave the solid."""
    points = np.random.default_rng(1).uniform(low, high, (200 * POINTS, 3))
    signs = inside(points)
    count = min(POINTS, int(signs.sum()), int((~signs).sum()))
    start, end = points[signs][:count], points[~signs][:count]
    for _ in range(2):
        steps = np.linspace(start, end, 100, axis=1)
        first = np.maximum(np.argmin(inside(steps), axis=1), 1)
        start, end = steps[np.arange(count), first - 1], steps[np.arange(count), first]
    return np.asarray(start)


def share_near_mesh(triangles: Floats, cell: float, inside: Inside) -> float:
    """Of random points of the surface, beside a cell's worth of solid and of space: those within a cell of the mesh."""
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    margin = 0.2 * np.max(high - low)
    points = find_surface(low - margin, high + margin, inside)
    signs = inside(points[:, None, None, None] + cell * STENCIL)
    cubes = np.lib.stride_tricks.sliding_window_view(signs, (1, 3, 3, 3)).sum(axis=(4, 5, 6, 7))
    points = points[(cubes == 27).any(axis=(1, 2, 3)) & (cubes == 0).any(axis=(1, 2, 3))]
    # Distances to corners and centres can only overstate the distance to the mesh.
    marks = np.concatenate([triangles[:, 0], triangles[:, 1], triangles.mean(axis=1)])
    weights = np.array([1, 1 << 20, 1 << 40])
    keys = np.floor(marks / cell).astype(np.int64) @ weights
    order = np.argsort(keys)
    keys, marks = keys[order], marks[order]
    rows = np.array([(-1, y, z) for y, z in itertools.product((-1, 0, 1), repeat=2)]) @ weights

    def is_near(point: Floats) -> bool:
        starts = np.floor(point / cell).astype(np.int64) @ weights + rows
        runs = zip(np.searchsorted(keys, starts), np.searchsorted(keys, starts + 3), strict=True)
        nearby = np.concatenate([marks[first:end] for first, end in runs])
        return bool(np.any(np.linalg.norm(nearby - point, axis=1) <= cell))

    return float(np.mean([is_near(point) for point in points])) if len(points) else 1.0
