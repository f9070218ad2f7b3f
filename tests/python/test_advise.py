import json
import os
import shlex
import time
from collections import Counter
from dataclasses import replace

import pytest

from programs import ROOT, built, execute, program, refusal, sets, stratbench
from stratbench_plots.analysis.advice import Limits, advise
from stratbench_plots.analysis.verdicts import judge
from stratbench_plots.reader import read_result, read_run
from synthetic import crossing_at, flat, result, save, with_outliers


def advice(folder, settings, *flags):
    command = ["advise", "made_up", "--from", folder, "--json", *sets(settings), *flags]
    return json.loads(stratbench(*command).stdout)


@pytest.fixture
def measured(tmp_path):
    return save(tmp_path, result(crossing_at(3000))).parent


def test_a_measured_point(measured):
    answer = advice(measured, "size=1e5")
    assert (answer["recommended"], answer["interpolated"]) == ("large", False)
    assert answer["gain"]["value"] == pytest.approx(100 / 3, rel=0.03)
    assert answer["gpu"] == "Test GPU"


def test_between_points_it_interpolates_and_says_so(measured):
    assert advice(measured, "size=2500")["recommended"] == "small"
    assert advice(measured, "size=3600")["recommended"] == "large"
    assert (
        "interpolates"
        in stratbench("advise", "made_up", "--from", measured, "--set=size=3600").stdout
    )


def test_outside_the_points_it_declines_and_gives_the_command(measured):
    answer = advice(measured, "size=1e8")
    assert answer["recommended"] is None
    assert answer["command"] == "stratbench run made_up --set size=100000000"


def test_two_axes_need_measured_points_on_every_side(tmp_path):
    points = [{"n": n, "m": m} for n, m in ((1, 1), (1, 100), (100, 1), (100, 100), (10000, 1))]
    save(tmp_path, result({"a": lambda n, m: n * m, "b": flat(200)}, points))
    assert advice(tmp_path, "n=10 m=10")["time_us"] == pytest.approx(100, rel=0.03)
    assert advice(tmp_path, "n=1000 m=1")["recommended"] == "b"
    assert advice(tmp_path, "n=1000 m=10")["recommended"] is None


def test_a_race_that_is_too_noisy_gets_no_recommendation(tmp_path):
    save(tmp_path, with_outliers(result({"slow": flat(3), "fast": flat(1)}), "fast"))
    answer = advice(tmp_path, "size=100")
    assert (answer["recommended"], answer["outcome"]) == (None, "too noisy")
    assert answer["candidates"] == ["fast", "slow"]
    assert "Use" not in stratbench("advise", "made_up", "--from", tmp_path).stdout


def test_a_condition_is_said_only_beside_the_verdicts_that_it_touches(tmp_path):
    raw = result(crossing_at(3000))
    raw["points"][1]["conditions"] = [{"kind": "other_process", "message": "it was shared"}]
    raw["points"][5]["throttled"] = True
    save(tmp_path, raw)
    warnings = [advice(tmp_path, f"size={size}")["warnings"] for size in (10, 100, 300, 1e6)]
    assert warnings[:3] == [[], ["it was shared."], ["it was shared."]]
    assert "peak clock" in warnings[3][0]
    stratbench("report", tmp_path)
    rows = [
        line
        for line in (tmp_path / "report_studies/made_up.md").read_text().splitlines()
        if "| size 1" in line
    ]
    assert ["other process" in row for row in rows] == [False, True] + [False] * 5


def test_limits_rule_strategies_out(tmp_path):
    traits = {
        "unordered": {"gives_up": ["order"]},
        "spinning": {"gives_up": ["idle_core"]},
        "recent": {"architecture": 90},
    }
    laws = {"plain": flat(8), "recent": flat(4), "spinning": flat(2), "unordered": flat(1)}
    save(tmp_path, result(laws, traits=traits))
    flags = ["--keep-order", "--no-spin", "--max-arch=sm_80"]
    found = [advice(tmp_path, "", *flags[:count])["recommended"] for count in range(4)]
    assert found == ["unordered", "spinning", "recent", "plain"]


