"""The header that `export` writes, compiled and asked as a program would ask it."""

import json
import os

import pytest

from programs import ROOT, execute, refusal, stratbench
from stratbench_plots.analysis.verdicts import judge
from stratbench_plots.reader import read_run
from synthetic import crossing_at, flat, result, save

PRINT = """
template <class Choice> void print(Choice choice) {
  std::cout << choice.name << '\\t' << choice.setting << '\\t' << choice.in_measured_range << '\\n';
}
"""


def choices(folder, questions):
    """Each question is a study, and the values of its axes in their order."""
    headers = "".join(f'#include "{path.name}"\n' for path in folder.glob("*.hpp"))
    calls = "".join(
        f"print({study}_choice::choose({{{json.dumps(list(values))[1:-1]}}}));\n"
        for study, values in questions
    )
    (folder / "ask.cpp").write_text(f"#include <iostream>\n{headers}{PRINT}int main() {{{calls}}}")
    strict = ["-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    execute(os.environ.get("CXX", "c++"), *strict, "ask.cpp", "-o", "ask", cwd=folder)
    lines = (line.split("\t") for line in execute(folder / "ask").stdout.splitlines())
    return [(name, int(setting), inside == "1") for name, setting, inside in lines]


@pytest.mark.parametrize("gpu", ["h100", "h200"])
def test_it_picks_the_verdicts_choice_at_every_published_point(tmp_path, gpu):
    questions, expected = [], []
    for name, measured in read_run(ROOT / "results" / gpu).results.items():
        if measured.study.has_winners:
            stratbench("export", name, "--from", gpu, "--out", tmp_path)
            assert f'kGpu = "{measured.machine}"' in (tmp_path / f"{name}_choice.hpp").read_text()
            for each in judge(measured):
                questions.append((name, each.point.values.values()))
                expected.append((each.verdict.choice.name, each.verdict.choice.setting or 0, True))
    assert len(expected) > 100
    assert choices(tmp_path, questions) == expected


def at_sizes(folder, raw, sizes, *flags):
    stratbench("export", "made_up", "--from", save(folder / "run", raw), "--out", folder, *flags)
    found = choices(folder, [("made_up", [size]) for size in sizes])
    return [(name, inside) for name, _, inside in found]


def test_the_choice_changes_at_the_crossover_and_says_when_it_is_outside(tmp_path):
    assert at_sizes(tmp_path, result(crossing_at(2000)), [9, 10, 1900, 2100, 1e7, 2e7]) == [
        *[("small", False), ("small", True), ("small", True)],
        *[("large", True), ("large", True), ("large", False)],
    ]
    first, second = json.loads((tmp_path / "made_up_choice.json").read_text())["ranges"]
    assert first["to"]["size"] + 1 == second["from"]["size"] == pytest.approx(2000, rel=0.05)


def test_a_strategy_is_not_picked_beyond_its_last_time_or_against_the_limits(tmp_path):
    laws = {"usual": flat(3), "cramped": lambda size: 1 if size <= 1000 else "skipped: no room"}
    raw = result(laws, traits={"cramped": {"gives_up": ["order"]}})
    assert at_sizes(tmp_path, raw, [1000, 1001]) == [("cramped", True), ("usual", True)]
    assert at_sizes(tmp_path, raw, [1000], "--keep-order") == [("usual", True)]


def test_any_name_stays_text(tmp_path):
    names = ["switch", "2d", "a-b", "a_b", '"; #error µ??/\\']
    laws = {
        name: lambda rank=rank, **at: 1 + abs(at["float"] - rank) for rank, name in enumerate(names)
    }
    raw = result(laws, [{"float": rank} for rank in range(5)], gpu='A "GPU"\n#error')
    assert [name for name, _ in at_sizes(tmp_path, raw, range(5))] == names


def test_a_file_of_the_users_own_is_kept(tmp_path):
    (tmp_path / "staging_choice.json").write_text("mine")
    assert "left as it is" in refusal("export", "staging", "--from=h100", "--out", tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_export_is_replaced_unless_somebody_has_added_to_it(tmp_path):
    command = ["export", "staging", "--from=h100", "--out", tmp_path]
    stratbench(*command)
    stratbench(*command, "--gpu-only")
    header = tmp_path / "staging_choice.hpp"
    header.write_text(
        edited := header.read_text().replace("struct Range", "int mine; struct Range")
    )
    assert "left as it is" in refusal(*command)
    assert header.read_text() == edited


def test_a_results_folder_still_opens_after_an_export_into_it(tmp_path):
    save(tmp_path, result(crossing_at(2000)))
    stratbench("export", "made_up", "--from", tmp_path, "--out", tmp_path)
    assert "made_up" in stratbench("show", "--from", tmp_path).stdout
    stratbench("report", tmp_path)
    stratbench("compare", tmp_path, tmp_path)


@pytest.mark.parametrize(
    "name", ["NULL", "M_PI", "co_run", "EDOM", "SIZE_MAX", "defined", "Point", "std"]
)
def test_any_name_of_an_axis_gives_a_header_that_compiles(tmp_path, name):
    raw = result({name: flat(1), "other": flat(2)}, [{name: 1}, {name: 10}])
    assert at_sizes(tmp_path, raw, [5]) == [(name, True)]
