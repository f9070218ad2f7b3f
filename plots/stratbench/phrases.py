"""Verdicts in words, shared by the terminal and the report."""

import math
from collections.abc import Iterator

from stratbench.analysis.ranges import Crossover, Slice, crossovers, leads
from stratbench.analysis.statistics import Ratio, Timing
from stratbench.analysis.verdicts import Entry, Verdict, twins_tied
from stratbench.model import Axis, Point, Result
from stratbench.quantities import counted, duration, rate, times


def listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def with_interval(ratio: Ratio | None) -> str:
    if ratio is None:
        return ""
    if not math.isfinite(ratio.high):
        return f"{times(ratio.value)} (too few samples for an interval)"
    return f"{times(ratio.value)} ({times(ratio.low)} to {times(ratio.high)})"


def time_interval(timing: Timing) -> str:
    low, high = timing.interval
    return f"{duration(low)} to {duration(high)}" if math.isfinite(high) else "too few samples"


def answer(verdict: Verdict) -> str:
    if not verdict.is_tie:
        return verdict.choice.title
    return f"{verdict.choice.title}, the simplest in a tie with {listed(verdict.leader_names[1:])}"


def gain(verdict: Verdict) -> str:
    if verdict.baseline is None:
        return "the baseline has no time here"
    if ratio := verdict.gain_over(verdict.baseline):
        return f"{with_interval(ratio)} over {verdict.baseline.name}"
    return "none: the baseline is as good as any"


def _instead(other: Entry, verdict: Verdict) -> str:
    return f"{other.title}, which takes {times(other.time / verdict.choice.time)} as long"


def caveats(verdict: Verdict) -> list[str]:
    """What the choice needs and gives up, and what to use if that will not do."""
    strategy = verdict.choice.strategy
    sentences = []
    if on_gpu := verdict.best_on_gpu:
        sentences.append(f"The CPU wins. On the GPU, use {_instead(on_gpu, verdict)}.")
    if strategy.requirements:
        sentences.append(f"It needs {listed(strategy.requirements)}.")
    if strategy.sacrifices:
        sentences.append(f"It gives up {listed(strategy.sacrifices)}.")
    if keeping := verdict.without_sacrifice:
        sentences.append(f"The best that does not is {_instead(keeping, verdict)}.")
    if uses := verdict.uses_to_repay:
        cost = duration(verdict.choice.one_off)
        sentences.append(f"Its one-off cost of {cost} is repaid after {counted(uses, 'use')}.")
    return sentences


def above_floor(entry: Entry, point: Point) -> str:
    if entry.strategy.on_cpu:
        return ""
    if point.floor:
        return times(entry.time / point.floor)
    return "fits in L2" if point.fits_l2 else ""


def crossing(crossover: Crossover, axis: Axis) -> str:
    between = f"between {axis.show(crossover.low)} and {axis.show(crossover.high)}"
    if crossover.estimate is None:
        return between
    estimate = float(f"{crossover.estimate:.2g}")
    return f"near {axis.show(round(estimate) if axis.kind == 'count' else estimate)} ({between})"


def ranges(along: Slice) -> str:
    parts = []
    for lead in leads(along):
        first, last = along.axis.show(along.x(lead.first)), along.axis.show(along.x(lead.last))
        span = f"at {first}" if lead.first == lead.last else f"from {first} to {last}"
        parts.append(f"{lead.strategy} {span}")
    return "; ".join(parts)


def crossings(along: Slice) -> str:
    found = (f"to {each.after} {crossing(each, along.axis)}" for each in crossovers(along))
    return "; ".join(found) or "none"


def price(entry: Entry) -> str:
    """A row of a price list counts operations, bytes or flops."""
    for counter, unit in (("bytes", "byte"), ("flops", "flop")):
        if counter in entry.counters:
            return rate(1e6 * entry.counters[counter] / entry.time, unit)
    return duration(entry.time / (entry.counters.get("operations") or 1))


def warnings(result: Result) -> Iterator[str]:
    if not result.context.get("complete"):
        yield "the run did not finish, so points are missing; `run --resume` goes on with it."
    if failed := sum(case.failed for case in result.cases):
        yield f"{counted(failed, 'case')} failed, and got no time."
    if others := result.fact("other_users"):
        yield f"another process was using the GPU ({others}), so times may be too long."
    if throttled := sum(point.throttled for point in result.points):
        yield f"the GPU ran well below its peak clock at {counted(throttled, 'point')}."
    if reasons := result.fact("throttle_reasons"):
        yield f"the driver reported throttling: {reasons}."


def control(result: Result) -> str:
    tied = twins_tied(result)
    return (
        f"Control: a strategy ties with its own copy in {sum(tied)} of {len(tied)} races."
        * bool(tied)
    )
