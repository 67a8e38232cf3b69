"""Random GLSL programs give the same numbers in the interpreter, the JIT, Vulkan and Mesa's OpenGL."""

import subprocess
from pathlib import Path

import numpy as np

import gl
from support.fuzz import seeds
from support.program import PROGRAM, ProgramTest
from support.random_glsl import random_program

SIDE = 16
FIRST_SEED = 6  # the programs before it happen to be large, and slow to compile
BITS = (128, 256, 512)
POINTS = np.float32([(x - 8, y - 8, (3 * x + 5 * y) % 17 - 8) for y in range(SIDE) for x in range(SIDE)])
AS_PIXEL = "float pixel(int x, int y) { return sdf(vec3(x, y, (3 * x + 5 * y) % 17) - 8.); }\n"
AS_SHADER = """void mainImage(out vec4 color, vec2 at) {
    color = vec4(pixel(int(at.x), int(at.y)));
    color.rgb = vec3(ivec3(color.r) >> ivec3(0, 8, 16) & 255) / 255.;
}
"""
AS_COMPUTE = """layout(local_size_x = 64) in;
layout(std430) buffer Cells { vec4 cells[]; };
void main() { cells[gl_GlobalInvocationID.x].w = sdf(cells[gl_GlobalInvocationID.x].xyz); }
"""


class ProgramsTest(ProgramTest):
    def by_interpreter_and_jit(self, scene, bits):
        command = [Path(PROGRAM).parent / "tests/fuzz_evaluate", self.folder / scene, str(SIDE), str(bits)]
        return np.frombuffer(subprocess.check_output(command), np.float32).reshape(3, -1)

    def by_mesa(self, context, text):
        cells = np.pad(POINTS, ((0, 0), (0, 1)))
        context.use(gl.COMPUTE, f"#version 430\n{text}{AS_COMPUTE}")
        context.upload(cells)
        context.run(gl.COMPUTE, len(cells) // 8, 1)
        return context.download(cells)[:, 3]

    def by_shader(self, text):
        """A Shadertoy shader's large functions stay calls, where a field's are all inlined."""
        linear = self.render(self.write(text + AS_SHADER, "shader.glsl"), "--size", f"{SIDE}x{SIDE}")[::-1]
        shown = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
        return np.rint(shown * 255).reshape(-1, 3) @ [1, 1 << 8, 1 << 16]

    def test_every_implementation_agrees(self):
        context = gl.Context(gpu=False)
        for seed in seeds(len(BITS)):
            text, bits = random_program(FIRST_SEED + seed) + AS_PIXEL, BITS[seed % len(BITS)]
            scene = self.write(text)
            with self.subTest(seed=seed, bits=bits):
                expected, packets, regrouped = self.by_interpreter_and_jit(scene, bits)
                answers = {
                    "packets": packets,
                    "regrouped": regrouped,
                    "Vulkan": self.evaluate(scene, POINTS, "--device", "gpu"),
                    "a shader": self.by_shader(text),
                    "Mesa": self.by_mesa(context, text),
                }
                self.assertEqual([name for name, answer in answers.items() if (answer != expected).any()], [])
