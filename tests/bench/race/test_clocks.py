"""Code as it is, the two further clocks, one-off costs and loops, on a GPU."""

import json

import pytest

from programs import ROOT, built, stratbench
from stratbench_plots.analysis.verdicts import judge
from stratbench_plots.reader import read_result

pytestmark = pytest.mark.gpu


def raced(race, folder, status=0):
    done = stratbench("run", built("clocks"), "--out", folder, env={"RACE": race}, status=status)
    result = read_result(folder / "slips.json")
    errors = {case.strategy: case.error for case in result.cases if case.error}
    return done, errors, next((each.verdict for each in judge(result)), None)


@pytest.mark.alone
def test_code_as_it_is_gets_its_whole_time_and_no_graph(tmp_path):
    done, errors, verdict = raced("as_it_is", tmp_path, status=1)
    assert "wrong answer" in errors.pop("wrong_in_half")
    assert all(name.endswith("_graph") and "takes no stream" in errors[name] for name in errors)
    assert len(verdict.entries) == 9
    assert "CUDA error" not in done.stderr
    for entry in verdict.entries.values():
        assert entry.time > 200, entry.name
        assert entry.in_stream > 195, entry.name
        assert entry.on_gpu is None or entry.on_gpu.median == pytest.approx(201, abs=4), entry.name
    for name in ("default_stream", "waits", "tuned", "given_stream"):
        assert verdict.entries[name].on_gpu, name
        assert verdict.entries[name].time < 230


def test_a_variant_that_a_capture_would_harm_is_still_right(tmp_path):
    _, errors, verdict = raced("counts_its_calls", tmp_path)
    assert not errors
    assert verdict.choice.on_gpu is None


@pytest.mark.alone
def test_the_quicker_of_two_short_kernels_wins(tmp_path):
    done, _, verdict = raced("short_kernels", tmp_path)
    assert (verdict.of_variants.outcome, verdict.of_variants.choice.name) == ("winner", "quicker")
    assert "graph of quicker" in done.stdout
    assert max(len(line) for line in done.stdout.splitlines() if str(tmp_path) not in line) <= 100


@pytest.mark.alone
def test_work_in_place_starts_from_its_data_on_every_clock(tmp_path):
    entries = raced("in_place", tmp_path)[2].entries
    assert len(entries) == 3
    for entry in entries.values():
        assert entry.on_gpu.median == pytest.approx(51, abs=2.5)
        assert entry.in_stream == pytest.approx(54, abs=5)


@pytest.mark.alone
def test_a_first_call_that_plans_is_repaid_by_what_it_saves(tmp_path):
    assert 1500 < raced("plans_first", tmp_path)[2].uses_to_repay < 2500


def test_a_cached_result_does_not_win_where_no_input_is_declared(tmp_path):
    _, errors, verdict = raced("undeclared_input", tmp_path)
    assert set(verdict.entries) == {"plain", "plain_graph"}
    assert "its first call may do more" in errors["cached"]


def test_every_rung_ends_every_kind_of_loop_at_the_right_step(tmp_path):
    _, errors, verdict = raced("loops", tmp_path)
    assert not errors
    assert len(verdict.entries) == 15
    advice = json.loads(stratbench("advise", "slips", "--from", tmp_path, "--json").stdout)
    assert advice["recommended"] is None or advice["file"] == "stratbench/step_loop/ladder.cuh"


def test_every_rung_heeds_the_limit_on_steps(tmp_path):
    _, errors, verdict = raced("loops_past_their_limit", tmp_path, status=1)
    assert verdict is None
    assert len(errors) == 15
    assert all("after 202 steps" in errors[name] for name in errors if "fixed" not in name)


def test_the_example_of_code_as_it_is(tmp_path):
    folder = ROOT / "examples" / "as_it_is"
    assert len((folder / "race.cu").read_text().splitlines()) <= 15
    stratbench("run", built("as_it_is"), "--input", folder / "rings.pgm", "--out", tmp_path)
    (each,) = judge(read_result(tmp_path / "as_it_is.json"))
    assert [entry.name for entry in each.verdict.entries.values() if entry.on_gpu] == [
        "today",
        "two_passes",
    ]
