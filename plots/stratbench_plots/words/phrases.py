"""Verdicts in words, shared by the terminal and the report."""

import math
from collections import Counter

from stratbench_plots.analysis.ranges import Crossover, Slice, crossovers, leads
from stratbench_plots.analysis.statistics import (
    Ratio,
    Timing,
    clearly_faster,
    clearly_faster_on_gpu,
    hardly_slower,
    ratio,
)
from stratbench_plots.analysis.verdicts import (
    Entry,
    Verdict,
    extra_one_off,
    twin_outcomes,
    uses_to_repay,
)
from stratbench_plots.model import Axis, Point, Result, Strategy, Study
from stratbench_plots.quantities import counted, duration, rate, times


def listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def terms(strategy: Strategy) -> str:
    """What it needs of a problem and what it gives up, as a sentence that follows another."""
    said = [f"needs {strategy.problem_needs}"] * bool(strategy.problem_needs)
    said += [f"gives up {listed(strategy.sacrifices)}"] * bool(strategy.sacrifices)
    return f" It {', and '.join(said)}." * bool(said)


def with_interval(gain: Ratio | None) -> str:
    if gain is None:
        return ""
    if not math.isfinite(gain.high):
        return f"{times(gain.value)} (too few samples for an interval)"
    return f"{times(gain.value)} ({times(gain.low)} to {times(gain.high)})"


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
    others = listed(verdict.leader_names[1:])
    tie = f"{verdict.choice.title}, the {verdict.chosen_as} in a tie with {others}"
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
    if over_baseline := verdict.gain_over(verdict.baseline):
        return f"{with_interval(over_baseline)} over {verdict.baseline.name}"
    return "none, since the baseline is as good as any"


def gain_over_rival(verdict: Verdict) -> str:
    rival = verdict.best_rival
    if rival is None:
        return "no library or CPU rival was raced"
    if not verdict.recommends_one and rival in verdict.leaders:
        return f"not known over the best rival, {rival.name}"
    if rival is verdict.choice:
        return f"{rival.name} is itself the best rival"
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
    also = ", which is also the best rival" * (verdict.baseline not in verdict.leaders)
    return gain_over_baseline(verdict) + also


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
    return sentences + of_clocks_and_graphs(verdict) + repayment(verdict)


def repayment(verdict: Verdict) -> list[str]:
    """Of the variant's own one-off cost. That of a graph is given with the graph."""
    variant, baseline = verdict.variant_of(verdict.choice), verdict.baseline
    if baseline is None or not clearly_faster(variant.timing, baseline.timing):
        return []
    if not (extra := extra_one_off(variant, baseline)):
        return []
    cost = f"extra one-off cost of {duration(extra)}"
    repaid = f"is repaid after {counted(uses_to_repay(variant, baseline), 'use')}"
    if variant is verdict.choice:
        return [f"Its {cost} {repaid}."]
    return [f"{variant.name} itself has an {cost}, which {repaid}."]


def _gain_on_gpu(faster: Entry, slower: Entry) -> str:
    assert faster.on_gpu
    assert slower.on_gpu
    return with_interval(ratio(slower.on_gpu, faster.on_gpu))


def _what_a_graph_gains(variant: Entry, graph: Entry) -> str:
    gain = ratio(variant.timing, graph.timing)
    if gain.clearly_above_one:
        cost = duration(extra_one_off(graph, variant))
        return (
            f"A graph of {variant.name} pays: it gains {with_interval(gain)}, and its cost of "
            f"{cost} is repaid after {counted(uses_to_repay(graph, variant), 'use')}."
        )
    if hardly_slower(variant.timing, graph.timing):
        return f"A graph of {variant.name} does not pay."
    return f"It is too noisy to say whether a graph of {variant.name} pays."


def of_clocks_and_graphs(verdict: Verdict) -> list[str]:
    """For a race: what the GPU's own clock adds, and whether a graph pays."""
    variants, sentences = verdict.of_variants, []
    if verdict.is_disagreement:
        return []
    chosen, final = variants.choice, verdict.variant_of(verdict.choice)
    slower = [e for e in variants.behind_on_gpu if clearly_faster_on_gpu(chosen.on_gpu, e.on_gpu)]
    if slower and variants.recommends_one:
        sentences.append(
            f"The whole jobs are level, but on the GPU alone {chosen.name} is "
            f"{_gain_on_gpu(chosen, slower[0])} as fast as {slower[0].name}."
        )
    if variants.recommends_one and (other := variants.quicker_on_gpu):
        use = "Use" if final is verdict.choice else "Without a graph, use"
        sentences.append(
            f"The clocks disagree: on the GPU alone, {other.name} is {_gain_on_gpu(other, chosen)} "
            f"as fast. {use} {chosen.name} if you wait for each job, and {other.name} where the "
            "host's time is hidden, in a large graph or behind longer kernels."
        )
    for variant in [chosen] * variants.recommends_one + [final] * (final is not chosen):
        if graph := verdict.graph_of(variant):
            sentences.append(_what_a_graph_gains(variant, graph))
    if verdict.recommends_one and final is not chosen:
        sentences.append(f"So the quickest way of all is {verdict.choice.title}.")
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
    parts, crossed = [], crossovers(along)
    for lead in leads(along):
        first, last = along.axis.show(along.x(lead.first)), along.axis.show(along.x(lead.last))
        span = f"at {first}" if lead.first == lead.last else f"from {first} to {last}"
        indices = range(lead.first, lead.last + 1)
        noisy = [
            along.axis.show(along.x(i)) for i in indices if along.points[i].verdict.is_too_noisy
        ]
        asides = [f"too noisy at {listed(noisy)}"] if noisy and lead.strategy else []
        # A lead lasts through ties, so the lines may have met before it ends.
        asides += [
            f"{each.after} has the lower median from {along.axis.show(each.high)}"
            for each in crossed
            if along.x(lead.first) <= each.low and each.high <= along.x(lead.last)
        ]
        aside = f" ({', and '.join(asides)})" if asides else ""
        nobody = (
            "a disagreement" if along.points[lead.first].verdict.is_disagreement else "too noisy"
        )
        parts.append(f"{lead.strategy or nobody} {span}{aside}")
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
