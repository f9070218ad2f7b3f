"""The ranges that `export` writes, as the page needs them to answer at a reader's own size."""

from stratbench_plots.analysis.choices import Range, main_axis, ranges
from stratbench_plots.analysis.ranges import slices_along
from stratbench_plots.analysis.verdicts import distance
from stratbench_plots.model import Axis, Study, caution
from stratbench_plots.quantities import plain_digits
from stratbench_plots.report.document import Picker
from stratbench_plots.words.answers import Answer, named_technique
from stratbench_plots.words.phrases import terms
from stratbench_plots.words.places import amount


def _range(study: Study, axis: Axis, found: Range) -> dict[str, object]:
    strategy = study.strategies[found.strategy]
    what = named_technique(study, found.strategy)
    what += f", with {strategy.knob} {found.setting}" * (found.setting is not None)
    said = (
        f"It is too noisy to say. The lowest median is that of {what}."
        if found.too_noisy
        else f"The best way is {what}."
    )
    said += terms(strategy)
    return {"from": found.low[axis.name], "to": found.high[axis.name], "verdict": said}


def picker(answer: Answer, machine: str) -> Picker | None:
    study = answer.study
    axis = answer.slices[0].axis if answer.slices else main_axis(study, answer.judged)
    if axis is None or not study.has_winners:
        return None
    here = answer.shown.point.values
    slices = sorted(slices_along(axis, answer.judged), key=lambda s: distance(s.others, here))
    choices: list[dict[str, object]] = [
        {
            "title": study.describe(along.others),
            "measured": amount(axis, along.x(0), along.x(-1)),
            "points": [along.x(index) for index in range(len(along.points))],
            "caution": caution(each.point for each in along.points),
            "ranges": [_range(study, axis, found) for found in ranges(axis, along.points)],
            "multiple": axis.multiple if axis.kind == "count" else 0,
        }
        for along in slices
    ]
    return Picker(
        f"The verdict on {machine} at {axis.title}", plain_digits(here[axis.name]), choices
    )
