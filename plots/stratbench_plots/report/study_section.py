"""One study's part of the report, over all machines."""

import os
import signal
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context

from stratbench_plots.analysis.verdicts import Judged, headline
from stratbench_plots.figures.style import Look
from stratbench_plots.model import Result, Study, caution
from stratbench_plots.quantities import counted, duration
from stratbench_plots.report import tables
from stratbench_plots.report.document import (
    Block,
    Fold,
    Heading,
    Paragraph,
    Picture,
    Pictures,
    Section,
    Source,
)
from stratbench_plots.report.picker import picker
from stratbench_plots.report.pictures import Painter, slug
from stratbench_plots.words import phrases
from stratbench_plots.words.answers import Answer, answer_of
from stratbench_plots.words.places import place


@dataclass(frozen=True)
class Measured:
    """A study on one machine."""

    label: str
    picture_prefix: str
    result: Result
    judged: list[Judged]

    @property
    def answer(self) -> Answer | None:
        return answer_of(self.result.study, self.judged)


def _summary(each: Measured) -> str:
    study = each.result.study
    if (shown := headline(study, each.judged)) is None:
        return f"On {each.label}, no case has a time."
    cache = f"with a {each.result.cache}" * each.result.has_gpu
    where = ", ".join(filter(None, [each.label, place(study, shown.point.values), cache]))
    opening = f"On {where}{caution([shown.point])}:"
    return " ".join([opening, phrases.advice(shown.verdict), *phrases.caveats(shown.verdict)])


def _pictures(measured: list[Measured], looks: Mapping[str, Look]) -> Iterator[Block]:
    rows: dict[str, list[Picture]] = {}
    for each in measured:
        painter = Painter(each.result.study, each.label, each.picture_prefix, looks)
        paint = painter.comparisons if each.result.study.has_winners else painter.prices
        for key, picture in paint(each.judged).items():
            rows.setdefault(key, []).append(picture)
    if not rows:
        return
    main, *others = rows.values()
    yield Pictures(main)
    if others:
        grouped = others if len(measured) > 1 else [[row[0] for row in others]]
        yield Fold(counted(len(others), "more figure"), list(map(Pictures, grouped)))


def _point_title(study: Study, each: Judged) -> str:
    point = each.point
    notes = [study.describe(point.values) or "the only point", "fits in L2" * point.fits_l2]
    notes += [f"floor {duration(point.floor)}"] if point.floor else []
    notes += [f"SM clock {point.clock_mhz:.0f} MHz"] if point.clock_mhz else []
    return "; ".join(filter(None, notes)) + caution([point])


def _verdict_tables(each: Measured) -> Iterator[Block]:
    study = each.result.study
    if (shown := headline(study, each.judged)) is None:
        return
    yield from tables.declared(study, each.judged)
    if not study.is_race:
        title = f"Every strategy at {_point_title(study, shown)}"
        yield Fold(title, [tables.standings(study, shown)])
    if (leads := tables.leads(study, each.judged)).rows:
        yield Fold("Ranges and crossovers", [leads])
    yield Fold("The verdict at each point", [tables.verdicts(study, each.judged)])
    others = Fold("Every strategy at the other points")
    for point in each.judged:
        if point is not shown:
            others.blocks.extend(
                [Heading(4, _point_title(study, point)), tables.standings(study, point)]
            )
    if others.blocks:
        yield others


def _machine_part(each: Measured) -> Iterator[Block]:
    result = each.result
    if result.fact("input"):
        yield Paragraph(f"Input: {result.fact('input')}.")
    if control := phrases.control(result):
        yield Paragraph(control)
    if result.study.has_winners:
        yield from _verdict_tables(each)
    elif shown := headline(result.study, each.judged):
        yield tables.prices(shown)
        if others := [point for point in each.judged if point is not shown]:
            yield tables.prices_by_size(result.study, others)
    if (failed := tables.untimed(result, failed=True)).rows:
        yield Heading(4, "Failed cases")
        yield failed
    if skipped := sum(bool(case.error) and not case.failed for case in result.cases):
        yield Fold(counted(skipped, "skipped case"), [tables.untimed(result, failed=False)])


def _rankings(measured: list[Measured]) -> Iterator[Block]:
    for each in measured:
        if shown := headline(each.result.study, each.judged):
            title = _point_title(each.result.study, shown)
            yield Paragraph(f"Ranked on {each.label}, at {title}.")
            yield tables.standings(each.result.study, shown)


def _answers(measured: list[Measured]) -> Iterator[Block]:
    for each in measured if measured[0].result.study.has_winners else ():
        answer = each.answer
        if answer:
            yield Paragraph(f"{each.label}: " * (len(measured) > 1) + answer.where_best)
            if answer.elsewhere:
                yield Paragraph(" ".join(answer.elsewhere))
        yield Paragraph(_summary(each))
        if box := answer and picker(answer, each.label):
            yield box


def _blocks(measured: list[Measured], looks: Mapping[str, Look]) -> Iterator[Block]:
    study = measured[0].result.study
    if study.is_race:
        yield from [*_rankings(measured), *_pictures(measured, looks), *_answers(measured)]
    else:
        yield from [*_answers(measured), *_pictures(measured, looks)]
    for each in measured:
        if len(measured) > 1:
            yield Heading(3, f"{study.name} on {each.label}")
        yield from _machine_part(each)
    sources = [Source(name, text) for name, text in study.sources.items()]
    title = "The strategies, simplest first" + ", and their source" * bool(sources)
    yield Fold(title, [tables.strategies(study), *sources])


def _section(measured: list[Measured], looks: Mapping[str, Look]) -> Section:
    study = measured[0].result.study
    title = f"{study.name}: {study.question}"
    return Section(title, slug(study.name), list(_blocks(measured, looks)))


def _leave_signals_to_the_parent() -> None:
    """The parent reports Ctrl-C. It ends a worker by SIGTERM, which must then not be handled."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def study_sections(studies: list[list[Measured]], looks: Mapping[str, Look]) -> list[Section]:
    """Drawing takes most of a second for each study, so several are drawn at once."""
    workers = min(len(studies), len(os.sched_getaffinity(0)))
    if workers < 2:
        return [_section(measured, looks) for measured in studies]
    # A forked worker has the plotting library loaded already.
    with get_context("fork").Pool(workers, _leave_signals_to_the_parent) as pool:
        return pool.map(partial(_section, looks=looks), studies, chunksize=1)
