import json
import time

import pytest

from programs import ROOT, refusal, sets, stratbench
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
        line for line in (tmp_path / "report.md").read_text().splitlines() if "| size 1" in line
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
    assert "Use dense." in (tmp_path / "report.md").read_text()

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


def test_by_default_it_answers_from_the_published_results_in_two_seconds(tmp_path):
    spent = []
    for _ in range(3):
        start = time.monotonic()
        answer = stratbench("advise", "reduce_loop", "--set=sites=20000", cwd=tmp_path).stdout
        spent.append(time.monotonic() - start)
    assert "H100" in answer
    assert str(ROOT / "strategies" / "reduce_loop") in answer
    assert min(spent) < 2
