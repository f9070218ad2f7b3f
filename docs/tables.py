"""Fills the manual's tables from the published results: PYTHONPATH=plots python3 docs/tables.py

A table is filled if its header ends with COLUMNS. A row's first cell names the point, as in
`sites=1e4 precision=float`, and the other axes take their defaults. Its study is the text of the
last link that began a row, or else the name of the page.
"""

import functools
import json
import re
from pathlib import Path

from stratbench_plots.analysis.verdicts import Entry, Judged, Verdict, entries_at, judge
from stratbench_plots.model import Result
from stratbench_plots.quantities import duration, parse_number, times
from stratbench_plots.reader import read_result

ROOT = Path(__file__).resolve().parents[1]
RESULTS = ROOT / "results"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
COLUMNS = "| Best | Time | Over the usual code | Over the best rival |"
TIMERS = "| Product | `do_bench` | PyTorch's `Timer` | CuPy's `benchmark` | nvbench | stratbench |"


@functools.cache
def _published(study: str) -> tuple[Result, list[Judged]]:
    paths = (RESULTS / folder / f"{study}.json" for folder in ("h100", "examples"))
    result = read_result(next(path for path in paths if path.exists()))
    return result, judge(result)


def _verdict(study: str, settings: list[tuple[str, str]]) -> Verdict:
    result, judged = _published(study)
    wanted = result.study.defaults
    for axis, typed in settings:
        wanted[axis] = typed if isinstance(wanted[axis], str) else parse_number(typed)
    found = [each.verdict for each in judged if each.point.values == wanted]
    if not found:
        raise LookupError(f"{study} was not measured at {wanted}")
    return found[0]


def _gain(verdict: Verdict, other: Entry | None) -> str:
    gain = verdict.gain_over(other)
    return "-" if gain is None else "tie" if other in verdict.leaders else times(gain.value)


def _cells(verdict: Verdict) -> list[str]:
    best, rival = verdict.choice, verdict.best_rival
    doubt = "" if verdict.outcome == "winner" else f" ({verdict.outcome})"
    return [
        f"`{best.name}`{doubt}",
        duration(best.time),
        _gain(verdict, verdict.baseline),
        _gain(verdict, rival) + (f" (`{rival.name}`)" if rival and rival is not best else ""),
    ]


def _timer_rows() -> list[list[str]]:
    result = read_result(RESULTS / "timers" / "six_products.json")
    (point,) = result.points
    timed = entries_at(result.study, point)
    return [
        [
            f"`{name}`",
            *map(duration, by_timer.values()),
            duration(timed[name].time) if name in timed else "fails",
        ]
        for name, by_timer in json.loads((RESULTS / "timers" / "timers.json").read_text()).items()
    ]


def _table(lines: list[str], study: str) -> list[str]:
    if lines[0] == TIMERS:
        rows = _timer_rows()
    elif lines[0].endswith(COLUMNS):
        rows, typed = [], lines[0].removesuffix(COLUMNS).count("|")
        for line in lines[2:]:
            cells = [each.strip() for each in line.split("|")[1 : 1 + typed]]
            if link := re.match(r"\[(\w+)\]", cells[0]):
                study = link[1]
            rows.append(cells + _cells(_verdict(study, re.findall(r"(\w+)=([\w.^]+)", cells[0]))))
    else:
        return lines
    return [*lines[:2], *(f"| {' | '.join(cells)} |" for cells in rows)]


def filled(page: Path) -> str:
    return re.sub(
        r"(?m)^\|.*(\n\|.*)+",
        lambda table: "\n".join(_table(table[0].splitlines(), page.stem)),
        page.read_text(),
    )


if __name__ == "__main__":
    for each in PAGES:
        each.write_text(filled(each))
