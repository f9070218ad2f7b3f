import random

import pytest

from stratbench_plots.analysis.ranges import all_slices, crossovers
from stratbench_plots.analysis.saturation import saturation
from stratbench_plots.analysis.verdicts import best_setting, judge, twin_outcomes
from stratbench_plots.model import Case, Strategy
from stratbench_plots.words import phrases
from synthetic import crossing_at, flat, loaded, race, result, with_outliers


def first_verdict(folder, raw):
    return judge(loaded(folder, raw))[0].verdict


def slice_of(folder, raw):
    read = loaded(folder, raw)
    return all_slices(read.study, judge(read))[0]


def test_a_tie_goes_to_the_simplest(tmp_path):
    verdict = first_verdict(tmp_path, result({"a": flat(9), "b": flat(1.01), "c": flat(1)}))
    assert verdict.leader_names == ["b", "c"]
    assert verdict.runner_up.name == "a"
    gain = verdict.gain_over(verdict.baseline)
    assert gain.low < 9 / 1.01 < gain.high


def test_fifteen_equal_strategies_seldom_have_a_lone_winner(tmp_path):
    laws = {f"s{number}": flat(1) for number in range(15)}
    raw = result(laws, [{"size": size} for size in range(1, 101)], noise=0.05)
    assert sum(each.verdict.outcome != "winner" for each in judge(loaded(tmp_path, raw))) >= 95


def test_two_outliers_never_turn_a_gap_of_3x_into_a_tie(tmp_path):
    for spoilt, outcome in (("fast", "too noisy"), ("slow", "winner")):
        raw = with_outliers(result({"slow": flat(3), "fast": flat(1)}), spoilt)
        verdict = first_verdict(tmp_path, raw)
        assert (verdict.outcome, verdict.choice.name) == (outcome, "fast")


def test_a_noisy_third_stands_beside_a_tie_and_is_not_recommended(tmp_path):
    raw = with_outliers(result({"noisy": flat(1), "b": flat(1), "c": flat(1)}), "noisy")
    verdict = first_verdict(tmp_path, raw)
    assert (verdict.outcome, verdict.leader_names) == ("tie", ["b", "c"])
    assert [entry.name for entry in verdict.unplaced] == ["noisy"]


def test_a_stretch_that_is_too_noisy_has_no_leader(tmp_path):
    along = slice_of(tmp_path, with_outliers(result({"slow": flat(3), "fast": flat(1)}), "fast"))
    assert phrases.ranges(along) == "too noisy from 10 to 10,000,000"


def test_a_case_with_any_error_row_has_no_time(tmp_path):
    raw = result({"slow": flat(9), "wrong": flat(1)})
    last = raw["benchmarks"][17]
    last |= {"error_occurred": True, "error_message": "failed: wrong answer", "real_time": 0}
    assert list(first_verdict(tmp_path, raw).entries) == ["slow"]


def test_the_best_that_gives_nothing_up_is_named_too(tmp_path):
    laws = {"plain": flat(9), "tidy": flat(2), "loose": flat(1)}
    verdict = first_verdict(tmp_path, result(laws, traits={"loose": {"gives_up": ["order"]}}))
    assert (verdict.choice.name, verdict.without_sacrifice.choice.name) == ("loose", "tidy")


def test_a_one_off_cost_is_repaid_by_the_saving(tmp_path):
    raw = result({"plain": flat(10), "graph": flat(6)}, noise=0)
    for row in raw["benchmarks"]:
        row |= {"setup_us": 101, "first_run_us": 26} if "graph" in row["name"] else {"setup_us": 20}
    verdict = first_verdict(tmp_path, raw)
    assert verdict.uses_to_repay == 26
    assert phrases.repayment(verdict) == [
        "Its extra one-off cost of 101 µs is repaid after 26 uses."
    ]


