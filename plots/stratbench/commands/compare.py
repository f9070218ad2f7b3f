"""`compare`: what changed between two runs, for a terminal, a pull request or a script."""

import json
import math
import statistics
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from stratbench import phrases
from stratbench.analysis.comparison import Comparison, MovedCrossover, NewWinner, compare
from stratbench.analysis.slowdowns import Change
from stratbench.analysis.statistics import NOISE_BAND
from stratbench.errors import BadInputError
from stratbench.model import Result, Run
from stratbench.places import results_at
from stratbench.printing import say, write
from stratbench.quantities import counted, duration, times
from stratbench.reader import read_runs
from stratbench.report.markdown import escape
from stratbench.running.one_point import measure_point, target_of

_MORE_RUNS = 2


@dataclass(frozen=True)
class _Findings:
    old: Sequence[Run]
    new: Sequence[Run]
    comparison: Comparison
    threshold: float
    again: dict[str, float]
    """For each suspect that was measured again, its ratio to the old time then."""

    def _is_settled(self, change: Change) -> bool:
        return change.name in self.again or not change.may_be_the_host

    def _is_cleared(self, change: Change) -> bool:
        return self.again.get(change.name, math.inf) / change.excused <= 1 + self.threshold

    @property
    def suspects(self) -> list[Change]:
        return self.comparison.slowdowns_beyond(self.threshold)

    @property
    def cleared(self) -> list[Change]:
        return [each for each in self.suspects if self._is_cleared(each)]

    @property
    def unconfirmed(self) -> list[Change]:
        return [each for each in self.suspects if not self._is_settled(each)]

    @property
    def slowdowns(self) -> list[Change]:
        return [e for e in self.suspects if self._is_settled(e) and not self._is_cleared(e)]

    @property
    def passed(self) -> bool:
        return not self.slowdowns and not self.comparison.faults


def _measured_again(result: Result, suspects: Sequence[Change]) -> Iterator[tuple[Change, float]]:
    """Each suspect, and the median of its times in several new processes."""
    by_name = {change.name: change for change in suspects}
    for point in result.points:
        cases = [case for case in point.cases if case.name in by_name]
        chosen = [f"--strategy={name}" for name in dict.fromkeys(case.strategy for case in cases)]
        knobs: dict[str, set[str]] = {}
        for case in cases:
            if case.setting is not None:
                knob = result.study.strategies[case.strategy].knob
                knobs.setdefault(knob, set()).add(str(case.setting))
        chosen += [f"--set={knob}={','.join(sorted(values))}" for knob, values in knobs.items()]
        medians: dict[str, list[float]] = {}
        for _ in range(_MORE_RUNS if cases else 0):
            with tempfile.TemporaryDirectory(prefix="stratbench-") as folder:
                target = [*target_of(result), *chosen, "--repetitions=9"]
                again = measure_point(target, result.study, point.values, Path(folder))
            for key in ("gpu", "source_hash", "input_hash"):
                if again.fact(key) != result.fact(key):
                    raise BadInputError(f"--remeasure: {result.path} has another {key} than here")
            for case in again.cases:
                if case.times and case.name in by_name:
                    medians.setdefault(case.name, []).append(statistics.median(case.times))
        yield from ((by_name[name], statistics.median(each)) for name, each in medians.items())


def _ratios_again(new: Run, suspects: Sequence[Change]) -> dict[str, float]:
    return {
        change.name: time / change.old.median
        for result in new.results.values()
        for change, time in _measured_again(result, suspects)
    }


def _change(change: Change, findings: _Findings) -> str:
    again = findings.again.get(change.name)
    return (
        f"{'slower' if change.ratio.value > 1 else 'faster'}: {change.name}: "
        f"{duration(change.old.median)} to {duration(change.new.median)}, "
        f"{phrases.with_interval(change.ratio)} the time"
        + (f"; {times(again)} when measured again" if again else "")
        + ("; unconfirmed" if change.may_be_the_host and not again else "")
    )


def _new_winner(each: NewWinner) -> str:
    names = " to ".join(phrases.short_answer(run.verdict) for run in (each.old, each.new))
    return f"{each.study.name}, {each.study.describe(each.new.point.values)}: {names}"


