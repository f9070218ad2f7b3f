"""`compare`: what changed between two runs, for a terminal, a pull request or a script."""

import json
import math
import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from stratbench.building.build_options import BuildOptions
from stratbench.building.script import script_and_race
from stratbench.places import results_at
from stratbench.printing import say, write
from stratbench.running.child import Standby
from stratbench.running.measure import Effort, measure, result_path
from stratbench.running.request import Request
from stratbench.running.supervisor import DEADLINE_SECONDS
from stratbench.running.targets import built_targets
from stratbench.running.turns import Program, Turns, until_decided
from stratbench_plots.analysis.comparison import compare
from stratbench_plots.analysis.ruling import Ruling
from stratbench_plots.errors import BadInputError
from stratbench_plots.reader import gather_run, read_result, read_runs
from stratbench_plots.report.markdown import escape
from stratbench_plots.words import changes

Form = Literal["text", "json", "markdown"]

EXIT_STATUS = {"passed": 0, "failed": 1, "undecided": 3}


@dataclass(frozen=True)
class Terms:
    threshold: float
    budget: float
    """The seconds for measuring again."""


def _is_source(side: Path) -> bool:
    return side.suffix == ".cu" or script_and_race(str(side)) is not None


def is_code(side: Path) -> bool:
    """A binary starts with the mark of an ELF file."""
    if _is_source(side) or not side.is_file():
        return _is_source(side)
    with side.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def rule_on_results(old: Path, new: Path, terms: Terms, remeasure: bool) -> Ruling:
    before, after = (read_runs([results_at(side)]) for side in (old, new))
    ruling = Ruling(before, after, compare(before, after), terms.threshold)
    if not remeasure and ruling.outcome != "undecided":
        return ruling
    studies = [
        Turns.for_stored(sides, ruling.suspects_in(sides))
        for sides in ruling.comparison.studies
        if remeasure or not sides.is_same_code
    ]
    retrials, why_not = until_decided(studies, terms.threshold, terms.budget)
    ruling = replace(ruling, retrials=retrials, why_not_again=why_not)
    if remeasure and why_not and not retrials and ruling.outcome != "undecided":
        raise BadInputError(f"--remeasure: {why_not}")
    return ruling


def _for_the_old_side(options: BuildOptions, old: Path, new: Path) -> BuildOptions:
    """Paths are typed for the new file. The old one gets its own copies, where it has them."""

    def moved(paths: Sequence[Path]) -> list[Path]:
        beside_old = ((old.parent / os.path.relpath(path, new.parent), path) for path in paths)
        return [own if own.exists() else typed for own, typed in beside_old]

    return replace(
        options,
        sources=moved(options.sources),
        include_folders=moved(options.include_folders),
        library_folders=moved(options.library_folders),
    )


def _measured(side: Path, options: BuildOptions, request: Request, folder: Path) -> Program:
    name = str(side if _is_source(side) else side.resolve())
    standby = Standby()
    (plan,) = replace(request, targets=built_targets([name], options)).plans(standby)
    # Without the GPU, only the CPU's variants would be compared, and slower kernels would pass.
    plan = replace(plan, arguments=[*plan.arguments, *["--require-gpu"] * plan.needs_gpu])
    folder.mkdir()
    measure([plan], folder, Effort(DEADLINE_SECONDS, narrow=False, budget=None), standby)
    return Program(replace(read_result(result_path(folder, plan)), path=side), plan.command)


def rule_on_code(
    old: Path, new: Path, terms: Terms, options: BuildOptions, request: Request
) -> Ruling:
    """A whole run of each checks it and picks its settings. Then they take turns."""
    with tempfile.TemporaryDirectory(prefix="stratbench-") as folder:
        was = _measured(old, _for_the_old_side(options, old, new), request, Path(folder) / "old")
        now = _measured(new, options, request, Path(folder) / "new")
    before, after = ([gather_run(each.result.path, [each.result])] for each in (was, now))
    ruling = Ruling(before, after, compare(before, after), terms.threshold)
    if ruling.comparison.faults:
        return ruling
    turns = Turns(was, now, ruling.comparison.studies[0].pairs)
    _, why_not = until_decided([turns], terms.threshold, terms.budget)
    # A time that has had no turn is still open.
    return replace(ruling, retrials=turns.retrials, why_not_again=why_not)


def _as_json(ruling: Ruling) -> dict[str, object]:
    found = ruling.comparison
    return {
        "passed": ruling.outcome == "passed",
        "outcome": ruling.outcome,
        "threshold": ruling.threshold if math.isfinite(ruling.threshold) else None,
        "cases": found.cases,
        "unmatched": found.unmatched,
        "gone": found.gone,
        "new": found.added,
        "machine_changes": changes.machine_changes(found),
        "warnings": changes.cautions(found),
        "changes": [
            {"name": c.name, "old_us": c.old.median, "new_us": c.new.median, "ratio": c.ratio.value}
            for c in ruling.changes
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


def print_ruling(ruling: Ruling, form: Form) -> None:
    if form == "json":
        write(json.dumps(_as_json(ruling), indent=2))
        return
    if form == "markdown":
        say(f"## stratbench compare: {ruling.outcome}")
    for number, (opening, items) in enumerate(changes.sections(ruling)):
        if form == "markdown":
            lines = ["", escape(opening), *[""] * bool(items), *(f"- {escape(i)}" for i in items)]
        else:
            lines = [*[""] * bool(number), opening, *(f"  {item}" for item in items)]
        for line in lines:
            say(line)
    if form == "text":
        say()
        say(f"Outcome: {ruling.outcome}.")
