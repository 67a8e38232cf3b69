"""What can be measured on a scene. Each mode gives one row of a table."""

import math
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import headset
import mesh_judge
from measures import Mode, Row, decibels, frame_milliseconds, squared_errors, yardstick_milliseconds
from programs import ProgramError, Programs, Word

POINT_COUNT = 100_000


def speed(programs: Programs, scene: Path) -> Row:
    """the median lit frame, against the yardstick's"""
    ours, theirs = frame_milliseconds(programs, scene), yardstick_milliseconds(programs, scene)
    return Row((ours, theirs, theirs / ours))


def first_frame(programs: Programs, scene: Path) -> Row:
    """the first frame, against --plain's"""
    results = (programs.isomarch("bench", scene, "--frames", 1, plain=plain) for plain in (False, True))
    ours, plain = (programs.figures(result)["first_frame_ms"] for result in results)
    return Row((ours, plain, ours / plain), ours <= 1.2 * plain)


def calls(programs: Programs, scene: Path) -> Row:
    """calls of the distance function a pixel, against --plain's"""
    results = (programs.isomarch("profile", scene, "--json", "--frames", 1, plain=plain) for plain in (False, True))
    ours, plain = (sum(stage["calls"] for stage in programs.figures(result)["counted"]["stages"]) for result in results)
    return Row((ours, plain, plain / ours))


def judge(programs: Programs, scene: Path) -> Row:
    """the share of wrong pixels in the depth map, as the yardstick judges it"""
    depth = programs.scratch / "depth.pfm"
    programs.isomarch("render", scene, "--pass", "depth", "-o", depth)
    verdict = programs.figures(programs.yardstick("judge", scene, depth))
    return Row((verdict["plain_wrong_percent"], verdict["wrong_percent"]), verdict["ok"])


def evaluate(programs: Programs, scene: Path) -> Row:
    """the share of random points in [-1, 1]^3 whose distance is within 1e-4 of the yardstick's"""
    points, our_file, their_file = (programs.scratch / f"{name}.npy" for name in ("points", "ours", "theirs"))
    np.save(points, np.random.default_rng(0).uniform(-1, 1, (POINT_COUNT, 3)).astype(np.float32))
    programs.isomarch("eval", scene, points, "-o", our_file)
    programs.figures(programs.yardstick("eval", scene, points, "-o", their_file))
    agreeing = np.isclose(np.load(our_file), np.load(their_file), rtol=0, atol=1e-4, equal_nan=True)
    percent = 100 * float(agreeing.mean())
    return Row((percent,), percent >= 99.9)


def peak_signal_to_noise(first: Path, second: Path) -> float:
    return decibels(squared_errors(first, second))


def compare_pictures(programs: Programs, scene: Path, *other_options: Word, other_plain: bool | None) -> Row:
    """Two pictures are the same at 40 dB, or if ours is within 1 dB of being as near the truth as the other."""
    ours, other, truth = (programs.scratch / f"{name}.png" for name in ("ours", "other", "truth"))
    programs.isomarch("render", scene, "--samples", 1, "-o", ours)
    programs.isomarch("render", scene, "--samples", 1, "-o", other, *other_options, plain=other_plain)
    between = peak_signal_to_noise(ours, other)
    if between >= 40:
        return Row((math.nan, math.nan, between), passed=True)
    programs.isomarch("render", scene, "--samples", 16, "-o", truth, plain=True)
    our_nearness, other_nearness = peak_signal_to_noise(ours, truth), peak_signal_to_noise(other, truth)
    return Row((our_nearness, other_nearness, between), our_nearness >= other_nearness - 1)


def picture(programs: Programs, scene: Path) -> Row:
    """whether the default picture is the same as --plain's"""
    return compare_pictures(programs, scene, other_plain=True)


def motion(programs: Programs, scene: Path) -> Row:
    """how much a slowly turning picture flickers, against --plain's: the RMS of each pixel's second difference"""
    eye = np.array(programs.settings.eye.split(","), float)
    flickers = []
    for plain in (False, True):
        frames = []
        for step in range(3):
            moved = ",".join(map(str, eye + step * np.array([0.002, 0, -0.002])))
            programs.isomarch(
                "render", scene, f"--eye={moved}", "--samples", 1, "-o", programs.scratch / "a.png", plain=plain
            )
            with Image.open(programs.scratch / "a.png") as image:
                frames.append(np.asarray(image, float))
        flickers.append(float(np.sqrt(np.mean(np.diff(frames, 2, axis=0) ** 2))))
    return Row((*flickers, flickers[0] / flickers[1]))


def devices(programs: Programs, scene: Path) -> Row:
    """with --gpu: whether the GPU's picture is the same as the CPU's"""
    return compare_pictures(programs, scene, "--device", "cpu", other_plain=None)