def test_output_with_gaps_is_recommended_only_when_allowed(tmp_path):
    traits = {"padded": {"gives_up": ["dense_output"]}}
    save(tmp_path, result({"padded": flat(1), "dense": flat(2)}, traits=traits))
    found = [
        advice(tmp_path, "", *flags)["recommended"] for flags in ([], ["--dense"], ["--allow-gaps"])
    ]
    assert found == ["dense", "dense", "padded"]
    assert "leaves gaps" in stratbench("advise", "made_up", "--from", tmp_path).stdout
    stratbench("report", tmp_path)
    assert "dense is best" in (tmp_path / "report.md").read_text()

    save(tmp_path, result({"padded": flat(1)}, traits=traits))
    assert advice(tmp_path, "")["recommended"] is None


def test_a_verdict_gives_its_gain_over_the_usual_code_and_over_the_best_rival(tmp_path):
    traits = {
        "library": {"rival": True},
        "cpu_other": {"rival": True, "gives_up": ["exact_sequence"]},
    }
    laws = {
        "usual": flat(800),
        "library": flat(400),
        "cpu_other": lambda size: size,
        "ours": flat(100),
    }
    save(tmp_path, result(laws, traits=traits))
    large = advice(tmp_path, "size=1e4")
    assert (large["recommended"], large["rival"]) == ("ours", "library")
    assert large["gain"]["value"] == pytest.approx(8, rel=0.03)
    assert large["gain_over_rival"]["value"] == pytest.approx(4, rel=0.03)

    small = advice(tmp_path, "size=10")
    assert (small["recommended"], small["rival"], small["gain_over_rival"]) == (
        "cpu_other",
        "cpu_other",
        None,
    )
    assert advice(tmp_path, "size=10", "--same-events")["recommended"] == "ours"
    said = stratbench("advise", "made_up", "--from", tmp_path, "--set=size=1e4").stdout
    assert "over usual;" in said
    assert "over the best rival, library" in " ".join(said.split())


def test_results_that_name_no_rival_claim_no_gain_over_one(measured):
    assert advice(measured, "size=1e5")["rival"] is None


@pytest.mark.parametrize(
    ("setting", "cause"),
    [("size=many", "not a number"), ("size=10,000", "one value"), ("sise=1", "no such axis")],
)
def test_a_bad_setting_is_refused(measured, setting, cause):
    assert cause in refusal("advise", "made_up", "--from", measured, "--set", setting)


@pytest.mark.alone
def test_by_default_it_answers_from_the_published_results_in_two_seconds(tmp_path):
    spent = []
    for _ in range(3):
        start = time.monotonic()
        answer = stratbench("advise", "reduce_loop", "--set=sites=20000", cwd=tmp_path).stdout
        spent.append(time.monotonic() - start)
    assert "H100" in answer
    assert str(ROOT / "strategies" / "reduce_loop") in answer
    assert min(spent) < 2


def published(study, settings, *flags, **options):
    command = ["advise", study, "--from=h100", "--json", *sets(settings), *flags]
    return json.loads(stratbench(*command, **options).stdout)


def left_out_in_turn(folder):
    for whole in read_run(folder).results.values():
        for truth in judge(whole) if whole.study.has_winners else []:
            rest = replace(whole, points=[p for p in whole.points if p is not truth.point])
            if (found := advise(rest, truth.point.values, Limits())).interpolated:
                yield found.recommendation, truth.verdict


