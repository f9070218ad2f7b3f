"""Verdicts in words, shared by the terminal and the report."""

import math
from collections import Counter

from stratbench_plots.analysis.ranges import Crossover, Slice, crossovers, leads
from stratbench_plots.analysis.statistics import Ratio, Timing
from stratbench_plots.analysis.verdicts import Entry, Verdict, twin_outcomes
from stratbench_plots.model import Axis, Point, Result, Study
from stratbench_plots.quantities import counted, duration, rate, times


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
    if verdict.is_disagreement:
        return "no winner, since the variants disagree"
    if verdict.is_too_noisy:
        return f"too noisy to choose among {listed(verdict.leader_names)}"
    if not verdict.is_tie:
        return verdict.choice.title
    tie = f"{verdict.choice.title}, the simplest in a tie with {listed(verdict.leader_names[1:])}"
    unplaced = listed([entry.name for entry in verdict.unplaced])
    return f"{tie} (too noisy to place: {unplaced})" if unplaced else tie


def short_answer(verdict: Verdict) -> str:
    if verdict.is_disagreement:
        return "none: they disagree"
    return (
        f"too noisy: {' or '.join(verdict.leader_names)}"
        if verdict.is_too_noisy
        else verdict.choice.name
    )


def gain_over_baseline(verdict: Verdict) -> str:
    if verdict.baseline is None:
        return "the baseline has no time here"
    if not verdict.recommends_one and verdict.baseline in verdict.leaders:
        return "not known"
    if ratio := verdict.gain_over(verdict.baseline):
        return f"{with_interval(ratio)} over {verdict.baseline.name}"
    return "none: the baseline is as good as any"


def gain_over_rival(verdict: Verdict) -> str:
    rival = verdict.best_rival
    if rival is None:
        return "no library or CPU rival was raced"
    if not verdict.recommends_one and rival in verdict.leaders:
        return f"not known over the best rival, {rival.name}"
    if rival is verdict.choice:
        return f"none over the best rival, which is {rival.name} itself"
    if rival in verdict.leaders:
        return f"a tie with the best rival, {rival.name}"
    return f"{with_interval(verdict.gain_over(rival))} over the best rival, {rival.name}"


def short_gain_over_rival(verdict: Verdict) -> str:
    """For a column whose heading says what it is."""
    rival = verdict.best_rival
    if rival is None:
        return ""
    if rival not in verdict.leaders:
        return f"{with_interval(verdict.gain_over(rival))} over {rival.name}"
    if not verdict.recommends_one:
        return "not known"
    return (
        f"none: {rival.name} is that rival"
        if rival is verdict.choice
        else f"a tie with {rival.name}"
    )


def gain(verdict: Verdict) -> str:
    """Over the usual code, and over what an expert would use."""
    if verdict.baseline is None or verdict.best_rival is not verdict.baseline:
        return f"{gain_over_baseline(verdict)}; {gain_over_rival(verdict)}"
    return f"{gain_over_baseline(verdict)}; the baseline is also the best rival"


def advice(verdict: Verdict) -> str:
    """In sentences: what to use, and what that gains."""
    choice = verdict.choice
    if verdict.is_disagreement:
        return f"There is {answer(verdict)}."
    if verdict.is_too_noisy:
        opening = f"It is {answer(verdict)}. The lowest median is that of {choice.title},"
    else:
        opening = f"Use {answer(verdict)}. It takes"
    return f"{opening} {duration(choice.time)}. Gain: {gain(verdict)}."


def _instead(other: Verdict, verdict: Verdict) -> str:
    longer = times(other.choice.time / verdict.choice.time)
    if other.is_too_noisy:
        return f"{' or '.join(other.leader_names)} (too noisy to say which), about {longer} as slow"
    return f"{other.choice.title}, which takes {longer} as long"


def error(entry: Entry) -> str:
    return "" if entry.largest_error is None else f"{entry.largest_error:.2g}"


def cpu_use(entry: Entry) -> str:
    if entry.cpu_time is None:
        return "this host's CPU clock is too coarse to tell the CPU's use"
    return f"a core is {entry.cpu_time / entry.timing.median:.0%} busy"


