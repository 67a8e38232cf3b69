"""The same command gives the same bytes, whatever the threads and the state of the cache."""

import subprocess

import pfm
from support.program import PROGRAM, ProgramTest

SCENE = """
float sdf(vec3 p) {
    float distance = p.y + 1.0;
    for (int i = 0; i < 3 + int(p.x > 0.0); i++)
        distance = min(distance, length(p - 0.6 * sin(vec3(1, 2, 3) * float(i))) - 0.3);
    return distance;
}
"""


class RepeatabilityTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write(SCENE)

    def picture(self, *options):
        return self.render("scene.glsl", "--size", "203x131", *options).tobytes()

    def entries(self):
        return {path: path.read_bytes() for path in self.cache.rglob("*") if path.is_file()}

    def test_threads(self):
        for options in ((), ("--plain",)):
            alone = self.picture("--threads", 1, *options)
            for threads in (2, 7):
                self.assertEqual(self.picture("--threads", threads, *options), alone)

    def test_no_cache_writes_none(self):
        cold = self.picture("--no-cache")
        self.assertEqual(self.entries(), {})
        self.assertEqual(self.picture(), cold)
        self.assertTrue(self.entries())
        self.assertEqual(self.picture(), cold)

    def test_a_sound_entry_is_reused(self):
        self.picture()
        files = {path: path.stat().st_ino for path in self.entries()}
        self.picture()
        self.assertEqual({path: path.stat().st_ino for path in self.entries()}, files)

    def test_a_damaged_entry_is_rebuilt(self):
        expected, sound = self.picture(), self.entries()
        damages = {
            "empty": lambda data: b"",
            "truncated": lambda data: data[: len(data) // 2],
            "one bit": lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
        }
        for name, damage in damages.items():
            with self.subTest(name):
                for path, data in sound.items():
                    path.write_bytes(damage(data))
                self.assertEqual(self.picture(), expected)
                self.assertEqual(self.entries(), sound)

    def test_an_unusable_cache_is_no_error(self):
        expected = self.picture()
        self.environment["XDG_CACHE_HOME"] = str(self.folder / "scene.glsl")
        self.assertEqual(self.picture(), expected)

    def test_a_cache_that_others_can_write_is_left_alone(self):
        (self.cache / "isomarch").mkdir()
        for mode in (0o770, 0o707):
            (self.cache / "isomarch").chmod(mode)
            self.evaluate("scene.glsl", [[0.0, 0.0, 0.0]])
            self.assertEqual(self.entries(), {})

    def test_runs_at_once_share_a_cache_and_an_output(self):
        command = [PROGRAM, "render", "scene.glsl", "-o", "both.pfm", "--size", "203x131", "--device", self.device]
        runs = [subprocess.Popen(command, cwd=self.folder, env=self.environment) for _ in range(2)]
        self.assertEqual([run.wait(300) for run in runs], [0, 0])
        self.assertEqual({path.name for path in self.contents()}, {"scene.glsl", "both.pfm"})
        files = {path: path.stat().st_ino for path in self.entries()}
        self.assertEqual(pfm.read(self.folder / "both.pfm")[::-1].tobytes(), self.picture())
        self.assertEqual({path: path.stat().st_ino for path in self.entries()}, files)

    def test_an_edit_to_an_include_is_seen(self):
        self.write('#include "part.glsl"\n')
        self.write(SCENE, "part.glsl")
        before = self.picture()
        self.write(SCENE.replace("0.3", "0.4"), "part.glsl")
        self.assertNotEqual(self.picture(), before)
