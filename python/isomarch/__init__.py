"""Draws, evaluates and meshes distance functions written in GLSL, with NumPy arrays in and out.

>>> scene = isomarch.Scene("float sdf(vec3 p) { return length(p) - 1.0; }")
>>> scene.distances([[2, 0, 0]])
array([1.], dtype=float32)
"""

from ._library import Error
from ._options import Camera, Frame, MeshOptions, SceneOptions
from ._scene import Device, Mesh, Picture, Scene

__all__ = ["Camera", "Device", "Error", "Frame", "Mesh", "MeshOptions", "Picture", "Scene", "SceneOptions"]
