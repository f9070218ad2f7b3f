"""What the commands print."""

import re
from collections.abc import Iterator, Mapping

from stratbench_plots.analysis.ranges import all_slices
from stratbench_plots.analysis.verdicts import judge
from stratbench_plots.model import Case, Result, Study, caution
from stratbench_plots.quantities import counted, duration, plain_digits
from stratbench_plots.words import phrases
from stratbench_plots.words.findings import findings
from stratbench_plots.words.standings import standings, wrapped
from stratbench_plots.words.warnings import warnings

_NUMBER = re.compile(r"-?\b(?:\d[\d.]*(?:e[-+]?\d+)?|nan|inf)\b")


def study_lines(study: Study, cannot_run: Mapping[str, str]) -> Iterator[str]:
    yield f"{study.name}: {study.question}"
    for axis in study.axes.values():
        allowed = " or ".join(map(plain_digits, axis.choices))
        allowed = allowed or f"{plain_digits(axis.least)} to {plain_digits(axis.most)}"
        allowed += f", in steps of {plain_digits(axis.multiple)}" * (axis.multiple > 1)
        only = "; solve only" * (axis.use == "solve_only")
        yield f"  --set {axis.name}={plain_digits(axis.default)}: {axis.help} ({allowed}{only})"
    for each in study.strategies.values():
        notes = ["baseline"] * (each.name == study.baseline)
        notes += ["rival"] * each.is_rival
        notes += [f"{each.knob}: {each.knob_help}"] * bool(each.knob)
        notes += [f"cannot run: {cannot_run[each.name]}"] if each.name in cannot_run else []
        yield f"  {each.name:<22} {each.description}" + "".join(f" [{note}]" for note in notes)


def _failures(result: Result) -> Iterator[str]:
    """What fails at a measured size too has no fault of its sizes, and is not told so. Messages
    that differ only in their numbers are one failure."""
    failed = [(point, case) for point in result.points for case in point.cases if case.failed]
    at_measured_sizes = {case.strategy for point, case in failed if not point.is_odd_size}
    alike: dict[str, list[Case]] = {}
    for point, case in failed:
        if not (point.is_odd_size and case.strategy in at_measured_sizes):
            alike.setdefault(_NUMBER.sub("", case.error), []).append(case)
    for first, *others in alike.values():
        yield f"  {first.name}: {first.error}"
        if len(others) == 1:
            yield f"  {others[0].name}: {others[0].error}"
        elif others:
            names = phrases.listed(list(dict.fromkeys(case.strategy for case in others)))
            yield from wrapped(
                f"The same goes for {counted(len(others), 'more case')}, of {names}."
            )


def _skips(result: Result) -> Iterator[str]:
    """A knob setting that was left out is no news beside its strategy's best setting."""
    skipped = (
        case
        for point in result.points
        for case in point.cases
        if case.error
        and not point.is_odd_size
        and not case.failed
        and case.reason != "slower_setting"
        and not any(other.strategy == case.strategy and not other.error for other in point.cases)
    )
    by_reason: dict[str, list[str]] = {}
    for case in skipped:
        by_reason.setdefault(case.error, []).append(case.strategy)
    for reason, names in by_reason.items():
        who = phrases.listed(list(dict.fromkeys(names)))
        yield from wrapped(f"{who}, in {counted(len(names), 'case')}: {reason}", "  ")


def verdict_lines(result: Result, every_strategy: bool = False) -> Iterator[str]:
    study, judged = result.study, judge(result)
    is_of_users_code = every_strategy or study.is_race
    is_of_users_code |= any(each.verdict.choice.largest_error is not None for each in judged)
    opening = f"{study.name} on {result.machine_and_cache}: {study.question}"
    yield from wrapped(opening, "") if is_of_users_code else [opening]
    if not judged:
        has_times = any(case.times for case in result.cases)
        yield f"  nothing could be {'recommended' if has_times else 'measured'}"
    for each in judged:
        verdict = each.verdict
        if study.has_winners and is_of_users_code:
            yield from standings(study, each)
        elif study.has_winners:
            said = phrases.answer(verdict)
            if not verdict.is_disagreement:
                said += f"; {duration(verdict.choice.time)}; gain: {phrases.gain(verdict)}"
            yield f"  {study.describe(each.point.values) or 'Use'}: {said}{caution([each.point])}"
            if cost := phrases.cost_to_neighbour(verdict):
                yield f"      {cost}"
        else:
            if place := study.describe(each.point.values):
                yield f"  At {place}:"
            for name, entry in verdict.entries.items():
                yield f"  {name:<22} {phrases.price(entry)}{caution([each.point])}"
    for along in all_slices(study, judged) if study.has_winners else ():
        if (crossings := phrases.crossings(along)) != "none":
            doubt = caution(each.point for each in along.points)
            said = f"{phrases.along(study, along)}, the lead passes {crossings}{doubt}"
            yield from wrapped(said, "  ") if is_of_users_code else [f"  {said}"]
    yield from (f"  {line}" for line in findings(study, judged))
    if is_of_users_code and result.has_gpu:
        yield from _skips(result)
    yield from _failures(result)
    yield from (f"  Warning: {warning}" for warning in warnings(result))
    if control := phrases.control(result):
        yield f"  {control}"