def cold(programs: Programs, scene: Path) -> Row:
    """a whole process that compiles with no cache and renders one sample to PFM, against the yardstick's"""
    output = programs.scratch / "cold.pfm"
    ours = programs.isomarch("render", scene, "--samples", 1, "--no-cache", "-o", output)
    theirs = programs.yardstick("render", scene, output, timed=True, cold=True)
    programs.figures(theirs)
    return Row((ours.seconds, theirs.seconds, theirs.seconds / ours.seconds), ours.seconds < theirs.seconds)


def memory(programs: Programs, scene: Path) -> Row:
    """the peak resident memory of a process that compiles and renders 3840x2160"""
    output = programs.scratch / "large.pfm"
    result = programs.isomarch("render", scene, "--size", "3840x2160", "--samples", 1, "--no-cache", "-o", output)
    return Row((result.megabytes,), result.megabytes < 400)


def threads(programs: Programs, scene: Path) -> Row:
    """the speed of --threads threads over one, and whether they write the same bytes"""
    one, many = programs.scratch / "one.pfm", programs.scratch / "many.pfm"
    programs.isomarch("render", scene, "--samples", 1, "--threads", 1, "-o", one)
    programs.isomarch("render", scene, "--samples", 1, "-o", many)
    alone, together = frame_milliseconds(programs, scene, "--threads", 1), frame_milliseconds(programs, scene)
    return Row((alone, together, alone / together), one.read_bytes() == many.read_bytes())


def evaluation_speed(programs: Programs, scene: Path) -> Row:
    """a whole process that evaluates ten million points with no cache, against the yardstick's"""
    points, results = programs.scratch / "many.npy", programs.scratch / "results.npy"
    if not points.exists():
        np.save(points, np.random.default_rng(0).uniform(-1, 1, (10_000_000, 3)).astype(np.float32))
    results.unlink(missing_ok=True)
    ours = programs.isomarch("eval", scene, points, "--no-cache", "-o", results).seconds
    results.unlink()
    theirs = programs.yardstick("eval", scene, points, "-o", results, timed=True, cold=True).seconds
    return Row((ours, theirs, theirs / ours))


def mesh(programs: Programs, scene: Path) -> Row:
    """a mesh at 256, within [-1, 1]^3 if the scene is endless: its soundness, and its distance from the surface"""
    path, limit = programs.scratch / "mesh.stl", math.inf
    try:
        result = programs.isomarch("mesh", scene, "-o", path)
    except ProgramError as error:
        if "--bounds" not in str(error):
            raise
        result, limit = programs.isomarch("mesh", scene, "-o", path, "--bounds=-1,-1,-1,1,1,1"), 1
    cell, pairs = map(float, re.findall(r"(?s)cells of (\S+).* (\d+) self-intersections", result.messages)[0])
    level = sum(map(float, re.findall(r"thickened by (\S+);", result.messages)))

    def inside(points: NDArray[np.float64]) -> NDArray[np.bool_]:
        np.save(programs.scratch / "points.npy", points.reshape(-1, 3))
        programs.isomarch("eval", scene, programs.scratch / "points.npy", "-o", programs.scratch / "distances.npy")
        distances = np.load(programs.scratch / "distances.npy").reshape(points.shape[:-1])
        return np.asarray((distances <= level) & (abs(points).max(axis=-1) <= limit))

    triangles, faults = mesh_judge.read_triangles(path), mesh_judge.count_faults(path)
    near_surface = 100 * mesh_judge.share_near_surface(triangles, cell, inside)
    near_mesh = 100 * mesh_judge.share_near_mesh(triangles, cell, inside)
    return Row((len(triangles) / 1000, pairs, near_surface, near_mesh, result.seconds), not faults)


MODES = {
    "speed": Mode(speed, ("isomarch ms", "yardstick ms", "ratio")),
    "first": Mode(first_frame, ("default ms", "plain ms", "ratio"), ("maximum",), "within a fifth"),
    "calls": Mode(calls, ("default", "plain", "ratio")),
    "judge": Mode(judge, ("plain loop % wrong", "isomarch % wrong"), ("maximum",), "passes"),
    "eval": Mode(evaluate, ("% within 1e-4",), ("minimum",), "99.9% or more"),
    "points": Mode(evaluation_speed, ("isomarch s", "yardstick s", "ratio")),
    "mesh": Mode(
        mesh,
        ("thousand triangles", "self-intersections", "% near surface", "% near mesh", "seconds"),
        ("geometric mean", "maximum"),
        "sound",
    ),
    "picture": Mode(picture, ("default to truth dB", "plain to truth dB", "between dB"), ("minimum",), "same"),
    "motion": Mode(motion, ("default", "plain", "ratio"), ("geometric mean", "maximum")),
    "devices": Mode(devices, ("GPU to truth dB", "CPU to truth dB", "between dB"), ("minimum",), "same"),
    "cold": Mode(cold, ("isomarch s", "yardstick s", "ratio"), verdict="faster"),
    "memory": Mode(memory, ("peak MB",), ("maximum",), "under 400 MB"),
    "threads": Mode(threads, ("one thread ms", "all threads ms", "ratio"), verdict="same bytes"),
    **headset.MODES,
}