@pytest.mark.parametrize("gpu", ["h100", "h200"])
def test_advice_holds_at_each_inner_point_that_is_left_out(release, gpu):
    tally = Counter()
    for verdict, truth in left_out_in_turn(release / "results" / gpu):
        tally["inner"] += 1
        if verdict is None:
            continue
        time = truth.entries[verdict.choice.name].time
        best = min(e.time for e in truth.entries.values() if not e.strategy.leaves_gaps)
        low, high = verdict.choice.timing.widened(verdict.slack).interval
        tally.update(answered=1, good=time <= 1.1 * best, time_covered=low <= time <= high)
        if gain := verdict.gain_over(verdict.baseline):
            covered = gain.low <= truth.baseline.time / time <= gain.high
            tally.update(gains=1, covered=covered, wide=gain.high > 3 * gain.low)
    assert tally["answered"] > 0.6 * tally["inner"] > 30
    assert tally["good"] >= 0.95 * tally["answered"]
    assert tally["time_covered"] >= 0.9 * tally["answered"]
    assert tally["covered"] >= 0.9 * tally["gains"]
    assert tally["wide"] <= 0.1 * tally["gains"]


def test_an_estimated_tie_goes_to_the_one_that_is_behind_at_no_neighbour(tmp_path):
    laws = {"usual": lambda size: 40 + size / 100, "steady": lambda size: 10 + size / 100}
    save(tmp_path, result(laws, [{"size": 1e3}, {"size": 1e6}]))
    assert advice(tmp_path, "size=1e6")["recommended"] == "usual"
    assert advice(tmp_path, "size=3e5")["recommended"] == "steady"
    said = stratbench("advise", "made_up", "--from", tmp_path, "--set=size=3e5").stdout
    assert "Use steady, the safest in a tie with usual" in said


def cramped(time):
    return {"usual": flat(3), "cramped": lambda size: time if size <= 1000 else "skipped: no room"}


def test_a_winner_with_a_time_on_one_side_only_is_named_and_nothing_recommended(tmp_path):
    save(tmp_path, result(cramped(1)))
    answer = advice(tmp_path, "size=2000")
    assert (answer["recommended"], answer["might_win"]) == (None, ["cramped"])
    assert [each["recommended"] for each in answer["nearest"]] == ["cramped", "usual"]

    for behind, named in ((3.5, ["cramped"]), (30, [])):
        save(tmp_path, result(cramped(behind)))
        answer = advice(tmp_path, "size=2000")
        assert (answer["recommended"], answer["might_win"]) == ("usual", named)


def test_a_strategy_that_states_its_limit_is_measured_there_and_advised_up_to_it(tmp_path):
    strategies = ["--strategy=cpu_cramped", "--strategy=cpu_equal_a"]
    stratbench("run", built("simulated"), *strategies, "--set=size=1000,1e5", "--out", tmp_path)
    added = [p.values["size"] for p in read_result(tmp_path / "simulated.json").points if p.narrows]
    assert added == [5000]

    def at(size):
        command = ["advise", "simulated", "--from", tmp_path, "--json", f"--set=size={size}"]
        answer = json.loads(stratbench(*command).stdout)
        return answer["recommended"], answer["might_win"], answer["problem_needs"]

    assert at(4999) == ("cpu_cramped", [], "a small table")
    assert at(5001) == ("cpu_equal_a", [], None)


def test_it_says_what_the_problem_must_offer_and_what_to_use_otherwise():
    answer = published("reduce_loop", "sites=1e4")
    assert "lookahead" in answer["recommended"]
    assert answer["problem_needs"] == "a decision with two outcomes"
    general = published("reduce_loop", "sites=1e4", "--any-problem")
    assert general["recommended"] == answer["for_any_problem"]["recommended"]
    assert general["problem_needs"] is general["for_any_problem"] is None


def test_outside_the_points_it_gives_the_nearest_verdicts(measured):
    nearest = advice(measured, "size=5e7")["nearest"]
    assert [(each["point"], each["recommended"]) for each in nearest[:2]] == [
        ({"size": 10**7}, "large"),
        ({"size": 10**6}, "large"),
    ]
    assert published("compaction", "items=1e6 density=0.05")["nearest"]