def _loss(microseconds: float) -> str:
    return duration(microseconds) if microseconds >= 1 else "under 1 µs"


def cost_to_neighbour(verdict: Verdict) -> str:
    """A strategy can win beside other work by starving it."""
    if (lost := verdict.choice.neighbour_loss) is None:
        return ""
    said = f"Each job sets the neighbour back by {_loss(lost)}"
    baseline = verdict.baseline
    if baseline and baseline is not verdict.choice and baseline.neighbour_loss is not None:
        said += f", against {_loss(baseline.neighbour_loss)} for {baseline.name}"
    return f"{said}."


def caveats(verdict: Verdict) -> list[str]:
    """What the choice needs and gives up, and what to use if that will not do."""
    if not verdict.recommends_one:
        return []
    strategy = verdict.choice.strategy
    sentences = [cost] if (cost := cost_to_neighbour(verdict)) else []
    if verdict.choice.largest_error:
        sentences.append(f"Its largest error is {error(verdict.choice)}.")
    if on_gpu := verdict.on_gpu:
        sentences.append(f"The CPU wins. On the GPU, use {_instead(on_gpu, verdict)}.")
    if strategy.problem_needs:
        sentences.append(f"Your problem must offer {strategy.problem_needs}.")
    if general := verdict.for_any_problem:
        sentences.append(f"If it does not, use {_instead(general, verdict)}.")
    if strategy.requirements:
        sentences.append(f"It needs {listed(strategy.requirements)}.")
    if strategy.sacrifices:
        sentences.append(f"It gives up {listed(strategy.sacrifices)}.")
    if keeping := verdict.without_sacrifice:
        sentences.append(f"The best that does not is {_instead(keeping, verdict)}.")
    if gaps := verdict.faster_with_gaps:
        sentences.append(
            f"{gaps.name} is {times(verdict.choice.time / gaps.time)} faster, but leaves gaps in "
            "its output; `advise --allow-gaps` admits it."
        )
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


def rates(entry: Entry, point: Point) -> list[str]:
    """Of the least work that the job needs, as far as the study states it."""
    stated = (("byte", point.device_bytes), ("flop", point.flops))
    return [rate(1e6 * work / entry.time, unit) for unit, work in stated if work]


def along(study: Study, part: Slice) -> str:
    others = study.describe(part.others)
    return f"along {part.axis.name} ({others})" if others else f"along {part.axis.name}"


def _between(crossover: Crossover, axis: Axis) -> str:
    return f"between {axis.show(crossover.low)} and {axis.show(crossover.high)}"


def near(crossover: Crossover, axis: Axis) -> str:
    """The estimate, or the two measured values if there is none or no count lies between them."""
    if crossover.estimate is None or (axis.kind == "count" and crossover.high - crossover.low == 1):
        return _between(crossover, axis)
    estimate = min(max(float(f"{crossover.estimate:.2g}"), crossover.low), crossover.high)
    return f"near {axis.show(round(estimate) if axis.kind == 'count' else estimate)}"


def crossing(crossover: Crossover, axis: Axis) -> str:
    place, between = near(crossover, axis), _between(crossover, axis)
    return place if place == between else f"{place} ({between})"


def ranges(along: Slice) -> str:
    parts = []
    for lead in leads(along):
        first, last = along.axis.show(along.x(lead.first)), along.axis.show(along.x(lead.last))
        span = f"at {first}" if lead.first == lead.last else f"from {first} to {last}"
        indices = range(lead.first, lead.last + 1)
        noisy = [
            along.axis.show(along.x(i)) for i in indices if along.points[i].verdict.is_too_noisy
        ]
        doubt = f" (too noisy at {listed(noisy)})" if noisy and lead.strategy else ""
        nobody = (
            "a disagreement" if along.points[lead.first].verdict.is_disagreement else "too noisy"
        )
        parts.append(f"{lead.strategy or nobody} {span}{doubt}")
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


def control(result: Result) -> str:
    outcomes = Counter(twin_outcomes(result))
    if not outcomes:
        return ""
    return (
        f"Control: a strategy ties with its own copy in {outcomes['tie']} of {outcomes.total()} "
        f"races. Too noisy: {outcomes['too noisy']}. Wrongly told apart: {outcomes['winner']}."
    )
