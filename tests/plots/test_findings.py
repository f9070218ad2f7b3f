"""What a verdict says beside its winner: costs, CPU time, the neighbour, and paid-for gaps."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from programs import stratbench
from stratbench_plots.analysis.costs import fit_line
from stratbench_plots.analysis.verdicts import judge
from stratbench_plots.words.terminal import verdict_lines
from synthetic import flat, loaded, result, save

LENGTHS = [1, 4, 16, 64, 256]


def with_figure(raw, kind, names=()):
    (first,) = raw["study"]["figures"]
    raw["study"]["figures"].append(first | {"kind": kind, "names": list(names)})
    return raw


def with_counter(raw, strategy, **counters):
    for row in raw["benchmarks"]:
        if row["name"].split("/")[1] == strategy:
            row |= counters
    return raw


def said(folder, raw):
    return "\n".join(verdict_lines(loaded(folder, raw)))


@given(st.floats(0.1, 1e3), st.floats(0.01, 1e3))
def test_a_straight_line_is_recovered(fixed, each):
    found = fit_line(LENGTHS, [fixed + each * length for length in LENGTHS])
    assert found == pytest.approx((fixed, each), rel=1e-6)


def test_costs_give_the_line_the_size_that_pays_and_the_uses_that_repay(tmp_path):
    laws = {"stream": lambda kernels: 5 + 4 * kernels, "graph": lambda kernels: 25 + kernels}
    raw = result(laws, [{"kernels": length} for length in LENGTHS], noise=0)
    text = said(tmp_path, with_counter(with_figure(raw, "costs", ["graph"]), "graph", setup_us=270))
    assert "graph takes 25 µs plus 1 µs for each item" in text
    assert "It beats stream from 16 to 256 kernels" in text
    assert "about 10 uses at 16 kernels, and 1 use at 256 kernels" in text


def test_a_curve_is_not_given_as_a_line(tmp_path):
    laws = {"stream": flat(1), "graph": lambda kernels: 2 + kernels**2}
    raw = result(laws, [{"kernels": length} for length in LENGTHS], noise=0)
    text = said(tmp_path, with_figure(raw, "costs", ["graph"]))
    assert "The time of graph is no fixed cost plus" in text
    assert "does not beat stream" in text


@pytest.mark.parametrize(
    ("tick", "words"), [(1, "a core is 25% busy"), (10_000, "CPU clock is too coarse to tell")]
)
def test_cpu_time_is_given_only_where_the_clock_can_tell(tmp_path, tick, words):
    raw = with_figure(result({"sleep": flat(400)}, noise=0), "cpu_time")
    raw["context"]["cpu_clock_step_us"] = tick
    assert words in said(tmp_path, with_counter(raw, "sleep", cpu_time=100, iterations=2))


def test_advice_says_what_the_winner_costs_the_neighbour(tmp_path):
    raw = with_counter(result({"a": flat(9), "b": flat(1)}), "b", neighbour_lost_us=70)
    save(tmp_path, with_counter(raw, "a", neighbour_lost_us=2))
    command = ["advise", "made_up", "--from", tmp_path]
    assert "sets the neighbour back by 70 µs, against 2 µs for a" in stratbench(*command).stdout
    assert json.loads(stratbench(*command, "--json").stdout)["neighbour_lost_us"] == 70


def test_gaps_compete_only_where_reading_them_was_timed(tmp_path):
    traits = {"padded": {"gives_up": ["dense_output"]}}
    raw = result({"padded": flat(1), "dense": flat(2)}, [{"size": 1}, {"size": 2}], traits=traits)
    raw["points"][1]["includes_reading_output"] = True
    winners = [each.verdict.choice.name for each in judge(loaded(tmp_path, raw))]
    assert winners == ["dense", "padded"]
