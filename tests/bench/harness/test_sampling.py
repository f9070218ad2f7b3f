"""The whole procedure, from the harness's first sample to the verdict, on planted truths."""

import time
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from programs import built, execute, read_strictly, sets, stratbench
from stratbench_plots.analysis.narrowing import grid_between
from stratbench_plots.analysis.ranges import all_slices, crossovers
from stratbench_plots.analysis.verdicts import judge
from stratbench_plots.model import Axis
from stratbench_plots.reader import read_result

TRIALS = 500
NOISES = [
    "noise=normal spread=0.02",
    "noise=normal spread=0.1",
    "noise=normal spread=0.4",
    "noise=two_humps",
    "noise=outliers",
    "noise=heavy_tail spread=0.05",
    "noise=drifting",
    "noise=wandering spread=0.05",
]


def chosen(strategies):
    return [f"--strategy=cpu_{name}" for name in strategies.split()]


def races(folder, strategies, settings, *flags, trials=TRIALS):
    seeds = ",".join(map(str, range(trials)))
    command = [built("simulated"), *chosen(strategies), *sets(f"{settings} trial={seeds}"), *flags]
    (folder / "r.json").write_text(execute(*command, "--benchmark_format=json").stdout)
    judged = judge(read_result(folder / "r.json"))
    assert len(judged) == trials
    return judged


def outcomes(judged):
    return Counter(each.verdict.outcome for each in judged)


def wins(judged, name):
    return sum(each.verdict.unbeaten_names == [name] for each in judged)


def sample_counts(each):
    return {case.strategy.removeprefix("cpu_"): len(case.times) for case in each.point.cases}


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(
    ("strategies", "settings", "flags"),
    [
        ("equal_a equal_b", "", []),
        ("equal_a equal_b", "milliseconds=100", []),
        ("equal_a equal_b", "", ["--benchmark_repetitions=9"]),
        ("equal_a tuned", "knob=1,2,3,4", []),
    ],
    ids=["quick", "costly", "fixed", "tuned"],
)
def test_equal_strategies_seldom_get_a_winner(tmp_path, noise, strategies, settings, flags):
    found = outcomes(races(tmp_path, strategies, f"{noise} {settings}", *flags))
    assert found["winner"] <= 0.05 * TRIALS, found


@pytest.mark.parametrize("noise", NOISES)
def test_among_several_equal_strategies_hardly_one_is_dropped(tmp_path, noise):
    judged = races(tmp_path, "equal_* far", noise, trials=200)
    assert outcomes(judged)["winner"] <= 2
    kept = sum(len(set(each.verdict.unbeaten_names) - {"cpu_far"}) for each in judged)
    assert kept >= 0.95 * 4 * 200


@pytest.mark.parametrize("settings", ["", "milliseconds=100"])
def test_a_gap_of_ten_percent_at_two_percent_noise_is_found(tmp_path, settings):
    assert wins(races(tmp_path, "gapped equal_a far", settings), "cpu_equal_a") >= 0.95 * TRIALS


def test_equal_strategies_at_two_percent_noise_tie(tmp_path):
    assert outcomes(races(tmp_path, "equal_a equal_b", ""))["tie"] >= 0.99 * TRIALS


@pytest.mark.parametrize("noise", NOISES)
def test_a_strategy_three_times_slower_never_ties_and_hardly_ever_wins(tmp_path, noise):
    judged = races(tmp_path, "gapped equal_a", f"{noise} gap=3")
    assert not any("cpu_gapped" in e.verdict.leader_names for e in judged if e.verdict.is_tie)
    # Now and then all of a case's first three samples are outliers, and nothing shows it.
    assert wins(judged, "cpu_gapped") <= 0.01 * TRIALS
    assert wins(judged, "cpu_equal_a") >= 0.95 * TRIALS


@pytest.mark.parametrize("noise", NOISES)
def test_long_runs_get_fewer_samples_but_no_more_wrong_winners(tmp_path, noise):
    judged = races(tmp_path, "gapped equal_a far", f"{noise} gap=3 milliseconds=100")
    assert wins(judged, "cpu_gapped") + wins(judged, "cpu_far") <= 0.01 * TRIALS


