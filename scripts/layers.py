#!/usr/bin/python3
"""usage: scripts/layers.py FILE...

Checks the layer rule on C files, given from the repository's root: a folder includes only lower layers, the
programs see the library only through its public header, and each outside library has one owning folder.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

PUBLIC = "include/isomarch"
LAYERS = [
    [PUBLIC],
    ["src/base"],
    ["src/ir"],
    ["src/front", "src/passes", "src/emit", "src/jit", "src/io"],
    ["src/plan"],
    ["src/device", "src/export"],
    ["src/device/cpu", "src/device/vulkan"],
    ["src/mesh"],
    ["src/engine"],
    ["src/profile"],
    ["app/live"],
    ["app/view", "app/xr", "app/serve"],
    ["app/cli"],
]
LAYER_OF = {folder: layer for layer, folders in enumerate(LAYERS) for folder in folders}

# The start of a header's name, and the one folder that may include it.
OWNERS = {
    "xxhash.h": "src/base",
    "llvm/": "src/jit",
    "xmmintrin.h": "src/device/cpu",
    "glslang/": "src/front",
    "spirv/": "src/front",
    "llvm-c/": "src/jit",
    "isa-l/": "src/io",
    "openexr.h": "src/io",
    "vulkan/": "src/device/vulkan",
    "SDL": "app/view",
    "stb": "app/view",
    "cglm/": "app/view",
    "openxr/": "app/xr",
    "jansson.h": "src/io",
    "png.h": "src/io",
    "jpeglib.h": "src/io",
    "jerror.h": "src/io",
    "zlib.h": "src/export",
    "microhttpd.h": "app/serve",
}
# The library reads JSON, and the program writes it.
ALSO_ALLOWED = {("jansson.h", "app/cli"), ("jansson.h", "app/serve"), ("jansson.h", "src/export")}
# The headset shares the Vulkan device, and turns things in space as the window does.
ALSO_ALLOWED |= {("vulkan/vulkan_core.h", PUBLIC), ("cglm/struct.h", "app/xr"), ("cglm/types-struct.h", "app/xr")}
SYSTEM_HEADER = re.compile(
    r"(arpa/inet|assert|ctype|dirent|dlfcn|errno|fcntl|fenv|float|ftw|inttypes|libgen|limits|locale|math|poll|pthread|sched"
    r"|setjmp|signal|spawn|std[a-z]+|strings?|threads|time|unistd|sys/[a-z]+)\.h"
)
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')


def folder_of_header(folder: str, header: str) -> str | None:
    """The project's folder that a quoted include names; a bare name is beside the including file."""
    parent = str(PurePosixPath(header).parent)
    if parent == ".":
        return folder
    return next((f"{root}/{parent}" for root in ("include", "src", "app") if f"{root}/{parent}" in LAYER_OF), None)


def judge_own_header(folder: str, header: str) -> str | None:
    included = folder_of_header(folder, header)
    if included is None:
        return f"{header} is in no layer"
    if folder.startswith("app/") and included.startswith("src/"):
        return f"programs use only the public header, not {header}"
    if included != folder and LAYER_OF[included] >= LAYER_OF[folder]:
        return f"{included} is not in a layer below {folder}"
    return None


def judge_outside_header(folder: str, header: str) -> str | None:
    if SYSTEM_HEADER.fullmatch(header):
        return None
    owner = next((owner for start, owner in OWNERS.items() if header.startswith(start)), None)
    if owner is None:
        return f"<{header}> has no owning folder in scripts/layers.py"
    return None if owner == folder or (header, folder) in ALSO_ALLOWED else f"<{header}> belongs to {owner}"


def find_faults(path: str, text: str) -> Iterator[str]:
    folder = str(PurePosixPath(path).parent)
    if folder not in LAYER_OF:
        yield f"{path}: error: {folder} has no layer in scripts/layers.py"
        return
    for number, line in enumerate(text.splitlines(), 1):
        if match := INCLUDE.match(line):
            judge = judge_own_header if match[1] == '"' else judge_outside_header
            if fault := judge(folder, match[2]):
                yield f"{path}:{number}: error: {fault}"


def main() -> int:
    faults = [fault for path in sys.argv[1:] for fault in find_faults(path, Path(path).read_text(encoding="utf-8"))]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
