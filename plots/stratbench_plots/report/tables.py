"""The tables of one study on one machine."""

from collections.abc import Iterator

from stratbench_plots.analysis.ranges import all_slices, group_by_others, slices_along
from stratbench_plots.analysis.saturation import saturation
from stratbench_plots.analysis.statistics import ratio
from stratbench_plots.analysis.verdicts import Entry, Judged
from stratbench_plots.model import Figure, Result, Study, caution
from stratbench_plots.quantities import axis_value, digits, duration, rate, times
from stratbench_plots.report.document import Block, Fold, Link, Paragraph, Table
from stratbench_plots.words import phrases
from stratbench_plots.words.findings import findings

Row = list[str | Link]

_TOO_COARSE = "clock too coarse"


def _cpu_share(entry: Entry) -> str:
    return _TOO_COARSE if entry.cpu_time is None else f"{entry.cpu_time / entry.time:.0%}"


def _without_empty_columns(head: list[str], rows: list[Row], prose: bool = False) -> Table:
    kept = [index for index in range(len(head)) if any(row[index] for row in rows)]
    return Table([head[i] for i in kept], [[row[i] for i in kept] for row in rows], prose)


def verdicts(study: Study, judged: list[Judged]) -> Table:
    rows: list[Row] = []
    for each in judged:
        verdict, choice = each.verdict, each.verdict.choice
        runner_up, keeping = verdict.runner_up, verdict.without_sacrifice
        use = choice.title if verdict.recommends_one else phrases.short_answer(verdict)
        margin = phrases.with_interval(verdict.gain_over(runner_up))
        rows.append(
            [
                study.describe(each.point.values),
                use + caution([each.point]),
                ", ".join(verdict.leader_names[1:]) * verdict.is_tie,
                ", ".join(entry.name for entry in verdict.unplaced),
                "" if verdict.is_disagreement else duration(choice.time),
                f"{margin} over {runner_up.name}" if runner_up else "",
                phrases.with_interval(verdict.gain_over(verdict.baseline)),
                phrases.short_gain_over_rival(verdict),
                phrases.above_floor(choice, each.point),
                f"{verdict.uses_to_repay:,}" if verdict.uses_to_repay else "",
                "" if choice.neighbour_loss is None else f"{choice.neighbour_loss:.0f} µs",
                f"{phrases.short_answer(keeping)}, {duration(keeping.choice.time)}"
                if keeping
                else "",
            ]
        )
    head = ["Point", "Use", "In a tie with", "Too noisy to place", "Time", "Lead"]
    head += [
        f"Gain over {study.baseline}",
        "Gain over the best rival",
        "Time over floor",
        "Uses to repay",
        "Cost to the neighbour",
        "Best that gives none of that up",
    ]
    return _without_empty_columns(head, rows, prose=True)


def leads(study: Study, judged: list[Judged]) -> Table:
    rows: list[Row] = [
        [
            each.axis.name,
            study.describe(each.others),
            phrases.ranges(each) + caution(member.point for member in each.points),
            phrases.crossings(each),
        ]
        for each in all_slices(study, judged)
    ]
    return _without_empty_columns(["Along", "With", "Who leads", "Crossovers"], rows, prose=True)


def standings(study: Study, each: Judged) -> Table:
    entries = sorted(each.verdict.entries.values(), key=lambda entry: entry.time)
    baseline = each.verdict.baseline
    counters = list(dict.fromkeys(name for entry in entries for name in entry.counters))
    rows: list[Row] = [
        [
            entry.title,
            duration(entry.time),
            phrases.time_interval(entry.timing),
            duration(entry.in_stream) if entry.in_stream else "",
            duration(entry.on_gpu.median) if entry.on_gpu else "",
            phrases.error(entry),
            times(ratio(baseline.timing, entry.timing).value) if baseline else "",
            duration(entry.time / each.point.units) if study.unit not in ("byte", "job") else "",
            rate(1e6 * each.point.units / entry.time, "byte")
            if study.unit == "byte"
            else ", ".join(phrases.rates(entry, each.point)),
            phrases.above_floor(entry, each.point) if each.point.floor else "",
            _TOO_COARSE if entry.cpu_time is None else duration(entry.cpu_time),
            duration(entry.one_off),
            *(
                axis_value(entry.counters[name]) if name in entry.counters else ""
                for name in counters
            ),
        ]
        for entry in entries
    ]
    head = [
        "Strategy",
        "Median",
        "95% interval",
        "In a stream",
        "GPU alone",
        "Largest error",
        "Speed-up",
        f"Per {study.unit}",
        "Rate",
    ]
    head += [
        "Over floor",
        "CPU time",
        "One-off",
        *(name.replace("_", " ").capitalize() for name in counters),
    ]
    return _without_empty_columns(head, rows)


def prices(each: Judged) -> Table:
    rows: list[Row] = [
        [
            entry.name,
            phrases.price(entry),
            f"±{digits(100 * (entry.timing.interval[1] / entry.time - 1))}%",
            _cpu_share(entry),
            entry.strategy.description,
        ]
        for entry in each.verdict.entries.values()
    ]
    return Table(["Row", "Price", "95% interval", "CPU busy", "What it is"], rows, prose=True)


