"""The report's first screen: every study's gains in one figure, and its answer in a sentence."""

from collections.abc import Iterator
from itertools import groupby

from stratbench_plots.analysis.verdicts import Entry
from stratbench_plots.figures.gains import Gain, Gains, draw_gains
from stratbench_plots.model import caution
from stratbench_plots.report.document import Block, Heading, Link, Picture, Pictures, Table
from stratbench_plots.report.pictures import slug
from stratbench_plots.report.study_section import Measured
from stratbench_plots.report.tables import Row
from stratbench_plots.words.answers import Answer

_MOST_BARS = 40


def _gain(answer: Answer, other: Entry | None, role: str) -> Gain:
    words = answer.gain(other)
    without_bar = {"": f"no {role} was timed", "itself": f"the {role} is best"}
    without_bar |= {"a tie": f"a tie with the {role}", "unknown": "not known"}
    ratio = answer.verdict.gain_over(other)
    if words in without_bar or ratio is None:
        return Gain(1, without_bar.get(words, words))
    return Gain(ratio.value, words + caution([answer.shown.point]))


def _gains(answer: Answer) -> Gains:
    verdict = answer.verdict
    usual = _gain(answer, verdict.baseline, "usual code")
    return Gains(answer.study.name, answer.size, usual, _gain(answer, verdict.best_rival, "rival"))


def _pictures(studies: list[list[Measured]]) -> Iterator[Picture]:
    machines: dict[tuple[str, str], list[Gains]] = {}
    for each in (each for measured in studies for each in measured):
        if (answer := each.answer) and answer.study.has_winners:
            machines.setdefault((each.picture_prefix, each.label), []).append(_gains(answer))
    for (prefix, label), rows in machines.items():
        title = f"How much faster the best way is | {label}"
        told = (f"{r.study}, {r.over_usual.words} and {r.over_rival.words}" for r in rows)
        description = f"Gains over the usual code and the best rival on {label}: {'; '.join(told)}"
        yield Picture(f"{prefix}gains", description, draw_gains(rows[:_MOST_BARS], title))


def _sentence(each: Measured) -> str:
    return answer.sentence if (answer := each.answer) else "Nothing could be measured."


def overview(studies: list[list[Measured]], several: bool) -> Iterator[Block]:
    if pictures := list(_pictures(studies)):
        yield Pictures(pictures)
    for topic, members in groupby(studies, key=lambda measured: measured[0].result.study.topic):
        rows: list[Row] = []
        for measured in members:
            study = measured[0].result.study
            for each in measured:
                link = Link(f"{study.name}: {study.question}", slug(study.name))
                rows.append(
                    [link if each is measured[0] else "", *[each.label] * several, _sentence(each)]
                )
        if topic:
            yield Heading(3, topic)
        yield Table(["Question", *["Machine"] * several, "Answer"], rows, prose=True)
