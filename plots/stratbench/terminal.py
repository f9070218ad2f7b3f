"""What the commands print."""

from collections import Counter
from collections.abc import Iterator, Mapping

from stratbench import phrases
from stratbench.analysis.comparison import Comparison
from stratbench.analysis.ranges import Slice, all_slices
from stratbench.analysis.statistics import NOISE_BAND
from stratbench.analysis.verdicts import Judged, judge
from stratbench.model import Result, Study, caution
from stratbench.quantities import counted, duration, plain_digits


def study_lines(study: Study, cannot_run: Mapping[str, str]) -> Iterator[str]:
    yield f"{study.name}: {study.question}"
    for axis in study.axes.values():
        allowed = " or ".join(map(plain_digits, axis.choices))
        allowed = allowed or f"{plain_digits(axis.least)} to {plain_digits(axis.most)}"
        only = "; solve only" * (axis.use == "solve_only")
        yield f"  --set {axis.name}={plain_digits(axis.default)}: {axis.help} ({allowed}{only})"
    for each in study.strategies.values():
        notes = ["baseline"] * (each.name == study.baseline)
        notes += ["rival"] * each.is_rival
        notes += [f"{each.knob}: {each.knob_help}"] * bool(each.knob)
        notes += [f"cannot run: {cannot_run[each.name]}"] if each.name in cannot_run else []
        yield f"  {each.name:<22} {each.description}" + "".join(f" [{note}]" for note in notes)


def _along(study: Study, along: Slice) -> str:
    others = study.describe(along.others)
    return f"along {along.axis.name} ({others})" if others else f"along {along.axis.name}"


def _standings(each: Judged) -> Iterator[str]:
    for entry in sorted(each.verdict.entries.values(), key=lambda entry: entry.time):
        figures = [duration(entry.time), *phrases.rates(entry, each.point)]
        figures += [f"one-off {duration(entry.one_off)}"] * (entry.one_off > entry.time / 10)
        yield f"      {entry.title:<32} {'; '.join(figures)}"


def _skips(result: Result) -> Iterator[str]:
    """A knob setting that was left out is no news where another setting has a time."""
    skipped = (
        case
        for point in result.points
        for case in point.cases
        if case.error
        and not case.failed
        and not any(other.strategy == case.strategy and not other.error for other in point.cases)
    )
    for (name, reason), count in Counter((case.strategy, case.error) for case in skipped).items():
        yield f"  {name}, in {counted(count, 'case')}: {reason}"


def verdict_lines(result: Result, every_strategy: bool = False) -> Iterator[str]:
    study, judged = result.study, judge(result)
    yield f"{study.name} on {result.machine_and_cache}: {study.question}"
    if not judged:
        yield "  nothing could be measured"
    for each in judged:
        verdict = each.verdict
        if study.is_race:
            yield (
                f"  {study.describe(each.point.values) or 'Use'}: {phrases.answer(verdict)}; "
                f"{duration(verdict.choice.time)}; gain: {phrases.gain(verdict)}"
                + caution([each.point])
            )
            if every_strategy and not each.point.narrows:
                yield from _standings(each)
        else:
            for name, entry in verdict.entries.items():
                yield f"  {name:<22} {phrases.price(entry)}{caution([each.point])}"
    for along in all_slices(study, judged) if study.is_race else ():
        if (crossings := phrases.crossings(along)) != "none":
            doubt = caution(each.point for each in along.points)
            yield f"  {_along(study, along)}, the lead passes {crossings}{doubt}"
    if every_strategy and result.has_gpu:
        yield from _skips(result)
    yield from (f"  {case.name}: {case.error}" for case in result.cases if case.failed)
    yield from (f"  Warning: {warning}" for warning in phrases.warnings(result))
    if control := phrases.control(result):
        yield f"  {control}"


def comparison_lines(comparison: Comparison) -> Iterator[str]:
    yield (
        f"{counted(comparison.cases, 'case')} in both runs; {comparison.unmatched:,} in only one. "
        f"A change is listed if it is over {NOISE_BAND:.0%} and significant at 5% across all cases."
    )
    yield from (f"Note: {caution}." for caution in comparison.cautions)

    yield ""
    yield f"Significant changes: {len(comparison.changes)}"
    for change in comparison.changes:
        word = "slower" if change.ratio.value > 1 else "faster"
        yield (
            f"  {word}: {change.name}: {duration(change.old.median)} to "
            f"{duration(change.new.median)}, {phrases.with_interval(change.ratio)} the time"
        )
    yield from (f"  now failing: {case.name}: {case.error}" for case in comparison.now_failing)

    yield ""
    same = comparison.points - len(comparison.new_winners) - comparison.noisy_points
    noisy = f"; too noisy to say at {comparison.noisy_points}" * bool(comparison.noisy_points)
    yield (
        f"Winners that changed: {len(comparison.new_winners)} "
        f"(the same winner or a tie at {same} of {counted(comparison.points, 'point')}{noisy})"
    )
    for each in comparison.new_winners:
        place = each.study.describe(each.new.point.values)
        names = " to ".join(phrases.short_answer(run.verdict) for run in (each.old, each.new))
        yield f"  {each.study.name}, {place}: {names}"

    yield ""
    yield f"Crossovers that moved: {len(comparison.moved)}"
    for moved in comparison.moved:
        either, axis = moved.old or moved.new, moved.along.axis
        assert either is not None
        was, now = (phrases.crossing(c, axis) if c else "absent" for c in (moved.old, moved.new))
        yield (
            f"  {moved.study.name}, {_along(moved.study, moved.along)}, "
            f"{either.before} to {either.after}: was {was}, now {now}"
        )
