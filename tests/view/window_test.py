"""The real window, driven under Xvfb. Tests wait for conditions, and hold what it shows to `isomarch render`."""

import os
import select
import shlex
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image, ImageGrab

from desktop import virtual_display, wait_until, wait_until_idle
from support.oversize import SCENES as OVERSIZE
from support.oversize import cap_memory, write_includes
from support.program import PROGRAM, SPHERE, ProgramTest

CAMERA = ("--eye=0,0,3", "--target=0,0,0", "--samples=2")
SIZE = "--size=640x480"
BOX = "float sdf(vec3 p) { return length(max(abs(p) - 0.5, 0.0)) - 0.1; }\n"
BROKEN = "\nfloat sdf(vec3 p) { return missing; }\n"
ADJUSTABLE = """\
uniform float radius = 0.5; // [0.2, 0.8]
uniform bool moved = false;
uniform vec3 tint = vec3(1, 0, 0); // [color]
float sdf(vec3 p) { return length(p - (moved ? 0.3 * tint : vec3(0))) - radius; }
"""
# Places in the window, for that scene.
RADIUS_KNOB, RADIUS_NUMBER, MOVED_TOGGLE, TINT_SWATCH = (152, 214), (260, 195), (262, 239), (250, 267)
PICKER_CORNER, TIMELINE_MIDDLE = (30, 290), (140, 199)
ERROR_CARD, OPEN_SPACE = (400, 16), (450, 240)
# Right of the panel, below an error, and above the status.
UNCOVERED = np.s_[130:390, 300:]


