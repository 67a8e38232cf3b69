"""What pictures of simple shapes must hold, from geometry alone."""

from dataclasses import dataclass

import numpy as np


def normalize(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def random_points(count, dtype=np.float32):
    return np.random.default_rng(1).uniform(-1, 1, (count, 3)).astype(dtype)


@dataclass
class View:
    size: tuple = (97, 70)
    eye: tuple = (1.4, 1, 1.9)
    target: tuple = (0, 0, 0)
    fov: float = 45

    def options(self):
        size, eye, target = "x".join(map(str, self.size)), ",".join(map(str, self.eye)), ",".join(map(str, self.target))
        return ["--size", size, "--eye", eye, "--target", target, "--fov", self.fov]

    def pixel_angle(self):
        return 2 * np.tan(np.radians(self.fov) / 2) / self.size[1]

    def rays(self):
        """The direction through each pixel's centre, with the top row first."""
        width, height = self.size
        forward = normalize(np.subtract(self.target, self.eye, dtype=float))
        right = normalize(np.cross(forward, (0, 1, 0)))
        y, x = np.mgrid[:height, :width][..., None] + 0.5
        offsets = (x - width / 2) * right + (height / 2 - y) * np.cross(right, forward)
        return normalize(forward + self.pixel_angle() * offsets)

    def points(self, depth):
        return self.eye + self.rays() * np.where(np.isfinite(depth), depth, 0)[..., None]

    def sphere_depth(self, radius, centre=(0, 0, 0)):
        to_centre = np.subtract(centre, self.eye)
        along = self.rays() @ to_centre
        half_chord_squared = radius**2 - to_centre @ to_centre + along**2
        return np.where(half_chord_squared > 0, along - np.sqrt(np.abs(half_chord_squared)), np.inf)

    def box_depth(self, half_sides, centre=(0, 0, 0)):
        faces = np.array([np.subtract(centre, half_sides), np.add(centre, half_sides)]) - self.eye
        crossings = faces[:, None, None] / self.rays()
        entering, leaving = crossings.min(axis=0).max(axis=-1), crossings.max(axis=0).min(axis=-1)
        return np.where(entering < leaving, entering, np.inf)


def assert_depth_between(depth, grown, shrunk):
    """Each ray stops after it enters a slightly grown shape, and before it enters a slightly shrunk one."""
    assert np.isfinite(shrunk).sum() > 50, "the view does not show the shape"
    wrong = ~((grown <= depth) & (depth <= shrunk))
    assert not wrong.any(), f"{wrong.sum()} pixels are wrong, the first at {np.argwhere(wrong)[0]}"


def assert_sphere(depth, view, radius=0.5, centre=(0, 0, 0), pixels=0.6):
    margin = pixels * view.pixel_angle() * np.linalg.norm(np.subtract(centre, view.eye))
    assert_depth_between(depth, view.sphere_depth(radius + margin, centre), view.sphere_depth(radius - margin, centre))


def assert_box(depth, view, half_sides, centre=(0, 0, 0)):
    margin = 0.6 * view.pixel_angle() * (np.linalg.norm(np.subtract(centre, view.eye)) + np.linalg.norm(half_sides))
    grown, shrunk = np.add(half_sides, margin), np.subtract(half_sides, margin)
    assert_depth_between(depth, view.box_depth(grown, centre), view.box_depth(shrunk, centre))


def assert_framed(depth):
    """The shape is whole, near the middle, and a good part of the picture."""
    rows, columns = np.nonzero(np.isfinite(depth))
    assert len(rows) > 0, "the picture is empty"
    spans = []
    for indices, side in zip((rows, columns), depth.shape, strict=True):
        assert 0 < indices.min() < side / 2 < indices.max() < side - 1, "the shape is cut off or off centre"
        spans.append(np.ptp(indices) / side)
    assert max(spans) > 0.35, "the shape is small"
