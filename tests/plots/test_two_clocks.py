"""Verdicts on a race, whose variants have a time on the GPU alone, and graphs."""

import pytest

from stratbench_plots.analysis.verdicts import judge
from stratbench_plots.words.phrases import caveats
from stratbench_plots.words.terminal import verdict_lines
from synthetic import loaded, race


def verdict_of(folder, variants, **options):
    return judge(loaded(folder, race(variants, **options)))[0].verdict


@pytest.mark.parametrize(("slower", "quicker"), [(2.4, 2.0), (102.5, 100)])
def test_the_quicker_kernel_wins_where_whole_jobs_tie(tmp_path, slower, quicker):
    for seed in range(20):
        variants = {"old": (8 + quicker, slower), "new": (8 + quicker, quicker)}
        verdict = verdict_of(tmp_path, variants, seed=seed)
        assert (verdict.outcome, verdict.choice.name) == ("winner", "new")
    assert "on the GPU alone new is 1." in " ".join(caveats(verdict))


def test_equal_kernels_seldom_get_a_winner(tmp_path):
    variants = {"a": (10, 2), "b": (10, 2), "a_graph": (9, 2), "b_graph": (9, 2)}
    verdicts = [
        verdict_of(tmp_path, variants, seed=seed, noise=0.03, gpu_noise=0.02) for seed in range(200)
    ]
    assert sum(each.outcome == "winner" for each in verdicts) <= 10
    assert sum(each.of_variants.outcome == "winner" for each in verdicts) <= 10


def test_a_tenth_of_a_microsecond_on_the_gpu_decides_nothing(tmp_path):
    verdict = verdict_of(tmp_path, {"a": (12.8, 1.35), "b": (12.8, 1.25)})
    assert (verdict.outcome, verdict.leader_names) == ("tie", ["a", "b"])


def test_a_variant_with_no_time_on_the_gpu_is_not_beaten_there(tmp_path):
    verdict = verdict_of(tmp_path, {"today": (10, None), "a": (10, 3), "b": (10, 2)})
    assert (verdict.outcome, verdict.leader_names) == ("tie", ["today", "b"])


def test_clocks_that_disagree_are_both_explained(tmp_path):
    verdict = verdict_of(tmp_path, {"one": (12, 5), "three": (16, 3)})
    assert verdict.choice.name == "one"
    assert "Use one if you wait for each job, and three where" in " ".join(caveats(verdict))


def test_a_graph_is_repaid_against_its_own_variant(tmp_path):
    variants = {"slow": (500, 490), "fused": (20, 5), "slow_graph": (499, 490)}
    verdict = verdict_of(
        tmp_path, variants | {"fused_graph": (15, 5)}, one_offs={"fused_graph": 500}
    )
    assert (verdict.of_variants.choice.name, verdict.choice.name) == ("fused", "fused_graph")
    assert verdict.uses_to_repay == pytest.approx(100, rel=0.1)


def test_a_variant_is_not_set_against_the_graph_of_a_rival(tmp_path):
    raw = race({"mine": (10, 2), "library": (20, 3), "library_graph": (8, 3), "mine_graph": (7, 2)})
    for each in raw["study"]["strategies"]:
        each["rival"] = "library" in each["name"]
    verdict = judge(loaded(tmp_path, raw))[0].verdict
    assert (verdict.of_variants.best_rival.name, verdict.best_rival.name) == (
        "library",
        "library_graph",
    )


def test_a_graph_that_gains_nothing_does_not_make_a_tie(tmp_path):
    verdict = verdict_of(tmp_path, {"a": (90, 80), "b": (50, 40), "b_graph": (50, 40)})
    assert (verdict.outcome, verdict.leader_names) == ("winner", ["b"])
    assert "A graph of b does not pay." in caveats(verdict)


def test_another_variants_graph_is_taken_if_it_beats_both_forms_of_the_winner(tmp_path):
    variants = {"one": (48, 40), "many": (70, 18), "one_graph": (47, 40), "many_graph": (25, 18)}
    verdict = verdict_of(tmp_path, variants)
    assert (verdict.of_variants.choice.name, verdict.choice.name) == ("one", "many_graph")
    assert "So the quickest way of all is many_graph." in caveats(verdict)
    assert "Without a graph, use one if you wait" in " ".join(caveats(verdict))


@pytest.mark.parametrize(
    ("variants", "opening"),
    [
        ({"a": (90, 8), "a_graph": (15, 8)}, ": without a graph, a;"),
        ({"a": (90, 9), "b": (50, 9), "c": (70, 3), "c_graph": (9, 3)}, ": without a graph, b;"),
        ({"a": (90, 9), "b": (50, 3), "b_graph": (9, 3)}, ": b;"),
        ({"a": (90, 80), "a_graph": (90, 80)}, ": a;"),
    ],
)
def test_the_first_line_does_not_hide_the_gain_of_a_graph(tmp_path, variants, opening):
    assert opening in list(verdict_lines(loaded(tmp_path, race(variants))))[1]


@pytest.mark.parametrize(("kernel", "leaders"), [(2, ["a_graph", "b_graph"]), (3, ["a_graph"])])
def test_a_graph_is_no_winner_while_a_losers_graph_is_level(tmp_path, kernel, leaders):
    variants = {"b": (50, kernel), "a": (25, 2), "b_graph": (9, kernel), "a_graph": (9, 2)}
    verdict = verdict_of(tmp_path, variants)
    assert verdict.of_variants.leader_names == ["a"]
    assert (verdict.leader_names, verdict.is_tie) == (leaders, len(leaders) > 1)


def test_the_table_is_ranked_and_fits_a_hundred_columns(tmp_path):
    variants = {"s" * 64: (30, 20), "quick": (10, 2), "quick_graph": (8, 2)}
    lines = list(verdict_lines(loaded(tmp_path, race(variants))))
    assert max(map(len, lines)) <= 100
    head = next(number for number, line in enumerate(lines) if "GPU alone" in line)
    assert [line.split()[0] for line in lines[head + 1 : head + 4]] == list(variants)[::-1]