class WindowTest(ProgramTest):
    camera = CAMERA

    @classmethod
    def setUpClass(cls):
        cls.display = cls.enterClassContext(virtual_display())

    def setUp(self):
        super().setUp()
        self.environment |= self.display | {"ISOMARCH_UI_SCALE": "1"}
        self.errors = self.cache / "errors"

    # ---- Driving ----

    def open(self, scene, *words):
        command = [PROGRAM, "view", scene, "--device", self.device, SIZE, *self.camera, *words]
        with self.errors.open("w") as errors:
            self.viewer = subprocess.Popen(
                command, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, stderr=errors, text=True
            )
        self.enterContext(self.viewer)
        self.addCleanup(self.viewer.kill)
        # SDL may replace its first window, so the one to drive is the one that has drawn the panel.
        self.wait(self.find_window, "the window")
        self.xdotool("windowfocus", "--sync", self.window)

    def find_window(self):
        found = self.xdotool("search", "--onlyvisible", "--pid", self.viewer.pid, check=False).split()
        self.window = found[0] if found else None
        return found and (picture := self.capture()) is not None and picture.std() > 1

    def tearDown(self):
        if hasattr(self, "viewer"):
            self.xdotool("key", "ctrl+q")
            self.assertEqual(self.viewer.wait(120), 0, self.errors.read_text())

    def wait(self, condition, what):
        def alive_and_met():
            self.assertIsNone(self.viewer.poll(), self.errors.read_text())
            return condition()

        wait_until(alive_and_met, what)

    def xdotool(self, *words, check=True):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.environment, check=check, capture_output=True, text=True).stdout

    def move(self, place, *words):
        self.xdotool("mousemove", "--window", self.window, *place, *words)

    def drag(self, start, right, down, button=1):
        self.move(start, "mousedown", button)
        self.move((start[0] + right, start[1] + down), "mouseup", button)

    # ---- Observing ----

    def capture(self):
        lines = self.xdotool("getwindowgeometry", "--shell", self.window, check=False).split()
        if not lines:
            return None
        place = {name: int(value) for name, value in (line.split("=") for line in lines)}
        box = (place["X"], place["Y"], place["X"] + place["WIDTH"], place["Y"] + place["HEIGHT"])
        return np.asarray(ImageGrab.grab(box, xdisplay=self.display["DISPLAY"]), np.int16)

    def load(self, name):
        with Image.open(self.folder / name) as image:
            return np.asarray(image.convert("RGB"), int)

    def expected(self, source, *words):
        """What `render` draws of this source."""
        (self.cache / "expected.glsl").write_text(source)
        self.isomarch(
            "render", self.cache / "expected.glsl", "-o", self.cache / "expected.png", SIZE, *self.camera, *words
        )
        return self.load(self.cache / "expected.png")

    def wait_for_picture(self, expected, part=UNCOVERED):
        def shown():
            picture = self.capture()
            return picture.shape == expected.shape and np.abs(picture - expected)[part].max() <= 1

        self.wait(shown, "the expected picture")

    def open_on(self, source, *words):
        self.open(self.write(source), *words)
        self.wait_for_picture(self.expected(source, *words))

    def wait_for_error(self, text):
        """Until the error's dark red card is up and the terminal has the text, or with None, the card is gone."""

        def card_is_up():
            red, green, _ = self.capture()[ERROR_CARD[::-1]]
            return red < 70 and red > green + 15

        self.wait(lambda: card_is_up() == bool(text) and (text or "") in self.errors.read_text(), f"error {text}")

    def screenshot(self):
        """The words of the command that the screenshot key prints."""
        self.xdotool("key", "p")
        self.wait(lambda: select.select([self.viewer.stdout], [], [], 0)[0], "the command")
        self.command = self.viewer.stdout.readline()
        return shlex.split(self.command)

    def option(self, name):
        words = self.screenshot()
        return np.array(words[words.index(name) + 1].split(","), float)

    def settings(self):
        words = self.screenshot()
        return dict(words[i + 1].split("=") for i, word in enumerate(words) if word == "--set")

    # ---- The camera ----

    def test_a_drag_orbits_and_home_returns(self):
        self.open_on(BOX)
        self.drag(OPEN_SPACE, 60, 30)
        eye = self.option("--eye")
        self.assertAlmostEqual(np.linalg.norm(eye), 3, places=4)
        self.assertTrue(eye[0] < -1 and eye[1] > 0.5, eye)
        self.wait_for_picture(self.load("scene-001.png"))
        self.xdotool("key", "Home")
        self.wait_for_picture(self.expected(BOX))

    def test_the_wheel_zooms_and_a_right_drag_looks(self):
        self.open_on(SPHERE)
        self.move(OPEN_SPACE, "click", 4)
        self.drag(OPEN_SPACE, 60, 0, button=3)
        np.testing.assert_allclose(self.option("--eye"), (0, 0, 3 * 0.88), atol=1e-5)
        self.assertGreater(self.option("--target")[0], 0.1)

    def test_a_double_click_orbits_about_the_surface(self):
        self.open_on(SPHERE)
        self.move((360, 200), "click", "--repeat", 2, "--delay", 1, 1)
        self.wait(lambda: self.option("--target").any(), "a new target")
        target = self.option("--target")
        self.assertAlmostEqual(np.linalg.norm(target), 0.5, delta=0.01)
        self.assertTrue((target > 0.1).all(), target)

    def test_flight_slows_near_the_surface(self):
        self.open_on(SPHERE, "--eye=0,0,0.52")

        def fly_a_little():
            self.xdotool("keydown", "w", "sleep", 0.3, "keyup", "w")
            return self.option("--eye")[2] < 0.505

        self.wait(fly_a_little, "the eye to near the surface")
        self.assertGreater(self.option("--eye")[2], 0.499)

    def test_a_scenes_camera_is_followed_until_the_user_moves(self):
        self.camera = ("--samples=2",)
        source = (
            BOX + "#include <isomarch/look.glsl>\nvoid isomarch_camera(inout IsomarchCamera camera) {"
            " camera.eye = vec3(iTime, -3, 1); camera.target = vec3(0); camera.up = vec3(0, 0, 1); }"
        )
        self.open_on(source, "--time=1")
        self.xdotool("key", "shift+Right")
        self.wait_for_picture(self.expected(source, "--time=2"))
        self.write(source := source.replace("-3", "-2"))
        self.wait_for_picture(self.expected(source, "--time=2"))
        self.drag(OPEN_SPACE, 60, 0)
        eye = self.option("--eye")
        self.assertAlmostEqual(eye[2], 1, places=4)
        self.xdotool("key", "shift+Right")
        np.testing.assert_array_equal(self.option("--eye"), eye)
        self.xdotool("key", "Home")
        self.wait_for_picture(self.expected(source, "--time=3"))

    # ---- The panel ----

    def test_widgets_set_parameters_and_leave_the_camera_alone(self):
        self.open_on(ADJUSTABLE)
        self.drag(RADIUS_KNOB, 300, 0)
        self.wait_for_picture(self.expected(ADJUSTABLE, "--set=radius=0.8"))
        self.move(RADIUS_NUMBER, "click", 1, "type", "0.31\r")
        self.move(MOVED_TOGGLE, "click", 1)
        self.move(TINT_SWATCH, "click", 1)
        self.drag(PICKER_CORNER, -25, -25)
        self.assertEqual(self.settings(), {"radius": "0.31", "moved": "true", "tint": "1,1,1"})
        self.wait_for_picture(self.expected(ADJUSTABLE, "--set=radius=0.31", "--set=moved=1", "--set=tint=1"))

    def test_time_scrubs_plays_and_pauses(self):
        source = "float sdf(vec3 p) { return length(p) - 0.5 - 0.2 * sin(iTime); }\n"
        self.open_on(source, "--time=2")
        self.xdotool("key", "shift+Right")
        self.wait_for_picture(self.expected(source, "--time=3"))
        self.move(TIMELINE_MIDDLE, "click", 1)
        scrubbed = self.option("--time")
        self.assertAlmostEqual(scrubbed[0], 5, delta=0.2)
        self.xdotool("key", "space")
        self.wait(lambda: self.option("--time") > scrubbed, "time to pass")
        self.xdotool("key", "space")
        wait_until_idle(self.viewer.pid)

    def test_keys_pick_each_pass_and_show_the_help(self):
        self.open_on(BOX)
        self.xdotool("key", "Tab")
        for key, name in ((2, "depth"), (3, "normal"), (4, "steps"), (5, "slice"), (1, "color")):
            self.xdotool("key", key)
            self.wait_for_picture(picture := self.expected(BOX, "--pass", name), np.s_[:])
        self.xdotool("key", "h")
        self.wait(lambda: self.capture().mean() < picture.mean() / 2, "the help")
        self.xdotool("key", "Escape")
        self.wait_for_picture(picture, np.s_[:])

    def test_a_shadertoy_shader_is_played_and_gets_the_pointer(self):
        self.open_on("void mainImage(out vec4 c, vec2 at) { c = vec4(at / iResolution.xy, iMouse.x / 510.0, 1); }")
        self.move(OPEN_SPACE, "click", 1)
        self.wait(lambda: self.capture()[OPEN_SPACE[::-1]][2] == OPEN_SPACE[0] // 2, "the pointer's place")

    def test_a_click_shows_the_steps_of_its_ray(self):
        def shows_the_normal():
            red, green, _ = np.moveaxis(self.capture(), -1, 0)
            return ((red > 180) & (green < 50)).sum() > 10

        self.open_on(SPHERE)
        self.assertFalse(shows_the_normal())
        self.move((350, 200), "click", 1)
        self.wait(shows_the_normal, "the ray")
        self.xdotool("key", "Escape")
        self.wait(lambda: not shows_the_normal(), "the ray to go")

    def test_a_resized_window_is_drawn_at_its_new_size(self):
        self.open_on(BOX)
        self.xdotool("windowsize", self.window, 901, 555)
        self.wait_for_picture(self.expected(BOX, "--size=901x555"))

    def test_the_panel_scales_with_the_display(self):
        self.environment["ISOMARCH_UI_SCALE"] = "2"
        self.open(self.write(ADJUSTABLE), "--size=1280x900")
        self.wait_for_picture(self.expected(ADJUSTABLE, "--size=1280x900"), np.s_[:700, 600:])
        self.drag([2 * coordinate for coordinate in RADIUS_KNOB], -120, 0)
        self.assertEqual(self.settings(), {"radius": "0.35"})

    # ---- Edits ----

    def test_edits_keep_the_camera_the_parameters_and_the_last_good_picture(self):
        self.open_on(ADJUSTABLE)
        self.drag(RADIUS_KNOB, 300, 0)
        self.drag(OPEN_SPACE, 40, 20)
        view = self.screenshot()[5:]
        self.wait_for_picture(before := self.load("scene-001.png"))
        self.write(BROKEN)
        self.wait_for_error("scene.glsl:2: error:")
        self.wait_for_picture(before)
        edited = ADJUSTABLE.replace("- radius", "- 0.5 * radius")
        (self.folder / self.write(edited, "draft")).rename(self.folder / "scene.glsl")
        self.wait_for_picture(self.expected(edited, *view))
        self.wait_for_error(None)

    def test_a_missing_include_is_awaited_and_then_followed(self):
        (self.folder / "parts").mkdir()
        self.open(self.write('#include "shape.glsl"\n'), "-I", "parts")
        self.wait_for_error("scene.glsl:1: error:")
        for source in (SPHERE, BOX):
            self.write(source, "parts/shape.glsl")
            self.wait_for_picture(self.expected(source))
        self.wait_for_error(None)

    def test_an_endless_loop_at_draw_time_is_shown_like_any_error(self):
        source = ADJUSTABLE.replace("{ return", "{ while (moved && p.x < 1e9) p.x = sin(p.x); return")
        self.open_on(source)
        self.move(MOVED_TOGGLE, "click", 1)
        self.wait_for_error("scene.glsl:4: error:")
        self.move(MOVED_TOGGLE, "click", 1)
        self.wait_for_error(None)

    def test_a_scene_past_any_limit_is_shown_like_any_error(self):
        write_includes(self.folder)
        self.open_on(SPHERE)
        cap_memory(self.viewer.pid)
        for message, text in OVERSIZE.items():
            (self.folder / self.write(text, "draft")).rename(self.folder / "scene.glsl")
            self.wait_for_error(message)
        self.write(SPHERE)
        self.wait_for_error(None)

    # ---- Screenshots, and rest ----

    def test_the_printed_command_draws_the_screenshot_again(self):
        self.write("mine", "it's a scene-001.png")
        source = ADJUSTABLE.replace("- radius", "- radius * SHRINK * cos(iTime)")
        options = ("-D", "SHRINK=(1.0 * 0.9)", "--time=0.3", "--fov=30", "--set=moved=true")
        options += ("--up=1,2,0", "--projection=orthographic", "--aperture=0.1", "--focus=2", "--shading=normals")
        self.open(self.write(source, "it's a scene.glsl"), *options)
        self.wait_for_picture(self.expected(source, *options))
        self.drag(OPEN_SPACE, 37, -11)
        self.screenshot()
        self.assertEqual((self.folder / "it's a scene-001.png").read_text(), "mine")
        (self.folder / "it's a scene-002.png").rename(self.folder / "taken.png")
        path = f"{Path(PROGRAM).parent}:{os.environ['PATH']}"
        subprocess.run(["sh", "-c", self.command], cwd=self.folder, env=self.environment | {"PATH": path}, check=True)
        np.testing.assert_array_equal(self.load("it's a scene-002.png"), self.load("taken.png"))
        self.wait_for_picture(self.load("taken.png"))

    def test_a_long_screenshot_leaves_input_alive_and_can_be_cancelled(self):
        self.open(self.write(BOX), "--samples=1000")
        self.wait(lambda: self.capture()[UNCOVERED][..., 0].std() > 1, "a picture")
        self.xdotool("key", "p", "Escape")
        self.wait(lambda: "cancel" in self.errors.read_text(), "the screenshot to be cancelled")
        self.assertEqual(list(self.folder.iterdir()), [self.folder / "scene.glsl"])

    def test_the_gpu_draws_and_reloads(self):
        self.device = "gpu"
        self.open_on(SPHERE)
        self.write(BOX)
        self.wait_for_picture(self.expected(BOX))

    def test_it_idles_once_refined(self):
        self.open(self.write(BOX), "--samples=16")
        wait_until_idle(self.viewer.pid)
        self.assertLessEqual(np.abs(self.capture() - self.expected(BOX, "--samples=16"))[UNCOVERED].max(), 1)


class HeadlessTest(ProgramTest):
    def test_rendering_loads_no_window_library(self):
        self.environment["LD_DEBUG"] = "files"
        loaded = self.isomarch("render", self.write(SPHERE), "-o", "out.png", "--size=8x8").stderr
        self.assertIn("libc.so", loaded)
        self.assertNotRegex(loaded, "libSDL|libX11|libstb|libcglm")

    def test_no_display_is_a_clear_error(self):
        for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER"):
            self.environment.pop(name, None)
        self.assert_refused(1, "error: cannot open a window", "view", self.write(SPHERE))

    def test_a_missing_scene_opens_no_window(self):
        self.assert_refused(1, "^absent.glsl: error: ", "view", "absent.glsl")
