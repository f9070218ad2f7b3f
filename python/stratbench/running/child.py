"""A study binary while it runs."""

import json
import os
import select
import signal
import subprocess
import tempfile
import time
import weakref
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from stratbench.racing.standing_by import MAY_STAND_BY, STANDING_BY


def _stop(process: "subprocess.Popen[bytes]") -> None:
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)


class Child:
    def __init__(
        self, command: Sequence[str | Path], folder: str = ".", settings: Mapping[str, str] = {}
    ) -> None:
        with ExitStack() as stack:
            self._errors = stack.enter_context(tempfile.TemporaryFile())
            # In a session of its own, so that Ctrl-C reaches only us and is not taken for a crash.
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors,
                bufsize=0, start_new_session=True, cwd=folder, env={**os.environ, **settings},
            )  # fmt: skip
            stack.enter_context(self.process)
            stack.callback(_stop, self.process)
            self._clean_up = weakref.finalize(self, stack.pop_all().close)

    def tell(self, message: object) -> None:
        assert self.process.stdin is not None
        # One that has died meanwhile is noticed when its output ends.
        with suppress(BrokenPipeError):
            self.process.stdin.write(json.dumps(message).encode() + b"\n")

    def tell_no_more(self) -> None:
        assert self.process.stdin is not None
        self.process.stdin.close()

    def read(self, seconds: float) -> bytes | None:
        """What it prints next: None if that takes longer, and nothing once its output has ended."""
        assert self.process.stdout is not None
        if not select.select([self.process.stdout], [], [], seconds)[0]:
            return None
        return os.read(self.process.stdout.fileno(), 65536)

    def end(self) -> bytes:
        """Kills it if it still runs, and returns its standard error."""
        _stop(self.process)
        self._errors.seek(0)
        said = self._errors.read()
        self._clean_up()
        return said


class Standby:
    """A script takes seconds to import its frameworks, so the process that has planned a run may
    stay to measure it. A compiled binary does not take up the offer."""

    def __init__(self) -> None:
        self._child: Child | None = None

    def ask(
        self, command: Sequence[str | Path], seconds: float
    ) -> "subprocess.CompletedProcess[bytes]":
        child, printed = Child(command, settings={MAY_STAND_BY: "1"}), b""
        end = time.monotonic() + seconds
        while piece := child.read(max(end - time.monotonic(), 0)):
            printed += piece
            if printed.endswith(STANDING_BY):
                self._child = child
                return subprocess.CompletedProcess(command, 0, printed, b"")
        status = child.process.wait(max(end - time.monotonic(), 0))
        return subprocess.CompletedProcess(command, status, printed, child.end())

    def start(self, command: Sequence[str], folder: str) -> Child:
        child, self._child = self._child, None
        if child is None:
            return Child(command, folder)
        child.tell(command[1:])
        return child
