"""`isomarch vr` against a real runtime: Monado, running in the program's own process, with its simulated headset."""

import json
import math
import os
import signal
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
from PIL import ImageGrab

from desktop import virtual_display, wait_until
from support.look import scene
from support.program import PROGRAM, SPHERE, ProgramTest

MANIFEST = Path(os.environ.get("XR_RUNTIME_JSON", "none"))
RUNTIME = json.loads(MANIFEST.read_text())["runtime"] if MANIFEST.is_file() else {}
SIMULATION = {"SIMULATED_ENABLE": "1", "SIMULATED_LEFT": "simple", "SIMULATED_RIGHT": "simple"}
VALIDATION = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
    "XR_ENABLE_API_LAYERS": "XR_APILAYER_LUNARG_core_validation",
    "XR_CORE_VALIDATION_EXPORT_TYPE": "text",
}
IPD, HORIZONTAL_FOV = 0.063, 85  # of the simulated headset
EYE_WIDTH, EYE_HEIGHT = 320, 360  # in its window, at the top left of the screen
FOCUSED = "its controllers are live"

# Each is a ball one metre ahead, on a background. sRGB's 64, 128 and 192 are 0.0513, 0.2159 and 0.5271 in linear light.
BACKGROUND = (64, 64, 64)
BALL = scene(
    "length(p) - 0.1",
    "m.color = vec3(0); m.emission = vec3(0.5271, 0.2159, 0.0513);",
    background="vec3(0.0513)",
)
SHADER = """
void mainImage(out vec4 color, vec2 pixel) { color = vec4(1); }
void mainVR(out vec4 color, vec2 pixel, vec3 from, vec3 to) {
    color = (length(cross(from, to)) < 0.1 ? vec4(64, 128, 192, 255) : vec4(64)) / 255.0;
}
"""


def setUpModule():
    if RUNTIME.get("name") != "Monado":
        print("SKIPPED: there is no OpenXR runtime to test with; see docs/vr.md", file=sys.stderr)
        raise unittest.SkipTest("XR_RUNTIME_JSON does not name Monado")


class MonadoTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.log = self.cache / "log"
        self.environment |= SIMULATION | {"XDG_RUNTIME_DIR": str(self.cache), "XDG_CONFIG_HOME": str(self.cache)}

    def start(self, source, *words):
        command = [PROGRAM, "vr", self.write(source), "--eye=0,0,1", "--target=0,0,0", *words]
        with self.log.open("w") as log:
            self.program = subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=log, stderr=log)
        self.enterContext(self.program)
        self.addCleanup(self.program.kill)

    def wait(self, condition, what):
        def alive_and_met():
            self.assertIsNone(self.program.poll(), self.log.read_text())
            return condition()

        return wait_until(alive_and_met, what, interval=0.2)

    def wait_for_message(self, message, count=1):
        self.wait(lambda: self.log.read_text().count(message) >= count, message)

    def stop(self):
        self.program.send_signal(signal.SIGINT)
        self.program.wait(120)
        self.assertRegex(self.log.read_text(), r"Showed \d+ frames")

    def shows_ball(self, color):
        """Whether both eyes show a ball of this colour, with the parallax of a metre, give or take the head's sway."""
        window = ImageGrab.grab((0, 0, 2 * EYE_WIDTH, EYE_HEIGHT), xdisplay=self.environment["DISPLAY"])
        background, ball = (abs(np.asarray(window, int) - wanted).max(axis=-1) <= 1 for wanted in (BACKGROUND, color))
        left, right = (np.nonzero(eye)[1] for eye in np.hsplit(ball, 2))
        if background.mean() < 0.5 or not 0.9 * len(left) < len(right) < 1.1 * len(left):
            return False
        parallax = (left.mean() - right.mean()) / EYE_WIDTH * 2 * math.tan(math.radians(HORIZONTAL_FOV / 2))
        return abs(parallax - IPD) < 0.005

    def test_a_session_reaches_focus_and_ends_with_both_validation_layers_silent(self):
        self.environment |= VALIDATION | {"XRT_COMPOSITOR_NULL": "1", "VK_LOADER_DEBUG": "layer"}
        result = self.run_program("vr", self.write(SPHERE), "--frames", 8, "--size", "96x96", "--foveate")
        self.assertRegex(result.stderr, "(?i)insert instance layer.*khronos_validation")
        self.assertRegex(result.stderr, f"(?s)96x96 an eye, with depth.*{FOCUSED}.*Showed 8 frames")
        self.assertNotRegex(result.stdout + result.stderr, "VUID|VALID_|SYNC-|Validation (Err|Warn)|XR_ERROR")

    def test_the_eyes_show_the_right_parallax_and_gamma_and_follow_saves(self):
        self.environment |= self.enterContext(virtual_display()) | {"XRT_COMPOSITOR_FORCE_XCB": "1"}
        self.start(BALL, "--size=400x400")
        self.wait(lambda: self.shows_ball((192, 128, 64)), "the ball")
        self.write("\nbroken")
        self.wait_for_message("scene.glsl:2: error")
        self.wait(lambda: self.shows_ball((192, 128, 64)), "the ball to stay")
        self.write(SHADER)
        self.wait(lambda: self.shows_ball((64, 128, 192)), "mainVR")
        self.stop()

    def test_a_headset_that_is_unplugged_is_waited_for(self):
        manifest = {"file_format_version": "1.0.0", "runtime": {"library_path": os.environ["ISOMARCH_MISHAPS"]}}
        self.environment |= {
            "XR_RUNTIME_JSON": str(self.folder / self.write(json.dumps(manifest), "mishaps.json")),
            "MISHAPS_RUNTIME": str(MANIFEST.parent / RUNTIME["library_path"]),
            "XRT_COMPOSITOR_NULL": "1",
        }
        self.start(SHADER, "--size=32x32")
        self.wait_for_message(FOCUSED)
        self.write("", "unplugged")
        self.wait_for_message("Waiting for it")
        (self.folder / "unplugged").unlink()
        self.wait_for_message(FOCUSED, count=2)
        self.stop()
