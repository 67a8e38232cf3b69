"""Devices and scenes."""

import os
import tempfile
import threading
import warnings
from dataclasses import dataclass
from pathlib import Path as FilePath
from typing import Any, Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import Struct, call, call_interruptibly, ffi, library, to_python
from ._options import Camera, Frame, MeshOptions, Pass, Path, SceneOptions

Floats = NDArray[np.float32]


class Device:
    """A CPU or a GPU, which any number of scenes and threads may share."""

    def __init__(self, kind: Literal["auto", "cpu", "gpu"] = "auto", threads: int = 0) -> None:
        options = Struct("IsomarchDeviceOptions", {"kind": kind, "threads": threads})
        self._pointer = ffi.gc(call(library.isomarch_device_create, options.pointer), library.isomarch_device_destroy)
        self.name: str = ffi.string(library.isomarch_device_name(self._pointer)).decode()


@dataclass(repr=False)
class Picture:
    """A PNG file's bytes, which a notebook shows."""

    png: bytes

    def _repr_png_(self) -> bytes:
        return self.png


@dataclass
class Mesh:
    positions: Floats
    triangles: NDArray[np.uint32]
    colors: Floats | None
    report: dict[str, Any]


def _copy_rows(pointer: Any, count: int, kind: type) -> Any:
    return np.frombuffer(ffi.buffer(pointer, 12 * count), kind).reshape(count, 3).copy()


@ffi.callback("void(void *, const char *)")  # type: ignore[misc]
def _warn(_: Any, message: Any) -> None:
    warnings.warn(os.fsdecode(ffi.string(message)), stacklevel=4)


