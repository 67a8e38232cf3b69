"""The types of keyword arguments. Each is named as the field in the C header, which says what it means."""

from collections.abc import Sequence
from os import PathLike
from typing import Literal, TypedDict

Path = str | PathLike[str]
Vector = Sequence[float]
Pass = Literal["color", "depth", "normal", "steps", "slice"]


class SceneOptions(TypedDict, total=False):
    path: Path
    entry: str
    include_directories: Sequence[Path]
    definitions: Sequence[str]
    lift: bool
    channels: Sequence[Path]
    media_directory: Path
    preset: str


class Camera(TypedDict, total=False):
    eye: Vector
    target: Vector
    up: Vector
    fov: float
    far: float
    projection: Literal["perspective", "orthographic", "panorama"]
    aperture: float
    focus: float
    shutter: float


class Frame(Camera, total=False):
    width: int
    height: int
    time: float
    shading: Literal["direct", "path", "clay", "normals", "glow"]
    transparent: bool
    samples: int
    steps: int
    tolerance: float
    plain: bool


class Box(TypedDict):
    low: Vector
    high: Vector


class MeshOptions(TypedDict, total=False):
    resolution: int
    cell: float
    bounds: Box
    offset: float
    time: float
    triangles: int
    error: float
    scale: float
    z_up: bool
