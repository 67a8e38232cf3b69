"""Meshes against geometry, and their files against admesh and Assimp."""

import itertools
import json
import re
import subprocess
import zipfile
from xml.etree import ElementTree

import numpy as np

import mesh_judge
from support.program import ROOT, SPHERE, ProgramTest

TURN = np.array([[0.36, -0.8, 0.48], [0.48, 0.6, 0.64], [-0.8, 0, 0.6]])
TURNED = "p = mat3(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6) * p;"
BOX = "float box(vec3 p, vec3 b) { p = abs(p) - b; return length(max(p, 0.0)) + min(max(p.x, max(p.y, p.z)), 0.0); }\n"
TURNED_BOX = f"{BOX}float sdf(vec3 p) {{ {TURNED} return box(p, vec3(0.5, 0.4, 0.3)); }}"
TORUS = "float sdf(vec3 p) { return length(vec2(length(p.xz) - 0.7, p.y)) - 0.25; }"
PAINTED = f"""#include <isomarch/look.glsl>
{BOX}float sdf(vec3 p) {{ return box(p, vec3(1, 2, 3)); }}
void isomarch_material(vec3 p, vec3 normal, inout IsomarchMaterial material) {{
    material.color = p.x > 0.0 ? vec3(1, 0, 0) : vec3(0, 0, 0.5 * length(normal));
}}
"""


def volume(triangles):
    return np.linalg.det(triangles - triangles[0, 0]).sum() / 6


def random_solid(random):
    """Turned boxes, cylinders and balls, joined and cut."""
    body = "float d = 9.0; vec3 q;"
    for index in range(6):
        matrix = ", ".join(f"{x:.7f}" for x in np.linalg.qr(random.normal(size=(3, 3)))[0].flat)
        x, y, z, a, b, c = random.uniform([-0.4] * 3 + [0.15] * 3, [0.4] * 3 + [0.5] * 3)
        shape = random.choice(
            [f"box(q, vec3({a}, {b}, {c}))", f"max(length(q.xy) - {a}, abs(q.z) - {b})", f"length(q) - {a}"]
        )
        body += f"q = mat3({matrix}) * (p - vec3({x}, {y}, {z}));"
        body += f"d = min(d, {shape});" if index < 4 else f"d = max(d, -({shape}));"
    return f"{BOX}float sdf(vec3 p) {{ {body} return d; }}"


class MeshCase(ProgramTest):
    def mesh(self, text, *words):
        """The triangles of a mesh that admesh finds sound."""
        self.report = self.isomarch("mesh", self.write(text), "-o", "out.stl", *words).stderr
        self.assertRegex(self.report, r"(?m)^closed and manifold, 0 triangles with no area")
        self.assertEqual(mesh_judge.count_faults(self.folder / "out.stl"), 0)
        return mesh_judge.read_triangles(self.folder / "out.stl")

    def reported(self, pattern):
        return float(re.search(pattern.replace("#", r"([-+.\de]+)"), self.report)[1])

    def assert_volume(self, triangles, wanted, share=1e-3):
        self.assertAlmostEqual(volume(triangles) / wanted, 1, delta=share)
        self.assertAlmostEqual(self.reported("volume #,") / volume(triangles), 1, delta=1e-5)


