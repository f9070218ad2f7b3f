import contextlib
import copy
import json
import random
import time
import tracemalloc

import pytest

from programs import ROOT, refusal
from stratbench_plots.analysis.verdicts import judge
from stratbench_plots.errors import BadInputError
from stratbench_plots.reader import read_result, read_run
from stratbench_plots.report.outline import outline
from stratbench_plots.report.page import to_html
from stratbench_plots.report.tidy import to_csv
from synthetic import crossing_at, result, save

CLEAN = result(crossing_at(300))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps(CLEAN)[:-40], "truncated"),
        ("", "truncated"),
        ("[" * 100000, "not JSON"),
        ('{"context": {}, "benchmarks": []}', "not a stratbench result"),
        ("[1, 2]", "not a stratbench result"),
        (json.dumps(CLEAN | {"context": {"stratbench_schema": 2}}), "newer"),
        (json.dumps(CLEAN | {"points": []}), "damaged"),
    ],
    ids=["cut", "empty", "deep", "foreign", "list", "newer", "damaged"],
)
def test_a_bad_file_exits_2_with_its_name_and_the_cause(tmp_path, text, cause):
    (tmp_path / "bad.json").write_text(text)
    line = refusal("report", tmp_path)
    assert "bad.json" in line
    assert cause in line
    assert not (tmp_path / "report.html").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_an_editor_reads_the_same(tmp_path, encoding):
    edited = tmp_path / "edited.json"
    edited.write_text(json.dumps(CLEAN, indent=2), encoding=encoding, newline="\r\n")
    assert read_result(edited).points == read_result(save(tmp_path, CLEAN)).points


def test_a_rows_reason_decides_and_not_its_words(tmp_path):
    raw = result({"a": lambda **_: "failed: in other words"}, [{"size": 1}])
    raw["benchmarks"][0]["reason"] = "out_of_memory"
    (point,) = read_result(save(tmp_path, raw)).points
    assert not point.cases[0].failed
    assert [each.kind for each in point.conditions] == ["short_of_memory"]


def places_in(value):
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], list | dict):
            yield from places_in(value[key])


def test_any_one_damaged_value_is_read_or_refused(tmp_path):
    generator = random.Random(5)
    small = result(crossing_at(30), [{"size": 10}, {"size": 100}])
    small["benchmarks"] = small["benchmarks"][::3]
    read = 0
    for _ in range(400):
        raw = copy.deepcopy(small)
        holder, key = generator.choice(list(places_in(raw)))
        holder[key] = generator.choice([None, -1, 0, 1e308, float("nan"), "x", "\ud800", [], {}])
        with contextlib.suppress(BadInputError):
            run = read_run(save(tmp_path, raw))
            assert to_csv([run]).encode()
            judge(*run.results.values())
            read += 1
    assert 0 < read < 400


def test_ten_times_the_rows_take_ten_times_the_time_and_memory(tmp_path):
    def cost(points):
        raw = result(crossing_at(30), [{"size": size} for size in range(1, points + 1)])
        raw["study"]["figures"][0]["kind"] = "saturation"
        path = save(tmp_path, raw)
        tracemalloc.start()
        start = time.process_time()
        run = read_run(path)
        assert to_html(outline([run])) and to_csv([run])  # noqa: PT018
        spent, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return spent, peak

    cost(2)
    for small, large in zip(cost(60), cost(600), strict=True):
        assert large < 13 * small


@pytest.mark.parametrize("gpu", ["h100", "h200"])
def test_the_published_results_open_whole_with_no_failed_case(gpu):
    folder = ROOT / "results" / gpu
    run = read_run(folder)
    released = json.loads((ROOT / "tests" / "project" / "released_rows.json").read_text())
    assert set(run.results) >= {rows["study"] for rows in released}
    for published in run.results.values():
        assert published.context["complete"]
        assert gpu in published.machine.lower()
        assert not [case.name for case in published.cases if case.failed]
        rows = json.loads(published.path.read_text())["benchmarks"]
        assert sum(len(case.times) or 1 for case in published.cases) == len(rows)
    assert sum(path.stat().st_size for path in folder.rglob("*")) < 16e6
