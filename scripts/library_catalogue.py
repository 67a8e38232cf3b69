"""The shape library's entries as their comments describe them, each with a use to draw and to test."""

import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "shaders/isomarch"
FILES = ["shapes", "shapes2d", "fields", "space", "noise", "fractals"]

PAIR = "shape_box(p + vec3(.2, .2, 0), vec3(.55)), shape_sphere(p - vec3(.3, .3, .3), .55)"
BRICK = "vec3(.7, .2, .4)"

# The arguments that follow `p`, for the functions that give a distance on their own.
ARGUMENTS = {
    "shape_sphere": ".9",
    "shape_ellipsoid": "vec3(1, .5, .7)",
    "shape_plane": "vec3(0, 2, .5), -.3",
    "shape_box": "vec3(.8, .5, .6)",
    "shape_round_box": "vec3(.8, .5, .6), .2",
    "shape_box_frame": "vec3(.8, .5, .6), .15",
    "shape_torus": ".75, .25",
    "shape_arc": ".8, 2.2, .2",
    "shape_link": ".4, .4, .15",
    "shape_helix": ".6, .5, .1",
    "shape_capsule": "vec3(-.5, -.4, 0), vec3(.5, .4, 0), .35",
    "shape_tapered_capsule": "vec3(-.4, -.3, 0), vec3(.6, .5, 0), .5, .2",
    "shape_cylinder": ".6, .7",
    "shape_round_cylinder": ".8, .4, .2",
    "shape_infinite_cylinder": ".5",
    "shape_tube": ".8, .6, .4",
    "shape_frustum": ".8, .4, .6",
    "shape_cone": ".7, .8",
    "shape_dome": "1., -.2",
    "shape_bowl": ".9, 1.6, .06",
    "shape_sector": "1., .7",
    "shape_lens": "1., .35",
    "shape_prism": "6, .8, .5",
    "shape_triangle": "vec3(-.9, -.5, .3), vec3(.8, -.4, 0), vec3(0, .8, -.3), .08",
    "shape_pyramid": ".7, .7",
    "shape_tetrahedron": "1.",
    "shape_octahedron": "1.",
    "shape_dodecahedron": "1.",
    "shape_icosahedron": "1.",
    "shape_gyroid": ".8, .025",
    "shape2d_circle": ".9",
    "shape2d_box": "vec2(.9, .6)",
    "shape2d_round_box": "vec2(.9, .6), .3",
    "shape2d_capsule": "vec2(-.6, -.4), vec2(.6, .4), .3",
    "shape2d_tapered_capsule": ".5, .2, .5",
    "shape2d_triangle": "vec2(-.9, -.6), vec2(-.2, .9), vec2(.9, -.3)",
    "shape2d_rhombus": "vec2(1, .6)",
    "shape2d_trapezoid": ".9, .4, .6",
    "shape2d_star": "5, 1., .45",
    "shape2d_polygon": "5, .9",
    "shape2d_cross": ".9, .3",
    "shape2d_arc": ".75, 2.2, .15",
    "shape2d_sector": ".9, 2.4",
    "shape2d_dome": ".9, -.4",
    "shape2d_lens": "vec2(1, .5)",
    "shape2d_ellipse": "vec2(1, .6)",
    "shape2d_gear": "10, 1., .75",
    "noise_terrain": ".7, .9, 7",
    "fractal_menger": "3",
    "fractal_sierpinski": "4",
    "fractal_mandelbulb": "8., 6",
    "fractal_mandelbox": "-2.1, 12",
    "fractal_julia": "vec4(-.2, .6, .3, .2), 10",
    "fractal_kaleidoscope": "5, space_rotation(vec3(0, 1, 0), .1), 2.4, vec3(.53, 0, .85), 4",
}

