"""Every row of every result as one CSV, with a column for each axis and each counter."""

import csv
import io
from collections.abc import Iterator, Sequence

from stratbench_plots.model import Case, Point, Run, Study
from stratbench_plots.quantities import plain_digits

_FIXED = ["machine", "study", "strategy", "knob", "setting", "repetition", "time_us", "cpu_time_us"]
_FIXED += ["floor_us", "error"]

Row = dict[str, float | str | None]


def _cell(value: float | str | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else plain_digits(value)
    # A spreadsheet would run text that starts like a formula.
    formula = value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    return f"'{value}" if formula else value


def _shared_by_rows(run: Run, study: Study, point: Point, case: Case) -> Row:
    strategy = study.strategies.get(case.strategy)
    shared: Row = {
        "machine": run.label,
        "study": study.name,
        "strategy": case.strategy,
        "knob": strategy.knob if strategy else "",
        "setting": case.setting,
        "floor_us": point.floor,
        "error": case.error,
    }
    for name, value in point.values.items():
        shared[f"axis_{name}" if name in _FIXED else name] = value
    for name, count in case.counters.items():
        shared[f"counter_{name}" if name in (*_FIXED, *point.values) else name] = count
    return shared


def _rows(case: Case, shared: Row) -> Iterator[Row]:
    if case.error:
        yield shared
    for number, (time, cpu) in enumerate(zip(case.times, case.cpu_times, strict=True)):
        row = shared | {"repetition": number, "time_us": time, "cpu_time_us": cpu}
        further = {"gpu_time_us": case.gpu_times, "stream_time_us": case.stream_times}
        yield row | {name: times[number] for name, times in further.items() if times[number:]}


def to_csv(runs: Sequence[Run]) -> str:
    cases = [
        (case, _shared_by_rows(run, result.study, point, case))
        for run in runs
        for result in run.results.values()
        for point in result.points
        for case in point.cases
    ]
    rows = [row for case, shared in cases for row in _rows(case, shared)]
    columns = dict.fromkeys(_FIXED) | {name: None for row in rows for name in row}
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)
    return text.getvalue()
