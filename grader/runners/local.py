"""The runner for a student's own machine: each instance is a process of their own Python.

It is no sandbox. It only keeps an endless loop, or an exit, from taking the tests with it.
"""

import contextlib
import json
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from grader.judge.runner import AskHelper, Response, Trap

MOST_FUEL = 3_000_000_000  # Five million lines. A student who waits at home must get an answer.
MEMORY = 512 << 20  # Bytes, for each instance.
PATIENCE = 10  # Seconds, for a request whose few lines are each very slow.
_START = (
    f"import sys; sys.path.insert(0, sys.argv[1]); import {__name__}_guest as g; g.main({MEMORY})"
)
# As in the sandbox, there is only the standard library to import.
_COMMAND = [sys.executable, "-I", "-S", "-c", _START, str(Path(__file__).resolve().parents[2])]


class LocalRunner:
    """It starts each process ahead of need, in a temporary folder. `close` ends them all."""

    def __init__(self) -> None:
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._instances: list[LocalInstance] = []  # The last one has not been handed out.

    def start(self) -> "LocalInstance":
        if self._folder is None:
            self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            self._instances.append(LocalInstance(self._folder.name))
        self._instances.append(LocalInstance(self._folder.name))
        return self._instances[-2]

    def close(self) -> None:
        while self._instances:
            self._instances.pop().close()
        if self._folder:
            self._folder.cleanup()
            self._folder = None


class LocalInstance:
    """It keeps the contract of `judge.runner.Instance`. `local_guest.py` is the other end."""

    def __init__(self, folder: str) -> None:
        self.alive = True
        self.reached = -1
        self.ask_helper: AskHelper | None = None  # At home there is no reference to ask.
        self._is_too_slow = False
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            _COMMAND, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, cwd=folder
        )

    def request(self, name: str, fuel: int, /, **arguments: object) -> Response:
        fuel = min(fuel, MOST_FUEL)
        alarm = threading.Timer(PATIENCE, self._give_up)
        alarm.start()
        try:
            response = self._exchange(json.dumps([name, fuel, arguments]))
        finally:
            alarm.cancel()
        if response is None:
            status = self._process.wait()
            trap = Trap.EXIT if status in range(256) else Trap.OTHER
            response = Response(Trap.FUEL, fuel) if self._is_too_slow else Response(trap, 0)
            self.close()
        return response

    def _exchange(self, request: str) -> Response | None:
        """None means that the process ended without a response."""
        assert self._process.stdin and self._process.stdout
        with contextlib.suppress(OSError, ValueError):
            self._process.stdin.write(request.encode() + b"\n")
            self._process.stdin.flush()
            for line in self._process.stdout:
                news, content, used = json.loads(line)
                if news == "reached":
                    self.reached = content
                    continue
                if news != "done":
                    self.close()
                return Response(Trap[content] if news == "trap" else content, used)
            return None
        self._process.kill()
        return None

    def _give_up(self) -> None:
        self._is_too_slow = True
        self._process.kill()

    def close(self) -> None:
        if self.alive:
            self.alive = False
            with contextlib.suppress(OSError), self._process:
                self._process.kill()