class ShapeTest(MeshCase):
    def test_a_turned_box_keeps_its_corners(self):
        triangles = self.mesh(TURNED_BOX, "--resolution=48")
        self.assert_volume(triangles, 0.48, 1e-5)
        self.assertAlmostEqual(self.reported("area #"), 3.76, delta=1e-3)
        for signs in itertools.product((-1, 1), repeat=3):
            gaps = np.linalg.norm(triangles - TURN.T @ (np.array([0.5, 0.4, 0.3]) * signs), axis=-1)
            self.assertLess(gaps.min(), self.reported("cells of #") / 100)

    def test_a_thin_wedge_and_a_torus_keep_their_volumes(self):
        wedge = "max(max((abs(p.y) - 0.0875 * p.x) / 1.00382, p.x - 1.0), abs(p.z) - 0.3)"
        self.assert_volume(self.mesh(f"float sdf(vec3 p) {{ {TURNED} return {wedge}; }}", "--resolution=96"), 0.0525)
        self.assert_volume(self.mesh(TORUS, "--resolution=96"), 2 * np.pi**2 * 0.7 * 0.25**2)

    def test_awkward_fields(self):
        for name, wanted in {"exact-box": 2.88, "unsigned-box": 1, "steep-field": np.pi / 6}.items():
            with self.subTest(name):
                text = (ROOT / f"tests/inputs/{name}.glsl").read_text()
                self.assert_volume(self.mesh(text, "--resolution=48"), wanted)

    def test_random_solids_do_not_intersect_themselves(self):
        for seed in range(4):
            with self.subTest(seed):
                self.mesh(random_solid(np.random.default_rng(seed)), "--resolution=40")
                self.assertEqual(self.reported("# self-intersections"), 0)

    def test_noise_that_has_every_pattern_of_signs_is_manifold(self):
        noise = "fract(437.5 * sin(dot(floor(20.0 * p), vec3(12.9, 78.2, 37.7)))) - 0.5"
        self.mesh(f"float sdf(vec3 p) {{ return {noise}; }}", "--bounds=-1,-1,-1,1,1,1", "--resolution=20")

    def test_a_fractal_is_manifold(self):
        scene = "#include <isomarch/fractals.glsl>\nfloat sdf(vec3 p) { return fractal_mandelbulb(p, 8.0, 6); }"
        self.assertGreater(volume(self.mesh(scene, "--resolution=40")), 1)

    def test_a_small_distant_part_is_not_clipped(self):
        scene = "float sdf(vec3 p) { return min(length(p) - 1.0, length(p - vec3(30, 5, -9)) - 0.3); }"
        triangles = self.mesh(scene, "--cell=0.05")
        np.testing.assert_allclose(triangles.max(axis=(0, 1)), [30.3, 5.3, 1], atol=0.01)

    def test_an_endless_scene_is_capped_at_its_bounds(self):
        floor = "float sdf(vec3 p) { return min(p.y, length(p) - 0.5); }"
        self.assert_refused(1, "no end.*--bounds", "mesh", self.write(floor), "-o", "out.stl")
        self.assert_volume(self.mesh(floor, "--bounds=-1,-0.25,-1,1,1,1", "--resolution=48"), 1 + np.pi / 12)

    def test_offset_scale_time_and_turn(self):
        scene = "float sdf(vec3 p) { return length(p - vec3(0, iTime, 0)); }"
        triangles = self.mesh(scene, "--offset=0.5", "--scale=10", "--time=2", "--z-up", "--resolution=48")
        self.assert_volume(triangles, 4 / 3 * np.pi * 125)
        np.testing.assert_allclose(triangles.min(axis=(0, 1)), [-5, -5, 15], atol=0.02)

    def test_simplifying_to_a_count_and_to_an_error(self):
        triangles = self.mesh(TURNED_BOX, "--resolution=32", "--triangles=100")
        self.assertLessEqual(len(triangles), 100)
        self.assert_volume(triangles, 0.48)
        triangles = self.mesh(SPHERE, "--resolution=48", "--error=0.004")
        self.assertLess(len(triangles), 4000)
        self.assertLess(abs(np.linalg.norm(triangles.mean(axis=1), axis=1) - 0.5).max(), 0.008)

    def test_any_number_of_threads_gives_the_same_file(self):
        one, three = (self.mesh(TURNED_BOX, "--resolution=48", "--threads", count) for count in (1, 3))
        np.testing.assert_array_equal(one, three)

    def test_refusals(self):
        self.write("old", "out.stl")
        mesh = ("mesh", self.write(SPHERE), "-o", "out.stl")
        self.assert_refused(1, "empty.*the offset", *mesh, "--offset=-1")
        self.assert_refused(1, "empty.*the bounds may miss", *mesh, "--bounds=2,2,2,3,3,3")
        self.assert_refused(1, "the limit is 8192", *mesh, "--cell=1e-5")
        self.assert_refused(2, "not both", *mesh, "--cell=0.1", "--resolution=9")
        self.assert_refused(2, "--bounds takes", *mesh, "--bounds=1,1,1,0,2,2")
        self.assert_refused(1, r"must end in \.stl", *mesh, "-o", "out.dae")
        self.write("float sdf(vec3 p) { return length(p) + 1.0; }")
        self.assert_refused(1, "the mesh is empty", *mesh)


class GpuShapeTest(MeshCase):
    device = "gpu"

    def test_a_box(self):
        self.assert_volume(self.mesh(TURNED_BOX, "--resolution=24"), 0.48)


