"""Every row of every result as one CSV, with a column for each axis and each counter."""

import csv
import io
from collections.abc import Iterator, Sequence

from stratbench.model import Run
from stratbench.quantities import plain_digits

_FIXED = ["machine", "study", "strategy", "knob", "setting", "repetition", "time_us", "cpu_time_us"]
_FIXED += ["floor_us", "error"]

Row = dict[str, float | str | None]


def _cell(value: float | str | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else plain_digits(value)
    # A spreadsheet would run text that starts like a formula.
    formula = value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    return f"'{value}" if formula else value


def _rows(runs: Sequence[Run]) -> Iterator[Row]:
    for run in runs:
        for result in run.results.values():
            for point in result.points:
                for case in point.cases:
                    strategy = result.study.strategies.get(case.strategy)
                    shared: Row = {
                        "machine": run.label,
                        "study": result.study.name,
                        "strategy": case.strategy,
                        "knob": strategy.knob if strategy else "",
                        "setting": case.setting,
                        "floor_us": point.floor,
                        "error": case.error,
                    }
                    for name, value in point.values.items():
                        shared[f"axis_{name}" if name in _FIXED else name] = value
                    for name, count in case.counters.items():
                        shared[f"counter_{name}" if name in (*_FIXED, *point.values) else name] = (
                            count
                        )
                    if case.error:
                        yield shared
                    for number, (time, cpu) in enumerate(
                        zip(case.times, case.cpu_times, strict=True)
                    ):
                        yield shared | {"repetition": number, "time_us": time, "cpu_time_us": cpu}


def to_csv(runs: Sequence[Run]) -> str:
    columns = dict.fromkeys(_FIXED) | {name: None for row in _rows(runs) for name in row}
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(name)) for name in columns] for row in _rows(runs))
    return text.getvalue()
