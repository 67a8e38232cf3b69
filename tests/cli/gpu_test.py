"""The program on a Vulkan device, and on a machine that has none."""

import numpy as np
from PIL import Image

from support.geometry import View, assert_sphere, random_points
from support.program import SPHERE, ProgramTest

# A loop, a branch, a table and a parameter, over a floor that takes a shadow.
SCENE = """\
uniform float radius = 0.2;
const vec3 CENTRES[3] = vec3[](vec3(0.4, 0, 0), vec3(-0.3, 0.2, 0), vec3(0, -0.2, 0.4));
uniform int count = 3;
float sdf(vec3 p) {
    float d = p.y + 0.5;
    if (length(p) > 1.2) return min(d, length(p) - 1.0);
    for (int i = 0; i < count; i++) d = min(d, length(p - CENTRES[i]) - radius - 0.01 * sin(9.0 * p.y + iTime));
    return d;
}
"""


class GpuTest(ProgramTest):
    device = "gpu"

    def picture(self, *words):
        self.isomarch("render", self.write(SCENE), "-o", "out.png", *View().options(), *words)
        with Image.open(self.folder / "out.png") as image:
            return np.asarray(image, float)

    def test_the_picture_is_the_cpus(self):
        for options in ((), ("--plain",)):
            words = ("--set=radius=0.3", "--time=1", *options)
            error = np.mean((self.picture(*words) - self.picture(*words, "--device=cpu")) ** 2)
            self.assertLess(error, 255**2 / 1e4)  # 40 dB

    def test_depth_in_bands_is_the_spheres(self):
        view = View(size=(16400, 70), fov=1)
        assert_sphere(self.render(self.write(SPHERE), "--pass", "depth", *view.options()), view)

    def test_distances_and_gradients(self):
        points = random_points(5001)
        lengths = np.linalg.norm(points, axis=1, keepdims=True)
        results = self.evaluate(self.write(SPHERE), points, "--gradient")
        np.testing.assert_allclose(results, np.hstack([lengths - 0.5, points / lengths]), atol=1e-6)

    def test_an_endless_loop_is_an_error_at_its_line(self):
        scene = self.write("float sdf(vec3 p) {\n  while (p.x < 1e9) p.x = sin(p.x);\n  return p.x;\n}\n")
        self.assert_refused(1, "scene.glsl:2: error: ", "render", scene, "-o", "out.png", "--device=gpu")

    def test_devices_names_what_each_choice_takes(self):
        lines = self.run_program("devices").stdout.splitlines()
        for choice in ("cpu", "gpu", "auto"):
            (line,) = (line for line in lines if choice in line[:11])
            figures = self.run_program("bench", self.write(SPHERE), "--size=8x8", "--device", choice).stdout
            self.assertIn(f'"{line[11:].removesuffix(", a software Vulkan driver")}"', figures)

    def test_without_a_driver_only_the_gpu_is_refused(self):
        self.environment["VK_DRIVER_FILES"] = self.environment["VK_ICD_FILENAMES"] = str(self.cache / "absent.json")
        self.assertRegex(self.run_program("devices").stdout, r"\Acpu, auto +CPU .*\n\Z")
        render = ("render", self.write(SPHERE), "-o", "out.png", "--size=8x8")
        self.assert_refused(1, "^error: no Vulkan driver is installed", *render, "--device=gpu")
        self.run_program(*render)