class FormatTest(ProgramTest):
    def convert(self, name, *words):
        """What Assimp reads in the file, as columns for each corner of each triangle."""
        self.isomarch("mesh", self.write(PAINTED), "-o", name, "--resolution=12", *words)
        command = ["assimp", "export", name, "read.ply", "-ptv"]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        header, body = (self.folder / "read.ply").read_text().split("end_header\n")
        names = re.findall(r"property (?:float|uchar) (\w+)", header)
        count = int(re.search(r"element vertex (\d+)", header)[1])
        rows = body.splitlines()
        corners = np.loadtxt(rows[:count])[np.loadtxt(rows[count:], int)[:, 1:]]
        return lambda *wanted: corners[..., [names.index(name) for name in wanted]]

    def test_each_format_opens_with_its_size_normals_and_colours(self):
        for name, side in {"a.stl": 10, "a.obj": 10, "a.ply": 10, "a.glb": 0.01, "a.3mf": 1}.items():
            with self.subTest(name):
                columns = self.convert(name, "--units=cm")
                points = columns("x", "y", "z") / side
                self.assertAlmostEqual(volume(points), 48, delta=0.01)
                if name in ("a.obj", "a.glb"):
                    np.testing.assert_allclose(np.sum(columns("nx", "ny", "nz") * points / [1, 2, 3], -1), 1, atol=0.01)
                if name in ("a.obj", "a.glb", "a.ply"):
                    blue = 127 if name == "a.glb" else 188  # glTF's colours are linear
                    wanted = np.where(points[..., :1] > 0, [255, 0, 0], [0, 0, blue])
                    np.testing.assert_allclose(columns("red", "green", "blue"), wanted, atol=1)

    def test_3mf_names_its_unit_and_colours(self):
        self.isomarch("mesh", self.write(PAINTED), "-o", "a.3mf", "--resolution=12", "--units=in")
        with zipfile.ZipFile(self.folder / "a.3mf") as archive:
            self.assertIsNone(archive.testzip())
            model = ElementTree.fromstring(archive.read("3D/3dmodel.model"))
        self.assertEqual(model.get("unit"), "inch")
        colors = [color.get("color") for color in model.iterfind(".//{*}color")]
        rights = [float(vertex.get("x")) > 0 for vertex in model.iterfind(".//{*}vertex")]
        pairs = {(rights[int(t.get("v2"))], colors[int(t.get("p2"))]) for t in model.iterfind(".//{*}triangle")}
        self.assertEqual(pairs, {(True, "#FF0000"), (False, "#0000BC")})


class SampleTest(ProgramTest):
    def sample(self, text, *words, name="out.npz"):
        self.report = json.loads(self.isomarch("sample", self.write(text), "-o", name, *words).stdout)
        return np.load(self.folder / name)

    def test_each_kind_of_point(self):
        with self.sample(SPHERE, "--uniform=70000", "--near=9000", "--surface=9000", "--spread=0.02") as found:
            position, distance, gradient = found["position"], found["distance"], found["gradient"]
        self.assertEqual((position.shape, position.dtype), ((88000, 3), np.float32))
        radius = np.linalg.norm(position, axis=1)
        np.testing.assert_allclose(distance, radius - 0.5, atol=1e-6)
        np.testing.assert_allclose(gradient, position / radius[:, None], atol=1e-5)
        np.testing.assert_allclose(self.report["high"], 0.6, atol=1e-3)
        self.assertAlmostEqual(np.mean(distance[:70000] < 0), np.pi / 6 / 1.2**3, delta=0.01)
        self.assertAlmostEqual(distance[70000:79000].std(), 0.02, delta=0.001)
        np.testing.assert_allclose(distance[79000:], 0, atol=1e-5)
        # Archimedes: heights on a sphere are spread evenly.
        np.testing.assert_allclose(np.histogram(position[79000:, 1], 6, (-0.5, 0.5))[0], 1500, rtol=0.1)

    def test_the_seed_alone_picks_the_points(self):
        files = []
        for words in (["--threads=1"], ["--threads=3"], ["--seed=1"]):
            self.sample(TORUS, "--near=500", "--resolution=32", *words).close()
            files.append((self.folder / "out.npz").read_bytes())
        self.assertEqual(files[0], files[1])
        self.assertNotEqual(files[0], files[2])

    def test_no_point_lies_on_a_cap(self):
        floor = "float sdf(vec3 p) { return p.y; }"
        with self.sample(floor, "--surface=2000", "--bounds=-1,-1,-1,1,1,1", "--resolution=16") as found:
            self.assertEqual(len(found["position"]), 2000)
            np.testing.assert_allclose(found["position"][:, 1], 0, atol=1e-5)

    def test_a_grid(self):
        scene = "float sdf(vec3 p) { return p.x + 10.0 * p.y + 100.0 * p.z; }"
        grid = self.sample(scene, "--bounds=0,0,0,2,1,0.5", "--resolution=101", name="out.npy")
        self.assertEqual(self.report["shape"], [101, 51, 26])
        x, y, z = np.indices(self.report["shape"]) * self.report["cell"]
        np.testing.assert_allclose(grid, x + 10 * y + 100 * z, atol=1e-4)

    def test_refusals(self):
        sample = ("sample", self.write("float sdf(vec3 p) { return p.y; }"), "-o")
        self.assert_refused(1, "--bounds", *sample, "out.npz", "--uniform=5")
        self.assert_refused(1, "holds a grid", *sample, "out.npy", "--near=5")
        self.assert_refused(1, r"must end in \.npz", *sample, "out.csv")
        self.assert_refused(1, "no point reaches the surface", *sample, "out.npz", "--bounds=0,-3,0,1,-2,1")
