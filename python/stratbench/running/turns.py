"""Times the cases of a comparison again, in new processes of the old and the new code by turns."""

import math
import statistics
import tempfile
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from stratbench.printing import note
from stratbench.running.binaries import built_studies
from stratbench.running.recipes import recall
from stratbench.running.supervisor import DEADLINE_SECONDS, Supervisor
from stratbench_plots.analysis.comparison import Sides
from stratbench_plots.analysis.retrial import LEAST_TURNS, Retrial
from stratbench_plots.analysis.slowdowns import Change
from stratbench_plots.errors import BadInputError
from stratbench_plots.model import Case, Result
from stratbench_plots.quantities import counted
from stratbench_plots.reader import read_result

_MOST_TURNS = 40
_MUST_MATCH = {"gpu": "GPU", "source_hash": "code", "input_hash": "input"}


class CannotRunError(Exception):
    """The code of a result cannot be run on this machine as it was."""


@dataclass(frozen=True)
class Program:
    """The code that a result was measured with."""

    result: Result
    command: Sequence[str]
    folder: str = "."
    shown: set[str] = field(default_factory=set)

    @staticmethod
    def of(result: Result) -> "Program":
        if recipe := recall(result):
            return Program(result, recipe.command, recipe.folder)
        binary = built_studies().get(result.study.name)
        return Program(result, [str(binary)] if binary else [])

    def cases(self, names: Collection[str]) -> dict[str, Case]:
        if not self.command:
            raise CannotRunError(f"{self.result.path} was not measured on this machine")
        flags = [f"--case={name}" for name in dict.fromkeys(names)]
        flags += ["--benchmark_repetitions=9", *["--cold"] * self.result.is_cold]
        with tempfile.TemporaryDirectory(prefix="stratbench-") as folder:
            out = Path(folder) / "again.json"
            binary, *arguments = self.command
            supervisor = Supervisor(
                Path(binary), [*arguments, *flags], out, DEADLINE_SECONDS,
                folder=self.folder, shown=self.shown,
            )  # fmt: skip
            try:
                supervisor.run()
                again = read_result(out)
            except (OSError, BadInputError) as error:
                raise CannotRunError(f"the code of {self.result.path} no longer runs") from error
        for key, what in _MUST_MATCH.items():
            if again.fact(key) != self.result.fact(key):
                raise CannotRunError(f"{self.result.path} has another {what} than there is here")
        return {case.name: case for case in again.cases}


def _time(change: Change, case: Case | None) -> float | None:
    samples = case and (case.gpu_times if change.resource == "gpu alone" else case.times)
    return statistics.median(samples) if samples else None


class Turns:
    """For one study."""

    def __init__(self, old: Program | None, new: Program, changes: Sequence[Change]) -> None:
        self._old = old
        self._new = new
        self._changes = changes
        self._taken = 0
        self.retrials = {change.name: Retrial() for change in changes}

    @staticmethod
    def for_stored(sides: Sides, changes: Sequence[Change]) -> "Turns":
        """If the code is the same, what has changed is the machine, and that cannot be undone."""
        old = None if sides.is_same_code else Program.of(sides.old[0])
        return Turns(old, Program.of(sides.new[0]), changes)

    def _old_cases(self, changes: Sequence[Change]) -> dict[str, Case]:
        """Code that has been edited since is known only by its stored times."""
        try:
            return self._old.cases([each.old_case for each in changes]) if self._old else {}
        except CannotRunError:
            if self._taken > 0:
                raise
            self._old = None
            return {}

    def take(self, open_names: Collection[str]) -> None:
        """The side that goes first changes with each turn."""
        if not (changes := [each for each in self._changes if each.name in open_names]):
            return
        old_is_first = self._taken % 2 == 1
        was = self._old_cases(changes) if old_is_first else {}
        now = self._new.cases([each.new_case for each in changes])
        was = was if old_is_first else self._old_cases(changes)
        for change in changes:
            stored = change.old.median * change.excused
            before = _time(change, was.get(change.old_case)) if self._old else stored
            after = _time(change, now.get(change.new_case))
            if before is None or after is None:
                raise CannotRunError(f"{change.name} got no time when it was measured again")
            self.retrials[change.name].gaps.append(math.log(after / before))
            self.retrials[change.name].has_one_old_run = self._old is None
        self._taken += 1


def until_decided(
    studies: Sequence[Turns], threshold: float, budget: float
) -> tuple[dict[str, Retrial], str]:
    """Returns the retrials, and why they could not go on, if so. One slowdown decides it all."""
    retrials = {name: each for turns in studies for name, each in turns.retrials.items()}
    end = time.monotonic() + budget
    for turn in range(_MOST_TURNS):
        findings = {name: each.finding(threshold, len(retrials)) for name, each in retrials.items()}
        still_open = {name for name, finding in findings.items() if finding == "open"}
        is_late = turn >= LEAST_TURNS and time.monotonic() > end
        if "slower" in findings.values() or not still_open or is_late:
            return retrials, ""
        note(f"Turn {turn + 1}: measuring {counted(len(still_open), 'time')} again.")
        try:
            for turns in studies:
                turns.take(still_open)
        except CannotRunError as error:
            return {name: each for name, each in retrials.items() if each.gaps}, str(error)
    return retrials, f"they are too noisy, or too near the threshold, for {_MOST_TURNS} turns"
