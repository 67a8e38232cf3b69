#!/usr/bin/python3
"""Times `isomarch mesh` beside libfive's mesher, on the same formulas, region, cells and threads."""

import argparse
import ctypes
import functools
import math
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

# By libfive's names.
GLSL = {
    "add": "{} + {}",
    "sub": "{} - {}",
    "mul": "{} * {}",
    "square": "{0} * {0}",
    "var-x": "p.x",
    "var-y": "p.y",
    "var-z": "p.z",
}
GLSL |= {name: name + "({}, {})" for name in ("min", "max")}
GLSL |= {name: name + "({})" for name in ("abs", "sqrt", "sin", "cos")}


@dataclass(frozen=True, eq=False)
class Term:
    op: str
    operands: tuple["Term | float", ...] = ()

    def __add__(self, other: "Term | float") -> "Term":
        return Term("add", (self, other))

    def __sub__(self, other: "Term | float") -> "Term":
        return Term("sub", (self, other))

    def __mul__(self, other: "Term | float") -> "Term":
        return Term("mul", (self, other))


def call(op: str, *operands: Term | float) -> Term:
    return Term(op, operands)


def join(op: str, terms: list[Term]) -> Term:
    return functools.reduce(functools.partial(call, op), terms)


POINT = [Term(f"var-{axis}") for axis in "xyz"]


def length(terms: list[Term]) -> Term:
    return call("sqrt", join("add", [call("square", term) for term in terms]))


def placed(random: np.random.Generator, reach: float) -> list[Term]:
    """The point, in a frame that is moved and turned at random."""
    moved = [term - shift for term, shift in zip(POINT, random.uniform(-reach, reach, 3), strict=True)]
    turn = np.linalg.qr(random.normal(size=(3, 3)))[0]
    return [join("add", [term * factor for term, factor in zip(moved, row, strict=True)]) for row in turn]


def corner(excesses: list[Term]) -> Term:
    return length([call("max", excess, 0) for excess in excesses]) + call("min", join("max", excesses), 0)


def csg() -> Term:
    """Eight each of boxes, cylinders and balls, with eight holes drilled through them."""
    random, parts = np.random.default_rng(1), []
    for index in range(24):
        (x, y, z), (a, b, c) = placed(random, 0.5), random.uniform(0.12, 0.28, 3)
        box = corner([call("abs", x) - a, call("abs", y) - b, call("abs", z) - c])
        parts.append([box, corner([length([x, y]) - a, call("abs", z) - b]), length([x, y, z]) - a][index % 3])
    return join("max", [join("min", parts), *(length(placed(random, 0.5)[:2]) * -1 + 0.08 for _ in range(8))])


def blend(terms: list[Term]) -> Term:
    """By halves: a blend reads each side twice, and libfive does not finish on a chain of 24."""
    if len(terms) == 1:
        return terms[0]
    a, b = blend(terms[::2]), blend(terms[1::2])
    overlap = call("max", call("abs", a - b) * -1 + 0.15, 0)
    return call("min", a, b) - call("square", overlap) * (0.25 / 0.15)


def organic() -> Term:
    """A ball and twenty-four capsules, blended."""
    random, limbs = np.random.default_rng(2), [length(POINT) - 0.3]
    for _ in range(24):
        x, y, z = placed(random, 0.5)
        limbs.append(length([x, y, call("max", call("abs", z) - 0.25, 0)]) - random.uniform(0.05, 0.12))
    return blend(limbs)


def gyroid() -> Term:
    """A ball of gyroid sheet, four periods across."""
    angles = [term * (8 * math.pi / 1.9) for term in POINT]
    wave = join("add", [call("sin", angles[i]) * call("cos", angles[i - 2]) for i in range(3)])
    return call("max", (call("abs", wave) - 0.3) * 0.05, length(POINT) - 0.95)