@pytest.mark.parametrize(
    ("settings", "runs"),
    [("table=200KiB", True), ("table=64MiB", False), ("table=4MiB reads=64", False)],
)
def test_a_command_is_printed_only_if_it_runs(settings, runs):
    binary = built("staging")
    command = published("staging", settings)["command"]
    assert (command is not None) == runs
    arguments = shlex.split(command)[3:] if runs else sets(settings)
    execute(binary, "--plan", *arguments, status=0 if runs else 2)


def test_it_warns_where_the_gpu_here_is_of_another_class(tmp_path):
    program(tmp_path / "nvidia-smi", "Mock GeForce, 8.9")
    geforce = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    (warning,) = published("reduce_loop", "sites=1e4", env=geforce)["warnings"]
    assert "Mock GeForce" in warning
    assert "precision=float" in warning

    raw = result({"a": flat(1)})
    raw["context"]["architecture"] = 86
    said = stratbench("advise", "made_up", "--from", save(tmp_path, raw), env=geforce).stdout
    assert "another class" not in said


def test_it_measures_the_very_point_and_leaves_the_users_results_alone(tmp_path):
    (tmp_path / "simulated.json").write_text("the user's sweep")
    command = ["advise", built("simulated"), "--measure", "--json", "--set=size=7777"]
    said = stratbench(*command, env={"STRATBENCH_RESULTS": str(tmp_path)}).stdout
    answer = json.loads(said)
    assert (answer["recommended"], answer["interpolated"]) == ("cpu_slow_start", False)
    assert answer["point"]["size"] == 7777
    assert (tmp_path / "simulated.json").read_text() == "the user's sweep"


def additive(raw, name, **fields):
    (axis,) = (each for each in raw["study"]["axes"] if each["name"] == name)
    axis |= {"additive": True} | fields
    return raw


def test_beyond_an_additive_axis_it_estimates_and_says_so(tmp_path):
    laws = {"plain": lambda size: 5 + 3 * size, "graph": lambda size: 400 + size}
    save(tmp_path, additive(result(laws, [{"size": size} for size in (4, 16, 64)]), "size"))
    answer = advice(tmp_path, "size=1000")
    assert (answer["recommended"], answer["extrapolated"]) == ("graph", True)
    assert answer["time_interval_us"]["low"] < 1400 < answer["time_interval_us"]["high"]
    assert advice(tmp_path, "size=1")["time_us"] == pytest.approx(8, rel=0.05)
    assert not advice(tmp_path, "size=30")["extrapolated"]
    assert advice(tmp_path, "size=1e6")["recommended"] is None
    said = stratbench("advise", "made_up", "--from", tmp_path, "--set=size=1000").stdout
    assert "This is an estimate beyond the measured size" in said


def test_a_loop_that_ran_until_it_converged_counts_at_its_own_passes(tmp_path):
    points = [{"passes": passes, "n": n} for passes in (0, 2) for n in (100, 10000)]
    raw = result({"a": lambda passes, n: 10 + (passes or n**0.5) * n}, points, noise=0.002)
    for row in raw["benchmarks"]:
        passes, n = (int(part.partition(":")[2]) for part in row["name"].split("/")[2:])
        row["passes"] = passes or n**0.5
    save(tmp_path, additive(raw, "passes", use="optional"))
    for passes in (5, 500):
        found = advice(tmp_path, f"passes={passes} n=10000")["time_us"]
        assert found == pytest.approx(10 + passes * 10000, rel=0.02)


def test_a_chain_longer_than_any_that_was_measured_at_its_duration(releases):
    command = ["advise", "launches", "--from", releases["eb2019f"] / "results" / "h100", "--json"]
    assert json.loads(stratbench(*command, *sets("kernels=300 duration=5")).stdout)["recommended"]


def test_the_price_list_answers_at_a_size_or_says_that_it_cannot():
    measured = stratbench("advise", "overheads", "--from=h100", "--set=bytes=4MiB").stdout
    assert [line for line in measured.splitlines() if "At " in line] == ["  At bytes 4 MiB:"]
    (warning,) = published("overheads", "bytes=5MiB")["warnings"]
    assert "5 MiB was not measured, so these prices are for bytes 4 MiB" in warning
