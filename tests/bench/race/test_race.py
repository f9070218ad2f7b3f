"""Races of a user's own kernels, with planted slips."""

import json
import re

import pytest

from programs import ROOT, built, check, execute, stratbench, table
from stratbench_plots.reader import read_result


def run_slips(name, folder, *flags, status=1):
    """What the command said, and each variant's cases."""
    env = {"SLIPS": name}
    said = stratbench("run", built("slips"), "--out", folder, *flags, env=env, status=status).stdout
    cases = {}
    for case in read_result(folder / "slips.json").cases:
        cases.setdefault(case.strategy, []).append(case)
    return said, cases


def timed(cases):
    return {name for name, rows in cases.items() if any(case.times for case in rows)}


@pytest.mark.gpu
def test_each_slip_gets_no_time_and_a_message_that_helps(tmp_path):
    _, cases = run_slips("on_gpu", tmp_path)
    right = {"right", "right_graph", "tuned", "tuned_graph", "waits", "waits_or_exits"}
    assert timed(cases) == right
    for name, message in {
        "wrong_index": "element 0 of y is ",
        "unwritten_tail": "(232 of 1000 differ); it still has its starting value",
        "past_the_end": "writes past the end of y",
        "default_stream": "it launches on the default stream",
        "does_nothing": "this run did not write it",
        "only_once": "this run did not write it",
        "stale_scratch": "scratch that this run did not write",
        "never_clears": "it may read the output before writing it",
        "bad_launch": "invalid",
    }.items():
        assert cases[name][0].failed
        assert message in cases[name][0].error
    for name in ("waits_graph", "waits_or_exits_graph"):
        assert cases[name][0].error.startswith("skipped: it cannot be captured")
    assert cases["tuned"][-1].error.startswith("skipped: this block cannot be launched")
    assert cases["right_graph"][0].counters["setup_us"] > cases["right"][0].counters["setup_us"]


@pytest.mark.gpu
def test_a_buffer_of_the_users_is_restored_before_each_run(tmp_path):
    assert timed(run_slips("own_buffer", tmp_path)[1]) == {"right", "right_graph", "cpu_right"}


@pytest.mark.gpu
def test_surplus_steps_that_change_the_state_fail_their_rungs(tmp_path):
    _, cases = run_slips("careless_loop", tmp_path)
    assert timed(cases) == {"wait_each", "while_graph"}
    assert "element 0 of count is 24" in cases["check_every"][0].error
    assert "must change nothing" in cases["graph_of_steps"][0].error


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("example", "settings", "rows"),
    [
        ("fused_or_not", "n=1,1001", 8),
        ("stencil", "radius=1,8", 2),
        ("loop_ladder", "n=1,1001", 4),
        ("append_or_select", "n=1001,300007 share=0.1,1", 7),
    ],
)
def test_every_row_of_an_example_is_right(example, settings, rows):
    assert len(check(example, settings)) == rows


def test_a_reference_and_a_tolerance_decide_what_is_right(tmp_path):
    _, cases = run_slips("on_cpu", tmp_path)
    assert timed(cases) == {"cpu_right", "cpu_near"}
    assert "but the reference gives" in cases["cpu_far"][0].error
    assert "at.tolerance" in cases["cpu_far"][0].error
    assert "element 999 of y is 12288" in cases["cpu_short"][0].error
    assert cases["cpu_absent"][0].error == "skipped: not today"


@pytest.mark.parametrize(
    ("name", "cause"), [("unwritten", "leaves y as it was"), ("no_output", "declares no output")]
)
def test_a_race_that_checks_nothing_is_an_error(tmp_path, name, cause):
    said, cases = run_slips(name, tmp_path)
    assert not timed(cases)
    assert cause in said
    assert "allow_unchecked" in said


def test_an_unchecked_race_says_so_everywhere(tmp_path):
    said, _ = run_slips("unchecked", tmp_path, status=0)
    advice = stratbench("advise", "slips", "--from", tmp_path).stdout
    for text in (said, advice, (tmp_path / "report.md").read_text()):
        assert re.search(r"\[caution: [^]]*unchecked", text)


def test_cold_is_recorded_and_not_mixed_with_warm(tmp_path):
    run_slips("on_cpu", tmp_path / "warm")
    run_slips("on_cpu", tmp_path / "cold", "--cold")
    advice = json.loads(stratbench("advise", "slips", "--from", tmp_path / "cold", "--json").stdout)
    assert advice["cold"]
    assert advice["command"].endswith(" --cold")
    said = stratbench("compare", tmp_path / "warm", tmp_path / "cold", status=None).stdout
    assert "the old run had a warm L2, and the new a cold L2" in said
    resumed = ["run", built("slips"), "--out", tmp_path / "cold", "--resume"]
    assert "--cold differs" in stratbench(*resumed, env={"SLIPS": "on_cpu"}, status=2).stderr


def test_solve_prints_a_variants_outputs():
    command = [built("slips"), "--solve", "--strategy=cpu_right"]
    rows = table(execute(*command, env={"SLIPS": "on_cpu"}).stdout)
    assert [int(row["index"]) for row in rows] == list(range(1000))
    assert 1.9 < max(float(row["value"]) for row in rows) < 2


def test_the_starter_is_short():
    assert len((ROOT / "python/stratbench/starters/kernels.cu").read_text().splitlines()) <= 30
