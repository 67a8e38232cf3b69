"""isomarch video: times, cameras, keyframes and the films that ffmpeg makes."""

import json
import resource
import signal
import subprocess

import numpy as np
from PIL import Image

import pfm
from support.program import SPHERE, ProgramTest

# The one pixel of a depth frame is the distance from the eye, at z = 10, to this wall.
WALL = "float sdf(vec3 p) {{ return p.z - 10. + {}; }}\n"
RANGEFINDER = ("--size", "1x1", "--pass", "depth", "--fov", "0.001", "--eye", "0,0,10", "--target", "0,0,0")
PARAMETERS = "uniform float depth = 1.; uniform int count = 0; uniform bool flag = false;\n"
NOISE = SPHERE + "vec3 isomarch_background(vec3 to) { return fract(1e4 * sin(9e2 * to + 7e2 * to.yzx)); }"
SMALL = ("--size", "48x32", "--samples", "1")


def limit_file_size(size):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return {"preexec_fn": limit}


class VideoTest(ProgramTest):
    def depths(self, scene, *words):
        self.isomarch("video", self.write(scene), "-o", "d%03d.pfm", *RANGEFINDER, *words)
        return [float(pfm.read(path).flat[0]) for path in sorted(self.folder.glob("d*.pfm"))]

    def keyed(self, expression, keyframes, *words):
        return self.depths(PARAMETERS + WALL.format(expression), "--keyframes", self.write(keyframes, "keys"), *words)

    def assert_close(self, actual, expected):
        np.testing.assert_allclose(actual, expected, atol=2e-4)

    def test_frames_have_exact_times(self):
        depths = self.depths(WALL.format("iTime"), "--time", "1", "--duration", "0.2", "--fps", "30000/1001")
        self.assert_close(depths, [1 + frame * 1001 / 30000 for frame in range(6)])

    def test_the_frame_counter_follows_the_rate(self):
        depths = self.depths(WALL.format("1. + float(iFrame) + iTimeDelta"), "--duration", "0.24", "--fps", "12.5")
        self.assert_close(depths, [1.08, 2.08, 3.08])

    def test_a_turntable_goes_once_round_anticlockwise(self):
        ball = "float sdf(vec3 p) { return length(p - vec3(1, 0, 0)) - 2.; }"
        depths = self.depths(ball, "--turntable", "--duration", "1", "--fps", "4")
        self.assert_close(depths, [10 - 3**0.5, 7, 10 - 3**0.5, 9])

    def test_a_frame_is_the_still_of_its_time(self):
        scene = self.write(
            "#include <isomarch/look.glsl>\n"
            "void isomarch_camera(inout IsomarchCamera camera) { camera.eye = vec3(iTime, 1, 3); }\n"
            "float sdf(vec3 p) { return length(p) - 0.5 - 0.2 * iTime; }"
        )
        self.isomarch("video", scene, "-o", "new/100%%-%d.png", "--duration", "1", "--fps", "2", "--size", "48x32")
        self.isomarch("render", scene, "-o", "still.png", "--time", "0.5", "--size", "48x32")
        self.assertEqual((self.folder / "new/100%-1.png").read_bytes(), (self.folder / "still.png").read_bytes())

    def test_keyframes_ease_run_straight_or_hold(self):
        keys = "0 --set depth=1\n1 --set depth=3\n2 linear --set depth=3\n3 hold --set depth=1\n3.5 --set depth=5"
        expected = [1, 1.3125, 2, 2.6875, 3, 3, 3, 3, 3, 2.5, 2, 1.5, 1, 1, 5, 5]
        self.assert_close(self.keyed("depth", keys, "--fps", "4", "--duration", "4"), expected)

    def test_a_smooth_curve_meets_its_keyframes_and_never_overshoots(self):
        values = np.random.default_rng(1).uniform(1, 9, 12)
        keys = "".join(f"{time} --set depth={value}\n" for time, value in enumerate(values))
        spans = np.reshape(self.keyed("depth", keys, "--fps", "8"), (11, 8))
        self.assert_close(spans[:, 0], values[:-1])
        steps = np.diff(np.column_stack([spans, values[1:]]))
        self.assertTrue((steps * np.sign(np.diff(values))[:, None] > -1e-4).all())

    def test_whole_numbers_round_and_switches_wait(self):
        keys = "0 linear --set count=0 --set flag=false\n1 --set count=2 --set flag=true"
        depths = self.keyed("1. + float(count) + (flag ? .5 : 0.)", keys, "--fps", "5", "--duration", "1.2")
        self.assert_close(depths, [1, 1, 2, 2, 3, 3.5])

    def test_camera_keyframes_as_an_editor_saves_them(self):
        keys = "\ufeff# a flight\r\n\r\n0\tlinear --eye 0, 0, 10  # here\r\n1 --eye=0,0,14\r\n"
        self.assert_close(self.keyed("1.", keys, "--fps", "4"), [1, 2, 3, 4])

    def test_bad_keyframes_are_refused_with_their_line(self):
        scene = self.write(PARAMETERS + SPHERE)
        for keys, message in {
            "0 --fov 30\nsoon --fov 40": ":2: error: a keyframe starts with a time",
            "2 --fov 30\n1 --fov 40": ":2: error: 1 seconds is earlier",
            "0 --fov 30 --fov 40": ":1: error: --fov is given twice",
            "0 --eye 1,2": ":1: error: --eye takes three numbers",
            "0 --size 4x4": ":1: error: a keyframe takes --eye",
            "0 --set dept=1": ":1: error: the scene has no parameter 'dept'",
            "# nothing": ": error: it has no keyframes",
        }.items():
            with self.subTest(keys):
                words = ("video", scene, "-o", "f%d.png", "--keyframes", self.write(keys, "keys"), "--no-cache")
                self.assert_refused(1, "^keys" + message, *words)

    def test_an_open_shutter_blurs_the_turntable(self):
        scene = self.write("float sdf(vec3 p) { return length(p - vec3(0, 0, 1)) - .3; }")
        words = ("--turntable", "--eye", "0,0,4", "--target", "0,0,0", "--duration", "1", "--fps", "1", "--transparent")
        widths = []
        for shutter in ("0", "0.25"):
            self.isomarch("video", scene, "-o", "f%d.png", *words, "--size", "48x32", "--shutter", shutter)
            widths.append(np.array(Image.open(self.folder / "f0.png"))[..., 3].any(axis=0).sum())
        self.assertGreater(widths[1], 2 * widths[0])

    def decode(self, name, *options):
        command = ["ffmpeg", "-v", "error", *options, "-i", self.folder / name, "-vsync", "passthrough"]
        pixels = subprocess.check_output([*command, "-f", "rawvideo", "-pix_fmt", "rgba", "-"])
        return np.frombuffer(pixels, np.uint8).reshape(-1, 32, 48, 4).astype(int)

    def test_films_hold_the_frames_at_their_rate(self):
        scene = self.write("float sdf(vec3 p) { return length(p - vec3(iTime, 0, 0)) - .5; }")
        words = (*SMALL, "--duration", "0.6", "--fps", "10", "--shading", "normals")
        self.isomarch("video", scene, "-o", "f%d.png", *words)
        frames = np.array([np.array(Image.open(self.folder / f"f{i}.png").convert("RGBA")) for i in range(6)])
        for name, codec in {"-a:b %d.mp4": "h264", "a.webm": "vp9", "a.GIF": "gif"}.items():
            with self.subTest(name):
                self.isomarch("video", scene, f"--output={name}", *words)
                probe = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_format", self.folder / name]
                facts = json.loads(subprocess.check_output(probe))
                self.assertEqual(facts["streams"][0]["codec_name"], codec)
                self.assertAlmostEqual(float(facts["format"]["duration"]), 0.6)
                self.assertLess(np.abs(self.decode(name) - frames).mean(), 4)

    def test_webm_keeps_transparency(self):
        self.isomarch("video", self.write(SPHERE), "-o", "a.webm", *SMALL, "--duration", "0.1", "--transparent")
        alpha = self.decode("a.webm", "-c:v", "libvpx-vp9")[0, ..., 3]
        self.assertTrue(alpha[0, 0] < 5 and alpha[16, 24] > 250)

    def test_bad_usage(self):
        for words, message in {
            "-o a.png": "must end in .mp4",
            "-o a%s.png": "must end in .mp4",
            "-o a%d%d.png": "must end in .mp4",
            "-o a%d.jpg": "must end in .mp4",
            "-o a.mp4 --size 33x32": "even width",
            "-o a.mp4 --transparent": "no transparency",
            "-o a.gif --fps 60": "at most 50",
            "-o a.mp4 --fps 30/0": "--fps takes",
            "-o a.mp4 --duration 1e9": "10,000,000 frames",
            "-o a.mp4 --shard 2/2": "--shard takes",
            "-o a.mp4 --shard 0/2 --assemble": "takes no --shard",
        }.items():
            with self.subTest(words):
                self.assert_refused(2, message, "video", self.write(SPHERE), *words.split())

    def test_a_missing_ffmpeg_is_named(self):
        self.environment["PATH"] = str(self.folder)
        self.write("an older film", "a.mp4")
        self.assert_refused(1, "^a.mp4: error: .* needs ffmpeg", "video", self.write(SPHERE), "-o", "a.mp4", *SMALL)

    def test_a_write_that_fails_is_an_error_and_loses_nothing(self):
        for name in ("a.mp4", "a.webm", "a.gif", "f%d.png"):
            with self.subTest(name):
                self.write("an older film", name.replace("%d", "0"))
                words = ("video", self.write(NOISE), "-o", name, "--size", "320x240", "--duration", "0.03")
                words += ("--samples", "1")
                self.assert_refused(1, "error: .*File too large", *words, **limit_file_size(20000))
