#!/usr/bin/python3
"""Times scenes of many parts against --plain, and prints a Markdown table. See docs/large-scenes.md."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import pfm

SHAPES = """
vec3 turn(vec3 p, vec4 q) { return p + 2.0 * cross(q.xyz, cross(q.xyz, p) + q.w * p); }
float ball(vec3 p, vec4 at, vec4 q) { return length(p - at.xyz) - at.w; }
float box(vec3 p, vec4 at, vec4 q) {
    vec3 d = abs(turn(p - at.xyz, q)) - at.w * vec3(0.8, 0.5, 0.6);
    return length(max(d, 0.0)) + min(max(d.x, max(d.y, d.z)), 0.0);
}
float ring(vec3 p, vec4 at, vec4 q) {
    p = turn(p - at.xyz, q);
    return length(vec2(length(p.xz) - 0.8 * at.w, p.y)) - 0.3 * at.w;
}
float rod(vec3 p, vec4 at, vec4 q) {
    vec3 a = p - at.xyz, b = 2.0 * at.w * q.xyz;
    return length(a - b * clamp(dot(a, b) / dot(b, b), -0.5, 0.5)) - 0.4 * at.w;
}
float blend(float a, float b, float k) {
    float h = max(k - abs(a - b), 0.0) / k;
    return min(a, b) - 0.25 * k * h * h;
}
vec2 nearer(vec2 a, vec2 b) { return a.x < b.x ? a : b; }
"""
KINDS = ["ball", "box", "ring", "rod"]
FORMS = ["calls", "loop", "mixed", "mixed-loop", "blended"]
CAMERAS = {
    "default": ["--eye=1.4,1,1.9", "--target=0,0,0"],
    "close": ["--eye=0.45,0.1,0.6", "--target=0,-0.3,0"],
    "grazing": ["--eye=1.4,-0.45,1.9", "--target=0,-0.45,0"],
}


def vector(values: NDArray[np.float64]) -> str:
    return "vec4(" + ", ".join(f"{value:.5f}" for value in values) + ")"


def scene(form: str, count: int, layout: str = "cloud") -> str:
    """Parts above a floor, which fill the same share of a box (cloud) or of a square (carpet) at any count."""
    random = np.random.default_rng(count)
    size = 0.3 / count ** (1 / 3) if layout == "cloud" else 0.6 / count**0.5
    radii = size * random.uniform(0.7, 1.3, count)
    centres = random.uniform([-0.7, -0.45, -0.7], [0.7, 0.5, 0.7], (count, 3))
    if layout == "carpet":
        centres *= 1.5
        centres[:, 1] = radii - 0.5
    turns = random.normal(size=(count, 4))
    places = [vector(row) for row in np.column_stack([centres, radii])]
    angles = [vector(row / np.linalg.norm(row)) for row in turns]
    calls = [f"{KINDS[i % 4 if form == 'mixed' else 0]}(p, {places[i]}, {angles[i]})" for i in range(count)]
    tables = f"const vec4 AT[{count}] = vec4[]({', '.join(places)});\n"
    loop = f"for (int i = 0; i < {count}; i++)"
    if form == "calls":
        tables, body = "", "".join(f"d = min(d, {call});\n" for call in calls)
    elif form == "mixed":
        steps = "".join(f"best = nearer(best, vec2({call}, {i}));\n" for i, call in enumerate(calls))
        tables, body = "", f"vec2 best = vec2(d, -1);\n{steps}d = best.x;\n"
    elif form == "mixed-loop":
        tables += f"const vec4 TURN[{count}] = vec4[]({', '.join(angles)});\n"
        choice = " : ".join(f"i % 4 == {i} ? {kind}(p, AT[i], TURN[i])" for i, kind in enumerate(KINDS))
        body = f"{loop} d = min(d, {choice} : d);\n"
    elif form == "blended":
        body = f"{loop} d = blend(d, ball(p, AT[i], vec4(0)), {size:.5f});\n"
    else:
        body = f"{loop} d = min(d, ball(p, AT[i], vec4(0)));\n"
    return f"{SHAPES}{tables}float sdf(vec3 p) {{\nfloat d = p.y + 0.5;\n{body}return d;\n}}\n"


def bench(words: list[str]) -> dict[str, float]:
    return dict(json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout))


def picture(words: list[str], path: Path) -> NDArray[np.float64]:
    subprocess.run([*words, "--size=640x360", "--samples=1", "-o", str(path)], check=True)
    return np.asarray(np.clip(pfm.read(path), 0, 1) ** (1 / 2.2))


def measure(program: str, path: Path, options: list[str], frames: int) -> str:
    fast = bench([program, "bench", str(path), *options, f"--frames={frames}", "--no-cache"])
    plain = bench([program, "bench", str(path), *options, "--frames=1", "--plain"])
    render = [program, "render", str(path), *options]
    error = picture(render, path.with_suffix(".pfm")) - picture([*render, "--plain"], path.with_suffix(".pfm"))
    decibels = -10 * np.log10(max(float(np.mean(error**2)), 1e-10))
    return (
        f"{plain['ms']:.0f} | {fast['ms']:.1f} | {plain['ms'] / fast['ms']:.0f} | "
        f"{fast['compile_ms']:.0f} | {decibels:.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/isomarch")
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=FORMS)
    parser.add_argument("--counts", nargs="+", type=int, default=[200, 2000])
    parser.add_argument("--cameras", nargs="+", choices=list(CAMERAS), default=["default"])
    parser.add_argument("--layout", choices=["cloud", "carpet"], default="cloud")
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--frames", type=int, default=5)
    arguments = parser.parse_args()
    print("| Form | Parts | Camera | `--plain` ms | ms | Ratio | Compile ms | dB |\n" + "|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "parts.glsl"
        for form in arguments.forms:
            for count in arguments.counts:
                path.write_text(scene(form, count, arguments.layout))
                for camera in arguments.cameras:
                    options = [*CAMERAS[camera], "--far=20", "--size", arguments.size, "--device", arguments.device]
                    row = measure(arguments.program, path, options, arguments.frames)
                    print(f"| {form} | {count} | {camera} | {row} |", flush=True)


if __name__ == "__main__":
    main()