def _saturation(study: Study, figure: Figure, judged: list[Judged]) -> Iterator[Block]:
    axis = study.axes[figure.x]
    for along in slices_along(axis, judged):
        rows: list[Row] = [
            [
                name,
                duration(found.latency),
                rate(found.peak, study.unit),
                axis.show(float(f"{found.half:.2g}")),
                axis.show(float(f"{found.most:.2g}")),
            ]
            for name in study.strategies
            if (found := saturation(along, name))
        ]
        yield Paragraph(
            f"Latency and bandwidth, with {study.describe(along.others)}. Latency is the time at "
            "the smallest size. The sizes are interpolated, and refer to each strategy's own peak."
        )
        yield Table(["Strategy", "Latency", "Peak", "50% of peak at", "90% of peak at"], rows)


def _gain(study: Study, figure: Figure, judged: list[Judged]) -> Iterator[Block]:
    for others, members in group_by_others(judged, figure.x):
        by_value = {each.point.values[figure.x]: each.verdict.entries for each in members}
        if len(figure.names) != 2 or not all(name in by_value for name in figure.names):
            continue
        before, after = (by_value[name] for name in figure.names)
        rows: list[Row] = [
            [
                name,
                duration(entry.time),
                duration(after[name].time),
                phrases.with_interval(ratio(entry.timing, after[name].timing)),
            ]
            for name, entry in before.items()
            if name in after
        ]
        yield Paragraph(f"What the {figure.x} alone gains, with {study.describe(others)}.")
        yield Table(["Strategy", *figure.names, "Gain"], rows)


def _pairs(study: Study, figure: Figure, judged: list[Judged]) -> Iterator[Block]:
    pairs = list(zip(figure.names[::2], figure.names[1::2], strict=False))
    rows: list[Row] = []
    for each in judged:
        entries = each.verdict.entries
        gains = [
            phrases.with_interval(ratio(entries[first].timing, entries[second].timing))
            if first in entries and second in entries
            else ""
            for first, second in pairs
        ]
        if any(gains) and not each.point.narrows:
            rows.append([study.describe(each.point.values) + caution([each.point]), *gains])
    if rows:
        yield Paragraph("The gain when only one thing changes. Under 1x is a loss.")
        head = ["Point", *(f"{second} over {first}" for first, second in pairs)]
        yield _without_empty_columns(head, rows, prose=True)


def _cpu_times(study: Study, judged: list[Judged]) -> Iterator[Block]:
    planned = [each for each in judged if not each.point.narrows]
    rows: list[Row] = []
    for name in study.strategies:
        entries = (each.verdict.entries.get(name) for each in planned)
        rows.append([name, *(f"{duration(e.time)}, {_cpu_share(e)}" if e else "" for e in entries)])
    yield Paragraph("Each time, and the share of a core that the process keeps busy meanwhile.")
    yield Table(["Strategy", *(study.describe(each.point.values) for each in planned)], rows)


def prices_by_size(study: Study, judged: list[Judged]) -> Table:
    rows: list[Row] = []
    for name in study.strategies:
        entries = [each.verdict.entries.get(name) for each in judged]
        if any(entries):
            rows.append([name, *(phrases.price(entry) if entry else "" for entry in entries)])
    return Table(["Row", *(study.describe(each.point.values) for each in judged)], rows)


def declared(study: Study, judged: list[Judged]) -> Iterator[Block]:
    folded = {
        "saturation": ("Latency and bandwidth", _saturation),
        "gain": ("What one axis alone gains", _gain),
        "pairs": ("Like with like", _pairs),
    }
    for figure in study.figures:
        if figure.kind in folded:
            title, tabulate = folded[figure.kind]
            if blocks := list(tabulate(study, figure, judged)):
                yield Fold(title, blocks)
        elif figure.kind == "cpu_time":
            yield from _cpu_times(study, judged)
        elif figure.kind == "costs":
            yield Paragraph(" ".join(map(str.strip, findings(study, judged))))


def untimed(result: Result, failed: bool) -> Table:
    places: dict[tuple[str, str], dict[str, None]] = {}
    for point in result.points:
        for case in point.cases:
            if case.error and case.failed == failed:
                described = result.study.describe(point.values)
                places.setdefault((case.strategy, case.error), {})[described] = None
    rows: list[Row] = [
        [name, error, "every point" if len(where) == len(result.points) > 1 else "; ".join(where)]
        for (name, error), where in places.items()
    ]
    return _without_empty_columns(["Strategy", "Reason", "Where"], rows, prose=True)


def strategies(study: Study) -> Table:
    rows: list[Row] = [
        [
            each.name,
            each.description,
            ", ".join(each.requirements),
            ", ".join(each.sacrifices),
            "yes" * each.is_rival,
            each.file,
        ]
        for each in study.strategies.values()
    ]
    return _without_empty_columns(
        ["Strategy", "How", "Needs", "Gives up", "Rival", "File"], rows, prose=True
    )
