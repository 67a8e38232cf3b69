"""Runs isomarch and the yardstick with the same view and the same number of threads."""

import json
import os
import subprocess
import sys
import time
from argparse import Namespace
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

YARDSTICK = Path(__file__).resolve().parent / "yardstick.py"
Word = str | Path | int


class ProgramError(Exception):
    """A program failed on one scene."""


@dataclass
class Result:
    output: str
    messages: str
    seconds: float
    megabytes: float


@dataclass
class Programs:
    settings: Namespace
    scratch: Path
    devices: set[str] = field(default_factory=set)
    """The devices and drivers that the programs have named."""

    def view(self) -> list[Word]:
        return [f"--{name}={getattr(self.settings, name)}" for name in ("size", "eye", "target", "fov", "far", "time")]

    def isomarch(self, *words: Word, plain: bool | None = None, own_camera: bool = False) -> Result:
        """Options among the words override the settings, as does `plain`."""
        settings = self.settings
        options: list[Word] = ["--device", "gpu" if settings.gpu else "cpu", "--threads", settings.threads]
        options += [f"--size={settings.size}"] if own_camera else self.view()
        if settings.cpu:
            options += ["--cpu", settings.cpu]
        if settings.plain if plain is None else plain:
            options += ["--plain"]
        return self.run([settings.isomarch, words[0], *options, *words[1:]], {"XDG_CACHE_HOME": str(self.scratch)})

    def yardstick(self, *words: Word, timed: bool = False, cold: bool = False) -> Result:
        """Only timed runs go to the GPU: the judge stays on Mesa, which alone zeroes unset variables."""
        on_gpu = timed and self.settings.gpu
        environment = {"LP_NUM_THREADS": str(self.settings.threads), "XDG_CACHE_HOME": str(self.scratch)}
        if cold:
            environment |= {"MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0"}
        if self.settings.mesa and not on_gpu:
            environment["LD_LIBRARY_PATH"] = f"{self.settings.mesa}/lib"
            environment["__EGL_VENDOR_LIBRARY_FILENAMES"] = (
                f"{self.settings.mesa}/share/glvnd/egl_vendor.d/50_mesa.json"
            )
        command: list[Word] = [sys.executable, YARDSTICK, *words, *self.view()]
        return self.run([*command, "--gpu"] if on_gpu else command, environment)

    def figures(self, result: Result) -> Any:
        """The JSON object that a program printed."""
        figures = json.loads(result.output)
        self.devices.add(figures.get("device") or figures["driver"])
        return figures

    def run(self, command: list[Word], environment: dict[str, str]) -> Result:
        # GNU time reports the peak, because a child of this process would inherit this process's own.
        peak = self.scratch / "peak"
        words = [str(word) for word in ("time", "--quiet", "--format=%M", "--output", peak, *command)]
        start = time.perf_counter()
        process = subprocess.run(words, env=os.environ | environment, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - start
        # The judge exits with 1 on a verdict against us, and still prints its figures.
        if process.returncode != 0 and not process.stdout:
            raise ProgramError(process.stderr.strip() or f"exit status {process.returncode}")
        return Result(process.stdout, process.stderr, seconds, int(peak.read_text()) * 1024 / 1e6)
