"""`compare` measures again, with the old and the new code by turns."""

import json
import math
import random
import shutil

import pytest

from programs import built, refusal, stratbench
from stratbench_plots.analysis.retrial import Retrial


def decided(generator, slowdown, noises):
    """One comparison, in which the first time has the slowdown. Returns its end and its turns."""
    retrials = [Retrial() for _ in noises]
    for turn in range(41):
        findings = [each.finding(0.05, len(retrials)) for each in retrials]
        if "slower" in findings or "open" not in findings:
            return "slower" not in findings, turn
        for number, noise in enumerate(noises):
            if findings[number] == "open":
                shift = math.log(slowdown) * (number == 0)
                retrials[number].gaps.append(shift + generator.gauss(0, math.sqrt(2) * noise))
    return None, 40


NOISES = [0.003] * 6 + [0.01] * 4 + [0.03] * 4


def test_unchanged_code_passes_nineteen_times_in_twenty_in_a_few_turns():
    ends = [decided(random.Random(seed), 1, NOISES) for seed in range(200)]
    assert sum(passed is True for passed, _ in ends) >= 190
    assert sorted(turns for _, turns in ends)[100] <= 8


@pytest.mark.parametrize(("slowdown", "noise"), [(1.05, 0.003), (1.15, 0.03), (2, 0.1)])
def test_a_slowdown_fails_nine_times_in_ten(slowdown, noise):
    ends = [decided(random.Random(seed), slowdown, [noise, *NOISES]) for seed in range(200)]
    assert sum(passed is False for passed, _ in ends) >= 180


def test_one_stored_run_is_never_taken_for_more_than_one():
    gaps = [0.06 + 0.03 * (-1) ** turn for turn in range(30)]
    assert Retrial(gaps).finding(0.05, 1) == "slower"
    assert Retrial(gaps, has_one_old_run=True).finding(0.05, 1) == "open"


@pytest.fixture
def here(tmp_path):
    """The race `paced` takes as long as the name of its binary says, and each has its own hash."""
    for name in ("old_4000", "same_4000", "slower_6000"):
        shutil.copy(built("paced"), tmp_path / name)
        with (tmp_path / name).open("a") as binary:
            binary.write(name)
    return {"cwd": tmp_path, "env": {"XDG_CACHE_HOME": str(tmp_path / "cache")}}


@pytest.mark.alone
def test_two_binaries_take_turns(here):
    assert "Outcome: passed" in stratbench("compare", "old_4000", "same_4000", **here).stdout
    said = stratbench("compare", "old_4000", "slower_6000", "--json", status=1, **here).stdout
    assert json.loads(said)["slowdowns"] == ["paced/cpu_waits@laps:1"]
    assert "or else two results" in refusal("compare", "old_4000", "h100", **here)


@pytest.mark.alone
@pytest.mark.parametrize("old_is_gone", [False, True])
def test_a_doubt_about_a_race_that_was_run_as_a_binary_is_settled_by_default(here, old_is_gone):
    folder = here["cwd"]
    for name in ("old_4000", "same_4000", "slower_6000"):
        stratbench("run", f"./{name}", "--out", name[:3], **here)
    unlucky = json.loads((folder / "sam" / "paced.json").read_text())
    for row in unlucky["benchmarks"]:
        row["real_time"] *= 1.5
    (folder / "sam" / "paced.json").write_text(json.dumps(unlucky))
    if old_is_gone:
        (folder / "old_4000").unlink()

    assert "when measured again" in stratbench("compare", "old", "sam", **here).stdout
    assert "when measured again" in stratbench("compare", "old", "slo", status=1, **here).stdout
    shutil.copy(folder / "same_4000", folder / "slower_6000")
    assert "has another code" in stratbench("compare", "old", "slo", status=3, **here).stdout
