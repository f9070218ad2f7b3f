"""The axes `neighbour` and `priority`, which every study has."""

import statistics

import pytest

from programs import built, check, description, execute, rows_of, runnable, sets


@pytest.mark.parametrize("study", ["launches", "staging", "jacobi", "fused_or_not"])
def test_every_study_has_the_axes_and_names_them_only_when_they_are_set(study):
    axes = {axis["name"]: axis for axis in description(study)["study"]["axes"]}
    assert axes["neighbour"]["choices"] == ["none", "compute", "copy"]
    listing = [built(study), "--benchmark_list_tests"]
    assert "neighbour" not in execute(*listing, "--quick").stdout
    beside = execute(*listing, *sets("neighbour=copy priority=high")).stdout.split()
    assert all(name.endswith("/neighbour:copy/priority:high") for name in beside)


def test_a_cpu_strategy_runs_whatever_the_neighbour():
    assert "cpu_single" in check("reduce_loop", "sites=33 neighbour=compute", "--strategy=cpu_*")


@pytest.mark.gpu
@pytest.mark.alone
@pytest.mark.parametrize(
    ("study", "settings", "may_be_skipped"),
    [
        ("launches", "kernels=5 blocks=2501 changes=nothing,shape", {"graph_update"}),
        ("reduce_loop", "sites=300001 passes=4 block=512 batch=4 depth=2", {"thrust"}),
        ("event_loop", "reactions=70 events=20 batch=8", set()),
        ("solver_loop", "unknowns=40000 passes=3 block=512 batch=4", set()),
        ("compaction", "items=300001 solver=filter block=256 chunks=2", set()),
        ("staging", "table=1000 reads=1", set()),
        ("fused_or_not", "n=1000", set()),
    ],
)
def test_nothing_deadlocks_or_goes_wrong_beside_it(study, settings, may_be_skipped):
    alone = check(study, settings)
    assert alone & runnable(study)
    for neighbour in ("compute priority=normal,high", "copy"):
        assert check(study, f"{settings} neighbour={neighbour}") >= alone - may_be_skipped


@pytest.mark.gpu
@pytest.mark.alone
def test_it_delays_a_job_and_is_set_back_by_one_that_holds_the_gpu():
    def measure(settings):
        flags = ["--strategy=resident", "--benchmark_repetitions=5"]
        rows = rows_of("launches", *flags, *sets(settings))
        time = statistics.median(row["real_time"] for row in rows)
        return time, rows[0].get("neighbour_lost_us")

    alone, lost = measure("kernels=2 blocks=1")
    assert lost is None
    beside, lost = measure("kernels=2 blocks=1 neighbour=compute")
    assert beside > 2 * alone
    assert lost < 200
    holding, lost = measure("kernels=10 duration=100 blocks=8192 neighbour=compute")
    assert lost == pytest.approx(holding, rel=0.5)


@pytest.mark.gpu
@pytest.mark.alone
def test_it_runs_where_the_driver_holds_launches_back_until_it_is_queried():
    flags = ["--strategy=waits", "--set=neighbour=compute", "--deadline=3"]
    assert all("neighbour_lost_us" in row for row in rows_of("held_back", *flags))
