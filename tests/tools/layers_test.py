"""The check of the layer rule, on files that keep it and files that break it."""

import unittest

from layers import find_faults


class LayersTest(unittest.TestCase):
    def test_allowed(self):
        for path, header in (
            ("src/ir/a.c", '"base/arena.h"'),
            ("src/ir/a.c", '"ir/ir.h"'),
            ("src/ir/a.c", "<stdint.h>"),
            ("src/device/cpu/a.c", '"device/backend.h"'),
            ("src/engine/a.c", '"device/cpu/cpu.h"'),
            ("src/jit/a.c", "<llvm-c/Core.h>"),
            ("app/cli/a.c", '"isomarch/isomarch.h"'),
            ("app/cli/a.c", '"view/view.h"'),
        ):
            self.assertEqual(list(find_faults(path, f"#include {header}")), [])

    def test_refused(self):
        for path, header, reason in (
            ("src/base/a.c", '"ir/ir.h"', "not in a layer below"),
            ("src/jit/a.c", '"passes/passes.h"', "not in a layer below"),
            ("src/device/vulkan/a.c", '"device/cpu/cpu.h"', "not in a layer below"),
            ("src/ir/a.c", '"../engine/scene.h"', "in no layer"),
            ("app/cli/a.c", '"base/arena.h"', "only the public header"),
            ("src/engine/a.c", "<isa-l/crc.h>", "belongs to src/io"),
            ("src/engine/a.c", "<curl/curl.h>", "no owning folder"),
        ):
            (fault,) = find_faults(path, f"// A file.\n#include {header}")
            self.assertRegex(fault, f"^{path}:2: error: .*{reason}")

    def test_a_new_folder_needs_a_layer(self):
        self.assertIn("has no layer", next(find_faults("src/extra/a.c", "")))