class Scene:
    """Compiles `source`, or else the file at `path`. Its parameters are items: `scene["radius"] = 0.5`."""

    def __init__(self, source: str | None = None, device: Device | None = None, **options: Unpack[SceneOptions]):
        owner = (device or Device())._pointer
        given = {"on_note": _warn, **options} | ({} if source is None else {"source": source.encode()})
        struct = Struct("IsomarchSceneOptions", given)
        # The closure holds the device, which must outlive the scene.
        self._pointer = ffi.gc(
            call(library.isomarch_scene_create, owner, struct.pointer),
            lambda pointer, _=owner: library.isomarch_scene_destroy(pointer),
        )
        self._lock = threading.RLock()

    @property
    def parameters(self) -> dict[str, tuple[float, ...]]:
        """The value of each of the scene's uniforms."""
        count = ffi.new("size_t *")
        table = library.isomarch_scene_parameters(self._pointer, count)
        rows = (table[index] for index in range(count[0]))
        return {ffi.string(row.name).decode(): tuple(row.value)[: row.components] for row in rows}

    def __getitem__(self, name: str) -> tuple[float, ...]:
        return self.parameters[name]

    def __setitem__(self, name: str, value: ArrayLike) -> None:
        values = np.asarray(value, float).ravel().tolist()
        with self._lock:
            call(library.isomarch_scene_set, self._pointer, name.encode(), values, len(values))

    def _frame(self, which: Pass, options: Frame) -> Any:
        """What the options leave out of the camera is the scene's own."""
        camera = {name: value for name, value in options.items() if name in Camera.__annotations__}
        rest = {name: value for name, value in options.items() if name not in camera} | {"pass": which}
        frame = Struct("IsomarchFrame", rest | {"camera": camera}).pointer
        if not {"eye", "target"} <= camera.keys():
            call(library.isomarch_scene_find_viewpoint, self._pointer, frame, ffi.addressof(frame.camera))
        own = to_python(library.isomarch_scene_adjust_camera(self._pointer, frame))
        return Struct("IsomarchFrame", rest | {"camera": own | camera}).pointer

    def _draw(self, which: Pass, options: Frame) -> tuple[int, int, int]:
        frame = self._frame(which, options)
        call(library.isomarch_scene_draw, self._pointer, frame, ffi.NULL)
        region = library.isomarch_frame_complete(frame)
        return region.height, region.width, library.isomarch_frame_channels(frame)

    def render(self, which: Pass = "color", **frame: Unpack[Frame]) -> Floats:
        """The pass's values, as (height, width, channels) with the top row first. Colour is linear light."""
        with self._lock:
            pixels = np.empty(self._draw(which, frame), np.float32)
            call(library.isomarch_scene_read_floats, self._pointer, ffi.from_buffer("float[]", pixels))
        return pixels

    def render_rgba8(self, which: Pass = "color", **frame: Unpack[Frame]) -> NDArray[np.uint8]:
        """The pass as a screen shows it: (height, width, 4) in sRGB."""
        with self._lock:
            pixels = np.empty((*self._draw(which, frame)[:2], 4), np.uint8)
            call(library.isomarch_scene_read_rgba8, self._pointer, ffi.from_buffer("uint8_t[]", pixels))
        return pixels

    def save(self, path: Path, which: Pass = "color", **frame: Unpack[Frame]) -> None:
        """Writes a PNG, EXR or PFM file, as the extension says."""
        with self._lock:
            struct = self._frame(which, frame)
            call_interruptibly(library.isomarch_scene_save_image, self._pointer, struct, os.fsencode(path))

    def show(self, which: Pass = "color", **frame: Unpack[Frame]) -> Picture:
        """A picture for a notebook's cell to end with."""
        with tempfile.TemporaryDirectory() as folder:
            path = FilePath(folder, "picture.png")
            self.save(path, which, **frame)
            return Picture(path.read_bytes())

    def _repr_png_(self) -> bytes:
        return self.show(width=640, height=360).png

    def _evaluate(self, points: ArrayLike, time: float, each: tuple[int, ...]) -> Floats:
        given = np.ascontiguousarray(points, np.float32)
        if given.shape[-1:] != (3,):
            raise ValueError(f"points must have the shape (..., 3), not {given.shape}")
        results = np.empty(given.shape[:-1] + each, np.float32)
        evaluation = Struct("IsomarchEvaluation", {"time": time, "gradient": bool(each)})
        arguments = ffi.from_buffer("float[]", given), given.size // 3, ffi.from_buffer("float[]", results)
        with self._lock:
            call(library.isomarch_scene_evaluate, self._pointer, evaluation.pointer, *arguments)
        return results

    def distances(self, points: ArrayLike, time: float = 0) -> Floats:
        """The field at points of shape (..., 3)."""
        return self._evaluate(points, time, ())

    def gradients(self, points: ArrayLike, time: float = 0) -> tuple[Floats, Floats]:
        """The distances, and their exact gradients."""
        results = self._evaluate(points, time, (4,))
        return results[..., 0], results[..., 1:]

    def flaws(self, **frame: Unpack[Frame]) -> list[str]:
        """A line "file:line: ..." for each place that makes the field overestimate, jump or be NaN."""
        found = ffi.new("IsomarchFlaws *")
        with self._lock:
            call(library.isomarch_scene_find_flaws, self._pointer, self._frame("color", frame), found)
        items = found.items[0 : found.count]
        return [os.fsdecode(b"%s:%d: %s" % (ffi.string(it.file), it.line, ffi.string(it.message))) for it in items]

    def mesh(self, **options: Unpack[MeshOptions]) -> Mesh:
        """A closed mesh, whose triangles run anticlockwise from outside."""
        struct = Struct("IsomarchMeshOptions", options)
        with self._lock:
            made = call_interruptibly(library.isomarch_mesh_create, self._pointer, struct.pointer)
        with ffi.gc(made, library.isomarch_mesh_destroy):
            report = to_python(made.report)
            return Mesh(
                _copy_rows(made.positions, report["vertices"], np.float32),
                _copy_rows(made.indices, report["triangles"], np.uint32),
                _copy_rows(made.colors, report["vertices"], np.float32) if made.colors else None,
                report,
            )
