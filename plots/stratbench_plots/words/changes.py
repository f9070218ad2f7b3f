"""What changed between two runs, in sentences."""

from collections.abc import Iterator, Sequence

from stratbench_plots.analysis.comparison import (
    Comparison,
    MovedCrossover,
    NewWinner,
    Sides,
)
from stratbench_plots.analysis.faults import Fault
from stratbench_plots.analysis.ruling import Ruling
from stratbench_plots.analysis.slowdowns import Change
from stratbench_plots.analysis.statistics import NOISE_BAND
from stratbench_plots.model import Run
from stratbench_plots.quantities import counted, duration, times
from stratbench_plots.words import phrases
from stratbench_plots.words.warnings import warnings

_MOST_NAMES = 20
_MACHINE = {"gpu": "GPU", "cpu": "CPU", "num_cpus": "cores", "link": "link", "driver": "driver"}


def machine_changes(comparison: Comparison) -> list[str]:
    facts = (
        (what, sides.old[0].fact(key), sides.new[0].fact(key))
        for sides in comparison.studies
        for key, what in _MACHINE.items()
    )
    changes = (f"{what} from {was} to {now}" for what, was, now in facts if "" != was != now != "")
    return list(dict.fromkeys(changes))


def _cautions(sides: Sides) -> Iterator[str]:
    before, after = sides.old[0], sides.new[0]
    for key, what in (("input_hash", "input"), ("source_hash", "code")):
        if before.fact(key) != after.fact(key):
            yield f"the two runs measured different {what}."
    if before.is_cold != after.is_cold:
        yield f"the old run had a {before.cache}, and the new a {after.cache}."
    for which, results in (("old", sides.old), ("new", sides.new)):
        for warning in dict.fromkeys(text for result in results for text in warnings(result)):
            yield f"in the {which} run, {warning}"
    if sides.machine_slowdown > 1 + NOISE_BAND:
        yield (
            f"the cases and the machine's own probes both take {times(sides.machine_slowdown)} as "
            "long, so that much is put down to the machine."
        )


def cautions(comparison: Comparison) -> list[str]:
    return [
        f"{sides.new[0].study.name}: {text}"
        for sides in comparison.studies
        for text in _cautions(sides)
    ]


def cause(fault: Fault) -> str:
    if fault.kind == "incomplete":
        why = "its budget ran out" if fault.out_of_budget else "it was stopped"
        return f"the new run lacks points, because {why}"
    if fault.kind == "now stalling":
        return f"one sample took {times(fault.worst_sample)} the median"
    return fault.error.removeprefix("skipped: ")


def _change(change: Change, ruling: Ruling) -> str:
    said = (
        f"{change.name}: {duration(change.old.median)} to {duration(change.new.median)}, "
        f"{phrases.with_interval(change.ratio)} the time"
    )
    if (retrial := ruling.retrials.get(change.name)) and retrial.gaps:
        turns = counted(len(retrial.gaps), "turn")
        said += f"; {phrases.with_interval(retrial.ratio)} when measured again, in {turns}"
    return said


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + f", and {more} more" * (more > 0)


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


def sections(ruling: Ruling) -> Iterator[tuple[str, list[str]]]:
    """Each has an opening line and a list."""
    found = ruling.comparison
    notes = [f"The machine changed: {what}." for what in machine_changes(found)]
    yield (
        f"From {_side(ruling.old)} to {_side(ruling.new)}.",
        [*notes, *(f"Note: {caution}" for caution in cautions(found))],
    )
    yield (
        f"{counted(found.cases, 'case')} in both runs; {found.unmatched:,} in only one. "
        f"A change is listed if over {NOISE_BAND:.0%}, and significant at 5% across all cases.",
        [
            f"{what}: {_some(names)}"
            for what, names in (("Gone", found.gone), ("New", found.added))
            if names
        ],
    )
    yield (
        f"Significant changes: {len(ruling.changes)}",
        [
            f"{'slower' if c.ratio.value > 1 else 'faster'}: {_change(c, ruling)}"
            for c in ruling.changes
        ],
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
        faults = [f"{each.kind}: {each.name}: {cause(each)}" for each in found.faults]
        yield f"Faults of the new run: {len(faults)}", faults
    if cleared := ruling.cleared:
        yield (
            f"Slowdowns that did not repeat: {len(cleared)}",
            [_change(c, ruling) for c in cleared],
        )
    if ruling.outcome != "failed" and (unconfirmed := ruling.unconfirmed):
        if ruling.outcome == "undecided":
            why = ruling.why_not_again or "more turns were needed than --budget allows"
            advice = f"They could not be settled: {why}."
        else:
            advice = "The code is the same, so they do not fail the run. --remeasure settles them."
        yield (
            f"Slowdowns that are unconfirmed: {len(unconfirmed)}. The host or the luck of a "
            f"process may be the cause. {advice}",
            [_change(each, ruling) for each in unconfirmed],
        )
    yield (
        f"Slowdowns of about {100 * ruling.threshold:g}% or more: {len(ruling.slowdowns)}",
        [_change(each, ruling) for each in ruling.slowdowns],
    )
