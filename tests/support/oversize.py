"""A scene past each limit of docs/limits.md, with its message."""

import resource

import large_scenes
from large_scenes import field, lines
from support.program import SANITIZED, SPHERE

MACRO_CHAIN = f"#define M0 {'x' * 1000}\n{lines(40, '#define M{i} M{j} M{j}')}M40"
SCENES = {
    "over the limit of 8 MB": SPHERE + " " * (8 << 20),
    "over 10,000 includes": '#include "empty.glsl"\n' * 10001,
    "includes are nested over 64 deep": '#include "1.glsl"\n',
    "macros expand too far": MACRO_CHAIN,
    "the limit is 10,000 operators": field("d += " + "p.x + " * 30000 + "1.;"),
    "the limit is 1,000 brackets": field(f"d = {'(' * 30000}d{')' * 30000};"),
    "nested over 2,000 deep": large_scenes.call_chain(2001),
    "loops are nested too deep": large_scenes.nested_loops(101),
    "a million numbers": field("float a[2000000000]; d = a[int(p.x)];"),
    "the limit is 2,048 numbers": large_scenes.variable_array(2049),
    "the limit is 500,000 operations": large_scenes.doubling_calls(1 << 40),
}


def write_includes(folder):
    (folder / "empty.glsl").touch()
    for depth in range(1, 66):
        (folder / f"{depth}.glsl").write_text(f'#include "{depth + 1}.glsl"\n')


def cap_memory(process=0, gigabytes=4):
    """Caps the address space, of which the sanitizers need far more."""
    if not SANITIZED:
        resource.prlimit(process, resource.RLIMIT_AS, (gigabytes << 30, gigabytes << 30))
