"""A private X server, for measuring and testing the real window."""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")


@contextmanager
def virtual_display(*options: str) -> Iterator[dict[str, str]]:
    """Runs Xvfb on a free display, and gives the environment variables that send a window there."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1600x1000x24"]
    with subprocess.Popen([*command, "-dpi", "96", *options], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            number = server.stdout.readline().strip()
            if not number:
                raise RuntimeError("Xvfb did not start")
            yield {"DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11"}
        finally:
            server.terminate()


def wait_until(condition: Callable[[], Result | None], what: str, interval: float = 0.05) -> Result:
    """The condition's first true result. The deadline is only there to end a hang."""
    deadline = time.monotonic() + 90
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(interval)
    return result


def wait_until_idle(process: int) -> None:
    """Returns once no thread of the process has run at all for half a second."""

    def switches() -> list[str]:
        try:
            return [thread.read_text() for thread in Path(f"/proc/{process}/task").glob("*/schedstat")]
        except (FileNotFoundError, ProcessLookupError):  # a thread has just ended
            return []

    def slept() -> bool:
        before = switches()
        time.sleep(0.5)
        return bool(before) and switches() == before

    wait_until(slept, "the program to idle")