def test_a_one_off_cost_below_the_baselines_leaves_nothing_to_repay(tmp_path):
    raw = race({"old": (20, 5), "new": (10, 2)}, one_offs={"old": 37_000, "new": 21_000})
    assert phrases.repayment(first_verdict(tmp_path, raw)) == []


def test_a_setting_is_chosen_on_other_samples_than_those_reported():
    lucky_early = Case("", "s", 1, [1.0] * 3 + [5.0] * 9, [1.0] * 12)
    steady = Case("", "s", 2, [2.0] * 12, [1.0] * 12)
    entry = best_setting(Strategy("s", "", (), 75, (), "block", "", ""), [lucky_early, steady])
    assert (entry.setting, entry.time) == (1, 5.0)


def test_planted_crossovers_are_found(tmp_path):
    generator = random.Random(2)
    for seed in range(60):
        first, second = 10 ** generator.uniform(1.3, 3), 10 ** generator.uniform(4.3, 6.7)
        laws = {
            "small": lambda size, at=first: size / at,
            "middle": flat(1),
            "large": lambda size, at=second: (at / size) ** 0.5,
        }
        found = crossovers(slice_of(tmp_path, result(laws, noise=0.02, seed=seed)))
        assert [(each.before, each.after) for each in found] == [
            ("small", "middle"),
            ("middle", "large"),
        ]
        assert [each.estimate for each in found] == pytest.approx([first, second], rel=0.1)


def test_the_lead_can_pass_back(tmp_path):
    laws = {"a": flat(1), "b": lambda size: 0.5 if 1000 <= size <= 10000 else 2}
    assert [each.after for each in crossovers(slice_of(tmp_path, result(laws)))] == ["b", "a"]


def test_a_lead_that_lasts_past_its_crossover_says_why(tmp_path):
    laws = {"a": flat(1), "b": lambda size: 2 if size < 1000 else 0.99 if size == 1000 else 0.5}
    along = slice_of(tmp_path, result(laws, noise=0))
    assert phrases.crossings(along).endswith("(between 100 and 1,000)")
    assert phrases.ranges(along) == (
        "a from 10 to 1,000 (b has the lower median from 1,000); b from 10,000 to 10,000,000"
    )


def test_one_noisy_point_is_no_crossover(tmp_path):
    laws = {"a": lambda size: 3 if size == 1000 else 1, "b": flat(2)}
    assert crossovers(slice_of(tmp_path, result(laws))) == []


def test_a_wide_win_at_one_point_is_not_taken_for_noise(tmp_path):
    laws = {"a": flat(2), "b": lambda size: 0.5 if size == 1000 else 3}
    found = crossovers(slice_of(tmp_path, result(laws)))
    assert [(each.after, each.low, each.high) for each in found] == [
        ("b", 100, 1000),
        ("a", 1000, 10000),
    ]


def test_equal_lines_do_not_cross(tmp_path):
    for seed in range(20):
        raw = result({"a": flat(1), "b": flat(1)}, noise=0.02, seed=seed)
        assert crossovers(slice_of(tmp_path, raw)) == []


def test_half_the_peak_is_where_latency_equals_transfer(tmp_path):
    raw = result({"copy": lambda size: 5 + size / 1000}, noise=0)
    for point in raw["points"]:
        point["units"] = point["axes"]["size"]
    found = saturation(slice_of(tmp_path, raw), "copy")
    assert (found.half, found.most) == pytest.approx((5000, 45000), rel=0.01)
    assert (found.latency, found.peak) == pytest.approx((5, 1e9), rel=0.01)


def test_twins_are_compared_with_their_originals_and_race_nobody_else(tmp_path):
    raw = result(
        crossing_at(500) | {"small_twin": lambda size: size / 500, "large_twin": flat(0.1)}
    )
    raw["study"]["strategies"] = raw["study"]["strategies"][:2]
    read = loaded(tmp_path, raw)
    assert twin_outcomes(read) == ["tie", "winner"] * 7
    assert judge(read)[-1].verdict.choice.name == "large"