def write_glsl(model: Term) -> str:
    lines: list[str] = []

    @functools.cache
    def name(term: Term | float) -> str:
        if not isinstance(term, Term):
            return f"{term:.8f}"
        value = GLSL[term.op].format(*map(name, term.operands))
        lines.append(f"float t{len(lines)} = {value};\n")
        return f"t{len(lines) - 1}"

    result = name(model)
    return f"float sdf(vec3 p) {{\n{''.join(lines)}return {result};\n}}\n"


class Region(ctypes.Structure):
    _fields_ = (("ends", ctypes.c_float * 6),)


class Settings(ctypes.Structure):
    """libfive::BRepSettings. Zeros after the workers mean dual contouring, with no handlers."""

    _fields_ = (
        ("min_feature", ctypes.c_double),
        ("max_err", ctypes.c_double),
        ("workers", ctypes.c_uint),
        ("rest", ctypes.c_char * 64),
    )


class Mesh(ctypes.Structure):
    _fields_ = (("vertices", ctypes.c_void_p), ("triangles", ctypes.c_void_p), ("triangle_count", ctypes.c_uint32))


def mesh_with_libfive(library: ctypes.CDLL, model: Term, resolution: int, threads: int) -> int:
    makers = [library.libfive_tree_nullary, library.libfive_tree_unary, library.libfive_tree_binary]
    for maker in (*makers, library.libfive_tree_const):
        maker.restype = ctypes.c_void_p

    @functools.cache
    def tree(term: Term | float) -> ctypes.c_void_p:
        if not isinstance(term, Term):
            return ctypes.c_void_p(library.libfive_tree_const(ctypes.c_float(term)))
        opcode = library.libfive_opcode_enum(term.op.encode())
        return ctypes.c_void_p(makers[len(term.operands)](opcode, *map(tree, term.operands)))

    # The C interface fixes the number of threads, so this is the function behind it.
    render = library["_Z25libfive_tree_render_mesh_PKN7libfive8TreeDataE15libfive_region3RKNS_12BRepSettingsE"]
    render.restype = ctypes.POINTER(Mesh)
    mesh = render(tree(model), Region((-1, 1) * 3), ctypes.byref(Settings(2.001 / resolution, 1e-8, threads)))
    count = int(mesh.contents.triangle_count)
    library.libfive_mesh_delete(mesh)
    return count


def mesh_with_isomarch(program: str, scene: Path, resolution: int, threads: int) -> int:
    options = [f"--resolution={resolution}", f"--threads={threads}", "--bounds=-1,-1,-1,1,1,1", "--no-cache"]
    command = [program, "mesh", str(scene), "-o", str(scene.with_suffix(".stl")), "--device=cpu", *options]
    report = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    scene.with_suffix(".stl").unlink()
    return int(re.findall(r"(\d+) triangles", report)[0])


def best_of(runs: int, work: Callable[[], int]) -> tuple[float, int]:
    results = []
    for _ in range(runs):
        start = time.perf_counter()
        triangles = work()
        results.append((time.perf_counter() - start, triangles))
    return min(results)


def main() -> None:
    models = {model.__name__: model for model in (csg, organic, gyroid)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the path of libfive.so")
    parser.add_argument("--program", default="build/isomarch")
    parser.add_argument("--models", nargs="+", choices=list(models), default=list(models))
    parser.add_argument("--resolution", type=int, choices=[128, 256, 512, 1024], default=256)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    library, shared = ctypes.CDLL(arguments.library), (arguments.resolution, arguments.threads)
    print("| Model | libfive s | Triangles | isomarch s | Triangles | Ratio |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.models:
            model, scene = models[name](), Path(folder) / "model.glsl"
            scene.write_text(write_glsl(model))
            theirs = best_of(arguments.runs, functools.partial(mesh_with_libfive, library, model, *shared))
            ours = best_of(arguments.runs, functools.partial(mesh_with_isomarch, arguments.program, scene, *shared))
            print(
                f"| {name} | {theirs[0]:.2f} | {theirs[1]} | {ours[0]:.2f} | {ours[1]} | {theirs[0] / ours[0]:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
