"""Scenes that are large in one way each, as functions of their size."""

import random
from collections.abc import Callable

SPHERE = "float sdf(vec3 p) { return length(p) - 0.5; }\n"


def lines(count: int, pattern: str) -> str:
    """The pattern for each `i`, with `j` one less, a small number `r` and a point `at`."""
    generator = random.Random(count)
    rows = []
    for i in range(1, count + 1):
        at = "vec3({:.4f}, {:.4f}, {:.4f})".format(*(generator.uniform(-1, 1) for _ in range(3)))
        rows.append(pattern.format(i=i, j=i - 1, r=f"{generator.uniform(0.01, 0.05):.5f}", at=at) + "\n")
    return "".join(rows)


def field(body: str, before: str = "") -> str:
    """The body changes `d`, which starts as a sphere's distance."""
    return f"{before}\nfloat sdf(vec3 p) {{\nfloat d = length(p) - 0.5;\n{body}\nreturn d;\n}}\n"


def union(count: int) -> str:
    return field(lines(count, "d = min(d, length(p - {at}) - {r});"))


def ripples(count: int) -> str:
    return field(lines(count, f"d += {{r}} / {count}. * sin(dot(p, {{at}}) + d);"))


def branches(count: int) -> str:
    return field(lines(count, "if (dot(p, {at}) > d) d += 1e-6 * sin(d * {r}) * cos(p.x * {r});"))


def loops(count: int) -> str:
    return field(lines(count, "for (int i = 0; i < 3 && d < dot(p, {at}); i++) d += 1e-6 * {r};"))


def early_returns(count: int) -> str:
    return field(lines(count, "if (length(p - {at}) < {r}) return -{r};"))


def cases(count: int) -> str:
    return field(f"switch (int(p.x * 99.)) {{\n{lines(count, 'case {i}: d += 1e-3 * dot(p, {at}); break;')}}}")


def nested_branches(count: int) -> str:
    return field(lines(count, "if (dot(p, {at}) < 9.) {{ d += 1e-6 * p.x;") + "}" * count)


def nested_loops(count: int) -> str:
    return field(lines(count, "for (int i{i} = 0; i{i} < 1 && d < 9.; i{i}++) {{ d += 1e-6 * p.x;") + "}" * count)


def terms(count: int) -> str:
    return field(f"d += 1e-6 * (p.x {lines(count, '+ p.y * {r}')});")


def call_chain(count: int) -> str:
    chain = lines(count, "float f{i}(float x) {{ return f{j}(x) + 1e-6; }}")
    return field(f"d = f{count}(d);", "float f0(float x) { return x; }\n" + chain)


def doubling_calls(count: int) -> str:
    depth = count.bit_length() - 1
    chain = lines(depth, "float f{i}(float x) {{ return f{j}(f{j}(x)); }}")
    return field(f"d = f{depth}(d);", "float f0(float x) { return x + 1e-9 * x * x; }\n" + chain)


def unused_functions(count: int) -> str:
    return lines(count, "float f{i}(vec3 p) {{ return length(p - {at}); }}") + SPHERE


def macros(count: int) -> str:
    return lines(count, "#define M{i}(x) ((x) + {r})\nvoid f{i}() {{}}") + SPHERE


def parameters(count: int) -> str:
    return field(lines(count, "d += 1e-6 * u{i};"), lines(count, "uniform float u{i} = {r}; // [0, 1]"))


def constant_array(count: int) -> str:
    table = f"const vec3 centres[{count}] = vec3[]({lines(count, '{at},')[:-2]});"
    return field(f"d = min(d, length(p - centres[int(p.x * 99.) % {count}]) - 0.01);", table)


def looped_array(count: int) -> str:
    table = f"const vec3 centres[{count}] = vec3[]({lines(count, '{at},')[:-2]});"
    return field(f"for (int i = 0; i < {count}; i++) d = min(d, length(p - centres[i]) - 0.01);", table)


def variable_array(count: int) -> str:
    fill = f"float a[{count}];\nfor (int i = 0; i < {count}; i++) a[i] = 1e-6 * float(i) * p.y;"
    return field(f"{fill}\nd += a[int(p.x * 99.)];")


def uniform_array(count: int) -> str:
    return field("d += a[int(p.x * 99.)];", f"uniform float a[{count}];")


def material(count: int) -> str:
    body = lines(count, f"c += sin(dot(p, {{at}}) + c) / {count}.;")
    hook = "void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material)"
    return f"#include <isomarch/look.glsl>\n{SPHERE}{hook} {{\nfloat c = 0.5;\n{body}material.color = vec3(c);\n}}\n"


def shader(count: int) -> str:
    body = lines(count, f"c += sin(dot(at.xyx, {{at}}) + c) / {count}.;")
    return f"void mainImage(out vec4 color, vec2 at) {{\nfloat c = 0.5;\n{body}color = vec4(c);\n}}\n"


def comments(count: int) -> str:
    return lines(count, "// A line of comment, as long as most are, whose number is {i}.") + SPHERE


# Each with a size that is usual in a large scene.
KINDS: dict[Callable[[int], str], int] = {
    union: 100,
    ripples: 100,
    branches: 50,
    loops: 20,
    early_returns: 20,
    cases: 20,
    nested_branches: 10,
    nested_loops: 4,
    terms: 50,
    call_chain: 10,
    doubling_calls: 512,
    unused_functions: 200,
    macros: 200,
    parameters: 100,
    constant_array: 1000,
    looped_array: 100,
    variable_array: 32,
    uniform_array: 100,
    material: 100,
    shader: 100,
    comments: 1000,
}
