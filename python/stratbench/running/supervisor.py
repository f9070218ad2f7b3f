"""Runs one study in a child process, and starts it again without a case that killed it."""

import json
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from stratbench.printing import write
from stratbench.running.child import Child, Standby
from stratbench_plots.analysis.narrowing import WantedPoint
from stratbench_plots.errors import BadInputError
from stratbench_plots.model import FAILURES
from stratbench_plots.quantities import plain_digits

DEADLINE_SECONDS = 30
"""That of one run, unless the user gives another."""

# The binary gives each of a case's runs a deadline. This one is for a binary that has stopped
# altogether, so it allows for a case's dozen runs, or for making a point's inputs.
_DEADLINES_OF_SILENCE = 15
_START_UP_SECONDS = 30
_WAITING = b'{"waiting":true}'


@dataclass(frozen=True)
class _Word:
    """The step that a binary was in and, if it died there, a result's `reason` and the cause."""

    step: str
    reason: str
    cause: str

    @property
    def is_skip(self) -> bool:
        """Whether the harness tried something on the code that the code need not survive."""
        return self.reason not in ("", *FAILURES)

    def is_news_after(self, earlier: Iterable["_Word"]) -> bool:
        return not self.is_skip and all(each.cause != self.cause for each in earlier)

    @staticmethod
    def left_in(breadcrumb: Path) -> "_Word":
        word = breadcrumb.read_bytes().partition(b"\0")[0].decode(errors="replace")
        step, _, record = word.partition("\n")
        reason, _, cause = record.partition(" ")
        return _Word(step, reason, cause)


def _ignore(*_: object) -> None:
    pass


@dataclass(frozen=True)
class Supervisor:
    binary: Path
    arguments: Sequence[str]
    out: Path
    deadline: float
    on_point: Callable[[str, int], None] = _ignore
    """Told each finished point's label and its number of cases."""
    on_step: Callable[[str], None] = _ignore
    """Told the case under way, in each second in which the binary says nothing."""
    on_death: Callable[[str, str], None] = _ignore
    """Told the case and the cause."""
    more_points: Callable[[], list[WantedPoint]] | None = None
    """Asked whenever the binary has measured all that it was given."""
    end: float | None = None
    """When the budget is over, on the monotonic clock."""
    folder: str = "."
    standby: Standby = field(default_factory=Standby)
    shown: set[str] = field(default_factory=set)
    """A user's set-up is called many times, and what it prints is shown once."""

    def run(self) -> bool:
        """Returns whether every case that ran gave the right answer."""
        failed: dict[str, _Word] = {}
        with tempfile.TemporaryDirectory(prefix="stratbench-") as scratch:
            while True:
                status, word = self._attempt(Path(scratch), failed)
                if status == 2:
                    raise BadInputError(word.cause)
                if not word.step and status in (0, 1) and not word.reason:
                    return status == 0
                if word.is_news_after(failed.values()):
                    self.on_death(word.step or self.binary.name, word.cause)
                if not word.step or word.step in failed:
                    return False
                failed[word.step] = word

    def _attempt(self, scratch: Path, failed: dict[str, _Word]) -> tuple[int, _Word]:
        """The exit status and, if the binary died, the step that it died in and why."""
        breadcrumb = scratch / "breadcrumb"
        breadcrumb.write_bytes(b"")
        command = [str(self.binary), *self.arguments, "--events", "--resume"]
        command += [f"--benchmark_out={self.out}", f"--breadcrumb={breadcrumb}"]
        command += [f"--deadline={self.deadline}"]
        command += [f"--failed={each.step}={each.reason} {each.cause}" for each in failed.values()]
        command += ["--more-points"] if self.more_points else []
        if self.end is not None:
            command += [f"--budget={max(self.end - time.monotonic(), 0):.3f}"]
        child = self.standby.start(command, self.folder)
        try:
            if not self.more_points:
                child.tell_no_more()
            answered = self._follow(child, breadcrumb)
        finally:
            said = child.end().decode(errors="replace").splitlines()
            self.out.with_name(f"{self.out.name}.part").unlink(missing_ok=True)

        word = _Word.left_in(breadcrumb)
        status = child.process.returncode
        if not answered:
            word = replace(word, reason="hang", cause="hung: the process stopped responding")
        elif word.reason:
            # The binary foresaw this end, and left word of its cause.
            status = 1
        elif status < 0:
            word = replace(word, reason="crash", cause=f"crashed: {signal.strsignal(-status)}")
        elif said and said[-1].startswith("error: "):
            word = replace(word, reason="error", cause=said.pop().removeprefix("error: "))
        elif word.step or status not in (0, 1):
            # A strategy that calls exit(2) has not found a fault in the user's arguments.
            cause = f"crashed: it ended the process with status {status}"
            status, word = 1, replace(word, reason="crash", cause=cause)
        for line in [] if word.is_skip else said:
            if not line.startswith(f"{word.step}: "):
                self._show(line)
        return status, word

    def _show(self, line: str) -> None:
        if line not in self.shown:
            self.shown.add(line)
            write(line, err=True)

    def _follow(self, child: Child, breadcrumb: Path) -> bool:
        """Passes on the child's events until it ends. Returns False if it falls silent first."""
        patience = _DEADLINES_OF_SILENCE * self.deadline + _START_UP_SECONDS
        last_sign, last_stamp, pending = time.monotonic(), 0, b""
        asked: set[WantedPoint] = set()
        while time.monotonic() - last_sign < patience:
            if (piece := child.read(1)) is not None:
                if not piece:
                    self._pass_on(pending)
                    try:
                        child.process.wait(patience)
                    except subprocess.TimeoutExpired:
                        break
                    return True
                *lines, pending = (pending + piece).split(b"\n")
                for line in lines:
                    self._pass_on(line.removesuffix(_WAITING))
                    if line.endswith(_WAITING):
                        self._answer(child, asked)
            elif step := _Word.left_in(breadcrumb).step:
                self.on_step(step)
            if (stamp := breadcrumb.stat().st_mtime_ns) != last_stamp:
                last_sign, last_stamp = time.monotonic(), stamp
        return False

    def _answer(self, child: Child, asked: set[WantedPoint]) -> None:
        """A point that the binary refused, or could not time, is not asked for again."""
        assert self.more_points is not None
        wanted = [each for each in self.more_points() if each not in asked]
        asked.update(wanted)
        child.tell([asdict(each) | {"value": plain_digits(each.value)} for each in wanted])

    def _pass_on(self, line: bytes) -> None:
        """A user's strategy may print too."""
        printed, marker, rest = line.partition(b'{"finished":')
        if printed:
            self._show(printed.decode(errors="replace"))
        if marker:
            event = json.loads(marker + rest)
            self.on_point(event["finished"], event["cases"])
