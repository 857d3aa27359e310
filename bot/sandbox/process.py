"""One sandbox process, as the bot sees it. Every call here blocks."""

import contextlib
import json
import os
import subprocess
import sys
import threading
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from pydantic import BaseModel, ValidationError

MEMORY_MIB = 64
_WALL_SECONDS = 5.0  # Beyond a script's own limit, which counts only time on the processor.
_LONGEST_ANSWER = 4 * 2**20  # Bytes.
_NEEDED_TO_START = ("SYSTEMROOT", "LD_LIBRARY_PATH")  # The rest of the environment may hold keys.


class Answer(BaseModel):
    value: str = ""
    error: str = ""  # The engine's own words. What earlier scripts defined is lost with it.
    seconds: float


@cache
def engine_folder() -> Path | None:
    """Gives where the engine is installed, without loading it."""
    spec = find_spec("quickjs")
    return Path(spec.origin).parents[1] if spec and spec.origin else None


class Process:
    """Starts on first use, and again after it has had to be ended."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None

    def run(self, script: str, result: str, seconds: float, is_first: bool) -> Answer:
        """Runs a script and its promises, and then gives the text that `result` comes to.

        A first script finds nothing of those before it.
        """
        request = {"script": script, "result": result, "is_first": is_first}
        line = json.dumps(request | {"seconds": seconds, "bytes": MEMORY_MIB * 2**20}) + "\n"
        try:
            answer = self._exchange(line.encode(), seconds + _WALL_SECONDS)
        except OSError:
            answer = b""
        try:
            return Answer.model_validate_json(answer)
        except ValidationError:
            self.close()
            error = "out of memory" if len(answer) >= _LONGEST_ANSWER else "interrupted"
            return Answer(error=error, seconds=seconds)

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            with contextlib.suppress(OSError), child:
                child.kill()

    def _exchange(self, line: bytes, seconds: float) -> bytes:
        if self._child and self._child.poll() is not None:
            self.close()
        child = self._child = self._child or _start()
        assert child.stdin and child.stdout
        watchdog = threading.Timer(seconds, child.kill)
        watchdog.start()
        try:
            child.stdin.write(line)
            child.stdin.flush()
            return child.stdout.readline(_LONGEST_ANSWER)
        finally:
            watchdog.cancel()


def _start() -> "subprocess.Popen[bytes]":
    program = Path(__file__).with_name("child.py")
    return subprocess.Popen(
        [sys.executable, "-I", "-S", str(program), str(engine_folder())],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ},
    )
