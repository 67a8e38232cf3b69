"""Shards, reruns and assembly."""

import subprocess
import time

from support.program import PROGRAM, SharedCacheTest

SCENE = '#include "part.glsl"\nuniform float size = .5;\nfloat sdf(vec3 p) { return part(p) - size - .1 * iTime; }\n'
PART = "float part(vec3 p) { return length(max(abs(p) - .3, 0.)); }\n"
FILM = ("--size", "48x32", "--samples", "2", "--duration", "1", "--fps", "7", "--turntable")
POSTER = ("--size", "2050x130", "--samples", "1")  # three tiles


class FarmTest(SharedCacheTest):
    def setUp(self):
        super().setUp()
        self.write(SCENE)
        self.write(PART, "part.glsl")

    def film(self, output, *words, **options):
        return self.isomarch("video", "scene.glsl", "-o", output, *FILM, *words, **options).stderr

    def frames(self, folder):
        return {path.name: path.read_bytes() for path in (self.folder / folder).iterdir() if path.is_file()}

    def test_shards_make_the_same_frames_as_one_process(self):
        self.film("whole/f%d.png")
        self.film("shards/f%d.png", "--shard", "1/3", "--threads", "1")
        self.assertEqual(sorted(self.frames("shards")), ["f1.png", "f4.png"])
        message = self.film("shards/f%d.png", "--assemble", status=1)
        self.assertRegex(message, "^shards/f0.png: error: missing or damaged; 5 of 7")
        for shard in ("2/3", "0/3", "8/9"):
            self.film("shards/f%d.png", "--shard", shard)
        self.film("shards/f%d.png", "--assemble")
        self.assertEqual(self.frames("shards"), self.frames("whole"))

    def test_a_rerun_draws_only_what_is_missing_or_damaged(self):
        self.film("out/f%d.png")
        whole, paths = self.frames("out"), sorted((self.folder / "out").glob("*.png"))
        paths[0].unlink()
        paths[1].write_bytes(whole["f1.png"][:-20])
        paths[2].write_bytes(whole["f3.png"])
        untouched = [path.stat().st_mtime_ns for path in paths[3:]]
        self.write("/* a remark */ " + PART, "part.glsl")
        self.assertEqual(self.film("out/f%d.png"), "note: kept 4 finished frames\n")
        self.assertEqual(self.frames("out"), whole)
        self.assertEqual([path.stat().st_mtime_ns for path in paths[3:]], untouched)

    def test_any_change_makes_frames_stale(self):
        self.film("f%d.png")
        keys = self.write("0 --set size=.5\n1 --set size=.6", "keys")
        changes = "--set size=.4|--size 48x30|--samples 3|--fov 40|--time 1|--steps 99|--tolerance 1|--plain"
        changes += f"|--shading clay|--pass normal|--transparent|--aperture .1|--entry part|--keyframes {keys}"
        for change in changes.split("|"):
            with self.subTest(change):
                self.assertIn("another scene", self.film("f%d.png", "--assemble", *change.split(), status=1))
        self.write(PART.replace(".3", ".4"), "part.glsl")
        self.assertIn("7 of 7", self.film("f%d.png", "--assemble", status=1))

    def test_no_frame_of_an_older_and_longer_film_is_left(self):
        self.film("out/f%d.png", "--duration", "2")
        self.write("not ours", "out/f99.png")
        self.write(PART.replace(".3", ".4"), "part.glsl")
        self.assertEqual(self.film("out/f%d.png"), "note: removed 14 out-of-date frames\n")
        self.film("fresh/f%d.png")
        self.assertEqual(self.frames("out"), self.frames("fresh") | {"f99.png": b"not ours"})

    def test_a_rerun_completes_a_killed_job(self):
        words = ("--fps", "80", "--samples", "16")
        command = [PROGRAM, "video", "scene.glsl", "-o", "out/f%03d.png", "--device", "cpu", *FILM, *words]
        with subprocess.Popen(command, cwd=self.folder, env=self.environment) as process:
            while process.poll() is None and not (self.folder / "out/f010.png").exists():
                time.sleep(0.001)
            process.kill()
        self.assertIn("kept", self.film("out/f%03d.png", *words))
        self.film("whole/f%03d.png", *words)
        finished = {name: data for name, data in self.frames("out").items() if not name.startswith(".")}
        self.assertEqual(finished, self.frames("whole"))

    def test_shards_of_a_film_assemble(self):
        self.film("a.gif", "--shard", "0/2")
        self.assertIn("3 of 7", self.film("a.gif", "--assemble", status=1))
        self.film("a.gif", "--shard", "1/2")
        self.assertFalse((self.folder / "a.gif").exists())
        self.film("a.gif", "--assemble")
        self.film("b.gif")
        self.assertEqual((self.folder / "a.gif").read_bytes(), (self.folder / "b.gif").read_bytes())

    def test_a_poster_assembles_to_the_same_bytes(self):
        for name in ("a.png", "a.exr"):
            with self.subTest(name):
                words = ("render", "scene.glsl", "-o", name, *POSTER)
                self.isomarch(*words, "--shard", "0/2")
                self.assertIn("1 of 3", self.isomarch(*words, "--assemble", status=1).stderr)
                self.assertIn("kept 2", self.isomarch(*words, "--shard", "0/1").stderr)
                self.assertIn("another scene", self.isomarch(*words, "--assemble", "--time", "1", status=1).stderr)
                self.isomarch(*words, "--assemble")
                assembled = (self.folder / name).read_bytes()
                self.isomarch(*words)
                self.assertEqual(assembled, (self.folder / name).read_bytes())