def _moved(moved: MovedCrossover) -> str:
    either, axis = moved.old or moved.new, moved.along.axis
    assert either is not None
    was, now = (phrases.crossing(c, axis) if c else "absent" for c in (moved.old, moved.new))
    return (
        f"{moved.study.name}, {phrases.along(moved.study, moved.along)}, "
        f"{either.before} to {either.after}: was {was}, now {now}"
    )


def _side(runs: Sequence[Run]) -> str:
    if len(runs) == 1:
        return f"{runs[0].machine} ({runs[0].path})"
    return f"{runs[0].machine} ({len(runs)} runs in {runs[0].path.parent})"


def _sections(findings: _Findings) -> Iterator[tuple[str, list[str]]]:
    """Each has an opening line and a list."""
    found = findings.comparison
    notes = [f"The machine changed: {what}." for what in found.machine_changes]
    yield (
        f"From {_side(findings.old)} to {_side(findings.new)}.",
        [*notes, *(f"Note: {caution}" for caution in found.cautions)],
    )
    yield (
        f"{counted(found.cases, 'case')} in both runs; {found.unmatched:,} in only one. "
        f"A change is listed if over {NOISE_BAND:.0%}, and significant at 5% across all cases.",
        [],
    )
    yield (
        f"Significant changes: {len(found.changes)}",
        [_change(c, findings) for c in found.changes],
    )
    same = found.points - len(found.new_winners) - found.noisy_points
    noisy = f"; too noisy to say at {found.noisy_points}" * bool(found.noisy_points)
    yield (
        f"Winners that changed: {len(found.new_winners)} "
        f"(the same winner or a tie at {same} of {counted(found.points, 'point')}{noisy})",
        [_new_winner(each) for each in found.new_winners],
    )
    yield f"Crossovers that moved: {len(found.moved)}", [_moved(each) for each in found.moved]
    if found.faults:
        faults = [f"{each.kind}: {each.name}: {each.cause}" for each in found.faults]
        yield f"Faults of the new run: {len(faults)}", faults
    if unconfirmed := findings.unconfirmed:
        yield (
            f"Unconfirmed slowdowns, which do not fail the run: {len(unconfirmed)}. Their "
            "strategies are not as slow at other points, so the host or the process may be the "
            "cause. --remeasure settles them.",
            [],
        )
    yield f"Slowdowns beyond {100 * findings.threshold:g}%: {len(findings.slowdowns)}", []


def _as_json(findings: _Findings) -> dict[str, object]:
    found = findings.comparison
    return {
        "passed": findings.passed,
        "threshold": findings.threshold if math.isfinite(findings.threshold) else None,
        "cases": found.cases,
        "unmatched": found.unmatched,
        "machine_changes": found.machine_changes,
        "warnings": found.cautions,
        "changes": [
            {"name": c.name, "old_us": c.old.median, "new_us": c.new.median, "ratio": c.ratio.value}
            for c in found.changes
        ],
        "slowdowns": [change.name for change in findings.slowdowns],
        "unconfirmed": [change.name for change in findings.unconfirmed],
        "cleared": [change.name for change in findings.cleared],
        "faults": [asdict(fault) for fault in found.faults],
        "new_winners": [
            {
                "study": each.study.name,
                "point": each.new.point.values,
                "old": each.old.verdict.unbeaten_names,
                "new": each.new.verdict.unbeaten_names,
            }
            for each in found.new_winners
        ],
    }


def print_comparison(
    old: Path,
    new: Path,
    threshold: float,
    remeasure: bool,
    form: Literal["text", "json", "markdown"],
) -> bool:
    """Returns whether the new run passes."""
    before, after = (read_runs([results_at(side)]) for side in (old, new))
    comparison = compare(before, after)
    again = _ratios_again(after[0], comparison.slowdowns_beyond(threshold)) if remeasure else {}
    findings = _Findings(before, after, comparison, threshold, again)
    if form == "json":
        write(json.dumps(_as_json(findings), indent=2))
        return findings.passed
    if form == "markdown":
        say(f"## stratbench compare: {'passed' if findings.passed else 'failed'}")
    for number, (opening, items) in enumerate(_sections(findings)):
        if form == "markdown":
            lines = ["", escape(opening), *[""] * bool(items), *(f"- {escape(i)}" for i in items)]
        else:
            lines = [*[""] * bool(number), opening, *(f"  {item}" for item in items)]
        for line in lines:
            say(line)
    return findings.passed
