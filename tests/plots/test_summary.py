"""The one screen that a run of all studies ends in, and the answers in plain words."""

import re

import pytest

from programs import NO_GPU, ROOT, built, stratbench
from stratbench_plots.analysis.verdicts import judge
from stratbench_plots.reader import read_run
from stratbench_plots.words.answers import answer_of
from stratbench_plots.words.summary import summary, warning_lines
from synthetic import SIZES, crossing_at, flat, loaded, result, save, with_outliers


def answer(folder, raw):
    measured = loaded(folder, raw)
    return answer_of(measured.study, judge(measured))


@pytest.mark.parametrize("gpu", ["h100", "h200"])
def test_all_studies_fit_one_screen_however_many_warnings_there_are(gpu):
    results = list(read_run(ROOT / "results" / gpu).results.values())
    lines = summary(results, "Title", [f"Warning {n}" for n in range(30)], ["Detail", "Report"])
    assert len(lines) <= 40
    assert max(map(len, lines)) <= 100
    assert all(any(each.study.question in line for line in lines) for each in results)
    assert "more warnings" in lines[-3]


def test_a_line_gives_both_gains_and_says_that_another_wins_elsewhere(tmp_path):
    laws = {"usual": flat(2), "library": lambda size: 3 * min(size / 300, 1)} | crossing_at(300)
    save(tmp_path, result(laws, noise=0, traits={"library": {"rival": True}}))
    said = stratbench("show", "--from", tmp_path).stdout
    assert re.search(r"\n  small, at a size of 10 \* +60x +3.00x\n", said)
    assert "the lead passes to large" in stratbench("show", "made_up", "--from", tmp_path).stdout


def test_a_failure_is_the_first_warning(tmp_path):
    unfinished = result({"a": flat(1)}, name="first")
    unfinished["context"]["complete"] = False
    failed = result({"a": flat(1), "b": flat("failed: wrong")}, name="second")
    lines = warning_lines([loaded(tmp_path, unfinished), loaded(tmp_path, failed)])
    assert lines[0].startswith("Warning: in second, 7 cases failed")
    assert len(lines) == 2


def test_an_answer_claims_no_size_at_which_another_won_or_the_race_was_too_noisy(tmp_path):
    laws = {"steady": flat(2), "patchy": lambda size: 1 if size == 1000 else 3}
    assert answer(tmp_path, result(laws)).sentence.endswith(
        "steady is best for a size of 10 to 100."
    )
    noisy = with_outliers(result({"a": flat(2), "b": flat(1)}), "b")
    assert answer(tmp_path, noisy).sentence.startswith("It is too noisy at a size of 10")


@pytest.mark.parametrize(("size", "is_cautioned"), [(100, True), (1000, False)])
def test_an_answer_has_the_caution_of_every_size_that_it_claims(tmp_path, size, is_cautioned):
    raw = result({"steady": flat(2), "patchy": lambda size: 1 if size == 1000 else 3})
    point = next(each for each in raw["points"] if each["axes"]["size"] == size)
    point["conditions"] = [{"kind": "throttled", "message": "the GPU was throttled"}]
    assert answer(tmp_path, raw).sentence.endswith("[caution: throttled]") == is_cautioned


def test_an_answer_says_what_wins_under_another_choice(tmp_path):
    laws = {"a": flat(2), "b": lambda mode, **_: 3 if mode == "usual" else 1}
    points = [{"size": size, "mode": mode} for mode in ("usual", "odd") for size in SIZES]
    assert answer(tmp_path, result(laws, points)).elsewhere == ["b wins with mode=odd."]


def test_an_answer_that_loses_only_far_from_its_point_names_the_worst_loss(tmp_path):
    far = {SIZES[-2]: 1.5, SIZES[-1]: 1}
    laws = {"a": flat(2), "b": lambda size, mode: far.get(size, 3) if mode == "odd" else 3}
    points = [{"size": size, "mode": mode} for mode in ("usual", "odd") for size in SIZES]
    said = answer(tmp_path, result(laws, points)).elsewhere
    assert said == [f"b wins at a size of {SIZES[-1]:,}, with mode=odd."]


def test_without_a_gpu_the_published_answers_are_shown_as_another_machines(tmp_path):
    studies = [built("nested_loop"), built("staging")]
    said = stratbench("run", *studies, "--quick", "--out", tmp_path, env=NO_GPU).stdout
    assert "No GPU here. These are the published answers of another: NVIDIA H100" in said
    assert "shared memory" in said.lower()
    assert said.splitlines()[-1] == f"Report: {tmp_path / 'report.html'}"
    detail = stratbench("run", *studies, "--quick", "--detail", "--out", tmp_path, env=NO_GPU)
    assert "nested_loop on no GPU" in detail.stdout


def test_the_version_is_that_of_the_package_and_of_the_cmake_project():
    version = stratbench("--version").stdout.split()[-1]
    assert f'\nversion = "{version}"' in (ROOT / "pyproject.toml").read_text()
    assert f"stratbench VERSION {version} " in (ROOT / "CMakeLists.txt").read_text()
