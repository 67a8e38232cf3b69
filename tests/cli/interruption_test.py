"""Long work on a terminal: the progress bar, and what a signal leaves behind."""

import os
import pty
import select
import signal
import subprocess

from support.program import PROGRAM, SPHERE, ProgramTest


class InterruptionTest(ProgramTest):
    def read_until(self, terminal, ending):
        shown = b""
        while not shown.endswith(ending):
            self.assertTrue(select.select([terminal], [], [], 120)[0], shown)
            shown += os.read(terminal, 1)
        return shown

    def interrupt(self, number, *words):
        """Waits for the bar of a job that would take hours, sends the signal, and returns the bar."""
        before = self.contents()
        terminal, program_side = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, program_side)
        process = subprocess.Popen(
            [PROGRAM, *words, "--device", self.device],
            cwd=self.folder,
            env=self.environment,
            stderr=program_side,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509 (a background shell ignores it)
        )
        self.addCleanup(process.kill)
        bar = self.read_until(terminal, b" left")
        process.send_signal(number)
        self.assertEqual(process.wait(120), -number)
        if number != signal.SIGKILL:
            self.read_until(terminal, b"\r\033[K")
        self.assertEqual(self.contents(), before)
        return bar

    def test_render_leaves_nothing_behind(self):
        scene = self.write(SPHERE)
        self.write("old", "old.png")
        for number, output in ((signal.SIGINT, "old.png"), (signal.SIGTERM, "new.exr"), (signal.SIGKILL, "new.pfm")):
            with self.subTest(number.name):
                bar = self.interrupt(number, "render", scene, "-o", output, "--samples", "65536")
                self.assertRegex(bar, rb"\A\rRendering \[[#-]{30}\] +\d+%  \d+:\d\d left")

    def test_bench_stops_between_frames(self):
        self.assertIn(b"Timing", self.interrupt(signal.SIGINT, "bench", self.write(SPHERE), "--frames", "1000000"))