@pytest.mark.parametrize("noise", ["spread=0.05", "noise=heavy_tail", "noise=drifting"])
def test_stopping_early_biases_neither_the_winner_nor_its_margin(tmp_path, noise):
    judged = races(tmp_path, "gapped tuned far", f"{noise} gap=1.5 knob=1,2,16")
    assert wins(judged, "cpu_tuned") >= 0.95 * TRIALS
    margins = [e.verdict.gain_over(e.verdict.runner_up) for e in judged if e.verdict.runner_up]
    assert sum(each.low <= 1.5 <= each.high for each in margins) >= 0.93 * len(margins)
    assert sorted(each.value for each in margins)[TRIALS // 2] == pytest.approx(1.5, rel=0.02)


def test_samples_go_to_the_close_race(tmp_path):
    (clear,) = races(tmp_path, "baseline gapped equal_a far", "gap=1.5 spread=0.001", trials=1)
    assert sample_counts(clear) == {"baseline": 2, "gapped": 6, "equal_a": 9, "far": 2}
    (noisy,) = races(tmp_path, "equal_a equal_b far", "spread=0.1", trials=1)
    assert min(sample_counts(noisy)["equal_a"], sample_counts(noisy)["equal_b"]) > 30
    assert sample_counts(noisy)["far"] < 6


@pytest.mark.parametrize("settings", ["gap=20 milliseconds=0.5", "gap=5 milliseconds=100"])
def test_two_samples_do_only_for_a_long_run_that_is_hopelessly_behind(tmp_path, settings):
    (each,) = races(tmp_path, "gapped equal_a", f"{settings} spread=0.001", trials=1)
    assert sample_counts(each)["gapped"] == 3


@pytest.mark.parametrize("spread", [0.002, 0.01, 0.03])
def test_a_hopeless_loser_that_stops_early_still_has_a_sound_interval(tmp_path, spread):
    judged = races(tmp_path, "equal_a far", f"spread={spread}")
    assert wins(judged, "cpu_equal_a") == TRIALS
    intervals = [each.verdict.entries["cpu_far"].timing.interval for each in judged]
    assert sum(low <= 60_000 <= high for low, high in intervals) >= 0.9 * TRIALS


def test_the_race_behind_a_winner_that_gives_something_up_is_decided_too(tmp_path):
    judged = races(tmp_path, "gapped equal_a unordered", "milliseconds=20", trials=100)
    assert wins(judged, "cpu_unordered") == 100
    ordered = [each.verdict.without_sacrifice.unbeaten_names for each in judged]
    assert ordered.count(["cpu_equal_a"]) >= 95


def test_fixed_repetitions_give_every_setting_just_that_many_rows(tmp_path):
    (each,) = races(tmp_path, "tuned far", "knob=1,16", "--benchmark_repetitions=7", trials=1)
    assert [len(case.times) for case in each.point.cases] == [7, 7, 7]
    assert [case.setting for case in each.point.cases if case.is_best_setting] == [1]


@pytest.mark.parametrize("flags", [[], ["--benchmark_repetitions=9"]])
def test_a_slow_first_run_is_neither_a_sample_nor_sets_their_length(tmp_path, flags):
    races(tmp_path, "slow_start", "spread=0", *flags, trials=1)
    rows = read_strictly(tmp_path / "r.json")["benchmarks"]
    assert [(row["real_time"], row["iterations"]) for row in rows] == [(30, 16)] * 9


def run_sizes(folder, sizes, *flags):
    command = ["run", built("simulated"), *chosen("equal_a growing"), f"--set=size={sizes}"]
    said = stratbench(*command, "--out", folder, *flags).stdout
    result = read_result(folder / "simulated.json")
    return said, result, [point.values["size"] for point in result.points if point.narrows]


def test_a_crossover_is_narrowed_to_2x_on_the_same_grid_in_every_run(tmp_path):
    for name, sizes in (("one", "10,1e6"), ("other", "700,5e4,1e8")):
        said, result, added = run_sizes(tmp_path / name, sizes)
        (found,) = crossovers(*all_slices(result.study, judge(result)))
        assert (found.low, found.high) == (2048, 4096)
        assert "(between 2,048 and 4,096)" in said
        assert len(added) <= 5
        assert result.context["complete"]


def test_a_run_that_was_not_narrowed_can_be_resumed_to_narrow_it(tmp_path):
    assert run_sizes(tmp_path, "1000,1e4", "--no-narrow")[2] == []
    assert run_sizes(tmp_path, "1000,1e4", "--resume")[2] == [4096, 2048]
    assert run_sizes(tmp_path, "1000,1e4", "--resume")[2] == [4096, 2048]


def test_an_added_point_leaves_out_only_what_is_slow_and_could_not_be_the_choice(tmp_path):
    *_, added = run_sizes(tmp_path, "1000,1e4", *chosen("baseline gapped far"), "--set=gap=2")
    assert added
    for point in read_result(tmp_path / "simulated.json").points:
        skipped = [case.strategy for case in point.cases if "far behind" in case.error]
        assert skipped == (["cpu_far"] if point.narrows else [])


def test_a_workload_may_refuse_an_added_point(tmp_path):
    said, result, added = run_sizes(tmp_path, "1000,1e4", "--set=multiple=1000")
    assert (added, result.context["complete"]) == ([], True)
    assert "(between 1,000 and 10,000)" in said


def test_nothing_is_added_where_the_winner_stays(tmp_path):
    assert run_sizes(tmp_path, "1,100,1000")[2] == []


@given(st.sampled_from(["count", "real"]), st.floats(1e-6, 1e12), st.floats(2.001, 1e6))
def test_every_gap_wider_than_2x_holds_a_value_of_the_grid(kind, low, factor):
    low = max(round(low), 1) if kind == "count" else low
    axis = Axis("x", "", kind, "always", "", 1, 0, 1e30, ())
    values = [low, *grid_between(axis, low, low * factor), low * factor]
    assert len(values) > 2
    assert all(1 < values[i + 1] / values[i] <= 2.000001 for i in range(len(values) - 1))


def slow_run(folder, points):
    sizes = ",".join(map(str, range(20, 20 + points)))
    return ["run", built("faulty"), "--strategy=cpu_slow", f"--set=size={sizes}", "--out", folder]


@pytest.mark.alone
def test_a_budget_first_costs_samples(tmp_path):
    start = time.monotonic()
    stratbench(*slow_run(tmp_path, 25), "--budget=12")
    assert time.monotonic() - start < 13.2
    result = read_result(tmp_path / "faulty.json")
    assert len(result.points) == 25
    assert 3 <= min(len(case.times) for case in result.cases) < 9


@pytest.mark.alone
def test_a_short_budget_costs_points_and_says_so(tmp_path):
    start = time.monotonic()
    said = stratbench(*slow_run(tmp_path, 80), "--budget=8").stdout
    assert time.monotonic() - start < 8.8
    assert "the budget ran out" in said
    first = read_strictly(tmp_path / "faulty.json")["points"]
    assert 0 < len(first) < 80
    stratbench(*slow_run(tmp_path, 80), "--budget=8", "--resume")
    later = read_strictly(tmp_path / "faulty.json")["points"]
    assert later[: len(first)] == first
    assert len(later) > len(first)
