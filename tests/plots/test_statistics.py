import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stratbench_plots.analysis.statistics import (
    Timing,
    clearly_faster,
    p_value,
    ratio,
    significant,
)
from synthetic import noisy

TRIALS = 1000
samples = st.lists(st.floats(1e-3, 1e9), min_size=1, max_size=15)


def share(trial):
    generator = random.Random(1)
    return sum(trial(generator) for _ in range(TRIALS)) / TRIALS


def separated(first, second):
    one, other = Timing.of(first), Timing.of(second)
    return clearly_faster(one, other) or clearly_faster(other, one)


@pytest.mark.parametrize("noise", [0.002, 0.02, 0.1, 0.3])
def test_equal_distributions_tie(noise):
    assert share(lambda g: separated(noisy(g, 5, noise), noisy(g, 5, noise))) <= 0.05


def test_equal_distributions_with_interruptions_tie():
    def interrupted(generator):
        return [t * (4 if generator.random() < 0.15 else 1) for t in noisy(generator, 5, 0.02)]

    assert share(lambda g: separated(interrupted(g), interrupted(g))) <= 0.05


def test_equal_distributions_with_two_humps_tie():
    def humped(generator):
        return [t * generator.choice([1, 2]) for t in noisy(generator, 10, 0.01)]

    assert share(lambda g: separated(humped(g), humped(g))) <= 0.05


@pytest.mark.parametrize(("count", "rank"), [(6, 1), (9, 2), (12, 3), (25, 8), (100, 40)])
def test_a_medians_interval_is_that_of_the_sign_test(count, rank):
    assert Timing.of(range(1, count + 1)).interval == pytest.approx((rank, count + 1 - rank))


def test_a_gap_of_ten_percent_at_two_percent_noise_names_the_winner():
    def wins(generator):
        return clearly_faster(*(Timing.of(noisy(generator, time, 0.02)) for time in (1, 1.1)))

    assert share(wins) >= 0.95


def test_the_interval_covers_the_true_ratio_95_times_in_100():
    def covers(generator):
        found = ratio(Timing.of(noisy(generator, 3, 0.05)), Timing.of(noisy(generator, 1, 0.02)))
        return found.low <= 3 <= found.high

    assert 0.935 <= share(covers) <= 0.99


def test_a_sure_gap_inside_the_noise_band_is_a_tie():
    assert not separated([1.0] * 9, [1.029] * 9)
    assert separated([1.0] * 9, [1.031] * 9)


def test_one_sample_decides_nothing():
    assert not separated([1.0], [100.0])


def test_two_samples_decide_only_for_long_runs():
    assert not separated([1.0] * 9, [100.0, 101.0])
    assert separated([1.0] * 9, [100_000.0, 101_000.0])


@given(samples, samples)
def test_a_ratio_and_its_reverse_agree(first, second):
    one, other = Timing.of(first), Timing.of(second)
    forward, backward = ratio(one, other), ratio(other, one)
    assert forward.low <= forward.value <= forward.high
    assert forward.value * backward.value == pytest.approx(1)
    assert not (forward.clearly_above_one and backward.clearly_above_one)
    assert 0 <= p_value(one, other) == pytest.approx(p_value(other, one))


def test_holm_is_stricter_the_more_there_are():
    assert significant([0.01, 0.04]) == [True, True]
    assert significant([0.01, 0.04, 0.5]) == [True, False, False]
    assert not any(significant([0.01] + [0.5] * 9))
