"""`compare`: what changed between two runs, for a terminal, a pull request or a script."""

import json
import math
import statistics
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from stratbench.places import results_at
from stratbench.printing import say, write
from stratbench.running.one_point import measure_point, recipe_of
from stratbench_plots.analysis.comparison import Ruling, compare
from stratbench_plots.analysis.slowdowns import Change
from stratbench_plots.errors import BadInputError
from stratbench_plots.model import Result, Run
from stratbench_plots.reader import read_runs
from stratbench_plots.report.markdown import escape
from stratbench_plots.words import changes

_MORE_RUNS = 2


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
                recipe = recipe_of(result)
                target = replace(recipe, words=[*recipe.words, *chosen, "--repetitions=9"])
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


def _as_json(ruling: Ruling) -> dict[str, object]:
    found = ruling.comparison
    return {
        "passed": ruling.passed,
        "threshold": ruling.threshold if math.isfinite(ruling.threshold) else None,
        "cases": found.cases,
        "unmatched": found.unmatched,
        "machine_changes": changes.machine_changes(found),
        "warnings": changes.cautions(found),
        "changes": [
            {"name": c.name, "old_us": c.old.median, "new_us": c.new.median, "ratio": c.ratio.value}
            for c in found.changes
        ],
        "slowdowns": [change.name for change in ruling.slowdowns],
        "unconfirmed": [change.name for change in ruling.unconfirmed],
        "cleared": [change.name for change in ruling.cleared],
        "faults": [
            {"kind": each.kind, "name": each.name, "cause": changes.cause(each)}
            for each in found.faults
        ],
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
    ruling = Ruling(before, after, comparison, threshold, again)
    if form == "json":
        write(json.dumps(_as_json(ruling), indent=2))
        return ruling.passed
    if form == "markdown":
        say(f"## stratbench compare: {'passed' if ruling.passed else 'failed'}")
    for number, (opening, items) in enumerate(changes.sections(ruling)):
        if form == "markdown":
            lines = ["", escape(opening), *[""] * bool(items), *(f"- {escape(i)}" for i in items)]
        else:
            lines = [*[""] * bool(number), opening, *(f"  {item}" for item in items)]
        for line in lines:
            say(line)
    return ruling.passed
