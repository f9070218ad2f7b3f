"""A strategy that cannot hold a problem's types is skipped, and the others race."""

import json

import pytest

from programs import built, execute


def outcomes(problem):
    said = execute(built("wide"), "--check", "--quick", env={"WIDE": problem}).stdout
    cases = (line.split(maxsplit=1) for line in said.splitlines() if line.startswith("wide/"))
    return {name.split("/")[1].split("@")[0]: outcome for name, outcome in cases}


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("problem", "too_small", "holds"),
    [
        ("thirteen doubles", "persistent_cluster", "persistent_grid"),
        ("reduce_loop", "thrust", "cpu_threads"),
        ("solver_loop", "persistent_grid", "cpu_threads"),
        ("ensemble", "block_each", "cpu_threads"),
        ("event_loop", "batched", "cpu_single"),
        ("compaction", "block_atomic", "atomic"),
    ],
)
def test_in_every_pattern(problem, too_small, holds):
    found = outcomes(problem)
    assert found[holds] == "right"
    assert found[too_small].startswith("skipped")
    assert "shared memory" in found[too_small] or "needs sm_90" in found[too_small]


def test_only_builds_the_listed_strategies_and_makes_the_first_the_baseline():
    study = json.loads(execute(built("wide"), "--describe", env={"WIDE": "only"}).stdout)["study"]
    assert [each["name"] for each in study["strategies"]] == ["cpu_single", "queued"]
    assert study["baseline"] == "cpu_single"
    listed = execute(built("wide"), "--benchmark_list_tests", env={"WIDE": "only"}).stdout
    assert listed.split() == ["wide/cpu_single", *(f"wide/queued@batch:{n}" for n in (4, 12, 36))]