# Whole expressions in `p`, for the rest.
EXPRESSIONS = {
    **{f"field_{name}": f"field_{name}({PAIR})" for name in ("union", "intersection", "subtraction")},
    **{
        f"field_{style}_{name}": f"field_{style}_{name}({PAIR}, .2)"
        for style in ("smooth", "chamfer")
        for name in ("union", "intersection", "subtraction")
    },
    "field_round": "field_round(shape_octahedron(p, .7), .25)",
    "field_shell": "field_shell(shape_sphere(p, .9), .06)",
    "field_extrude": "field_extrude(shape2d_star(p.xy, 5, 1., .5), p.z, .25)",
    "space_move": f"shape_box(space_move(p, vec3(.2, .6, 0)), {BRICK})",
    "space_rotate": f"shape_box(space_rotate(p, vec3(1, 1, 1), .8), {BRICK})",
    "space_rotate_x": f"shape_box(space_rotate_x(p, .8), {BRICK})",
    "space_scale": f"field_scale(shape_box(space_scale(p, 1.3), {BRICK}), 1.3)",
    "space_mirror": "shape_capsule(space_mirror(p, vec3(2, 0, 0)), vec3(.3, -.6, 0), vec3(.7, .6, 0), .2)",
    "space_elongate": "shape_torus(space_elongate(p, vec3(.4, .1, 0)), .5, .15)",
    "space_twist": "field_twist(shape_box(space_twist(p, 1.5), vec3(.5, .8, .25)), p, 1.5, .56)",
    "space_bend": "field_bend(shape_box(space_bend(p, .7), vec3(.9, .12, .4)), p, .7, .91)",
    "space_revolve": "shape2d_cross(space_revolve(p, .7), .3, .1)",
    "space_repeat": "shape_sphere(space_repeat(p, vec3(.6, 0, .6)), .2)",
    "space_repeat_limited": "shape_sphere(space_repeat_limited(p, vec3(.5), ivec3(4, 2, 3)), .18)",
    "space_repeat_polar": "shape_box(space_repeat_polar(p, 9) - vec3(.75, 0, 0), vec3(.25, .25, .07))",
    "space_fold_tetrahedral": "shape_capsule(space_fold_tetrahedral(p), vec3(0), vec3(.5), .2)",
    "space_fold_octahedral": "shape_capsule(space_fold_octahedral(p), vec3(.8, .4, 0), vec3(.6, .5, .5), .09)",
    "space_fold_icosahedral": "shape_capsule(space_fold_icosahedral(p), vec3(0, 0, .8), vec3(.5, 0, .8), .07)",
}

# Noise is shown as a pattern from 0 to 1.
PATTERNS = {
    "noise_random": "noise_random(4. * p)",
    "noise_value": ".5 + .5 * noise_value(4. * p)",
    "noise_gradient": ".5 + noise_gradient(4. * p)",
    "noise_cellular": "noise_cellular(4. * p)",
    "noise_fractal": ".5 + .7 * noise_fractal(3. * p, 5)",
}


@dataclass
class Entry:
    file: str
    name: str
    signatures: list[str]
    description: str

    @property
    def promise(self) -> str | None:
        """What the comment's last sentence says of the distance."""
        match = re.search(r"\. (Exact outside|Exact|Bound|Estimate)\b", self.description)
        return match[1] if match else None

    @property
    def distance(self) -> str | None:
        if self.name in ARGUMENTS:
            return f"{self.name}({'p.xy' if self.file == 'shapes2d' else 'p'}, {ARGUMENTS[self.name]})"
        return EXPRESSIONS.get(self.name)


def read_introduction(file: str) -> str:
    return (FOLDER / f"{file}.glsl").read_text().split("\n\n")[0].replace("// ", "")


def read_entries(file: str) -> list[Entry]:
    """An entry is a /// comment, and the functions from there to the next blank line."""
    entries = []
    for comment, code in re.findall(r"^((?:///.*\n)+)((?:.+\n)+)", (FOLDER / f"{file}.glsl").read_text(), re.M):
        signatures = [" ".join(found.split()) for found in re.findall(r"^\w+ \w+\([^)]*\)", code, re.M)]
        name = re.split(r"[ (]", signatures[0])[1]
        entries.append(Entry(file, name, signatures, " ".join(comment.replace("///", "").split())))
    return entries
