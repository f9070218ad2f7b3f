"""Every strategy of the other studies and the examples, at sizes that divide nothing."""

import statistics

import pytest

from programs import built, check, execute, on_gpu, rows_of, runnable, sets, solve, table

NEED_ANOTHER_JOB = {
    "transfer": {"zero_copy"},
    "jacobi": {"lookahead", "lookahead_shared", "persistent_on_chip"},
    "metropolis": {
        "mapped_sync_shared",
        "batched_shared",
        "drawn_ahead",
        "quick_steps",
        "drawn_ahead_quick",
    },
}
FOR_FILTERS = {"cub_if", "resident_ordered"}
FOR_THE_HOST = {"cpu_threads", "mapped_direct", "mapped_ordered", "pipelined"}


@pytest.mark.parametrize(
    ("study", "settings"),
    [
        on_gpu("overheads", ""),
        on_gpu("staging", "table=4,1000,50004,64KiB reads=1,3 pattern=random,coalesced,broadcast"),
        ("compaction", "items=1,33,1025,70001 density=0,0.3,1 target=host,device width=1,4"),
        ("compaction", "items=1025,70001 density=0.3 width=1,4 precision=float solver=torus,none"),
        (
            "compaction",
            "items=1500007 density=1 solver=none hits=mixed,four order=sorted block=32,512",
        ),
        (
            "compaction",
            "solver=filter items=1,1537,12289,300007 density=0,0.3,1 target=host,device",
        ),
        on_gpu("transfer", "bytes=1,4,4097,1000003,30000001 direction=to_host,to_device"),
        on_gpu("transfer", "bytes=1,4097,1000003 direction=to_host,to_device allocation=counted"),
        on_gpu(
            "batching",
            "piece=1,12,4096,4099 pieces=1,3,257 spacing=scattered,even "
            "direction=to_host,to_device",
        ),
        on_gpu("overlap", "chunks=1,3,64 ratio=0,0.5 bytes=16,1000004 copies=both,upload,download"),
        on_gpu("launches", "kernels=2,3,1024 blocks=1,3,2501 changes=nothing,arguments,shape"),
        on_gpu("launches", "kernels=1,6 duration=3 arguments=256,4000 changes=nothing,arguments"),
        on_gpu("waiting", "duration=0,0.5,3000"),
        ("fusion", "basis=4,8,12,16,24 series=1,17,1025 precision=double,float"),
        ("fusion", "basis=4,12,16 series=2,30,20002 precision=double,float"),
        ("nested_loop", "iterations=1,2,31,64,640,1025 block=32,1024"),
        ("ensemble", "problems=1,3,67 sites=1,10,33,321,1281,5121"),
        ("ensemble", "problems=9001 sites=3,17 block=32,96"),
        ("ensemble", "problems=2 sites=70001"),
        ("ensemble", "problems=3 sites=1000,10000 block=32,256"),
        ("kmeans", "points=1,33,70001"),
        ("jacobi", "side=1,6,33,301"),
        ("metropolis", "observations=1,31,33,1025 events=130 batch=64"),
        ("neighbour_pairs", "particles=1,33,70001 cutoff=0,100,2000 target=host,device"),
    ],
)
def test_every_strategy_that_applies_is_right(study, settings):
    left_out = NEED_ANOTHER_JOB.get(study, set() if "solver=filter" in settings else FOR_FILTERS)
    assert check(study, settings) == runnable(study) - left_out


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("study", "settings", "left_out"),
    [
        ("transfer", "bytes=1,4097,3000001 direction=in_turn", {"write_combined"}),
        (
            "batching",
            "piece=1,4099 pieces=1,257 spacing=scattered,even direction=to_device source=pageable",
            {"gather_kernel", "cub_batched", "packed"},
        ),
        (
            "compaction",
            "items=1,33,70001 density=0,0.3,1 target=device solver=torus,filter "
            "reader=count_on_host,count_on_device",
            FOR_THE_HOST,
        ),
    ],
)
def test_the_other_jobs_leave_out_only_what_cannot_do_them(study, settings, left_out):
    assert check(study, settings) == runnable(study) - left_out


@pytest.mark.gpu
def test_the_prices_that_have_a_size_take_any():
    sized = {f"allocate_{kind}" for kind in ("plain", "pooled", "pinned")}
    sized |= {f"kernel_{access}" for access in ("read", "write", "copy")}
    assert check("overheads", "bytes=1,4099,30000001") == sized


@pytest.mark.parametrize(
    ("study", "settings", "cause"),
    [
        ("launches", "kernels=1 changes=shape", "at least 2 kernels"),
        ("launches", "kernels=1024 duration=1000", "limit of 1 s"),
        ("batching", "source=pageable", "direction=to_device"),
        ("transfer", "direction=in_turn allocation=counted", "does not apply"),
        ("compaction", "reader=count_on_host", "target=device"),
    ],
)
def test_axes_that_do_not_go_together_are_refused(study, settings, cause):
    assert cause in execute(built(study), *sets(settings), status=2).stderr


def test_a_filter_prints_bare_values_and_refuses_the_axes_of_rays():
    rows = table(solve("compaction", "cpu_threads", "solver=filter items=1000 density=0.25"))
    assert list(rows[0]) == ["value0"]
    assert 200 < len(rows) < 300
    assert all(int(row["value0"]) < 2**29 for row in rows)
    refused = execute(built("compaction"), *sets("solver=filter width=4"), status=2)
    assert "do not apply" in refused.stderr


def test_the_quadrature_matches_forty_digit_values():
    rows = table(solve("nested_loop", "cpu_single"))
    for j, x, weight in (
        (0, 0.999992951474173531, 1.8088772198408172e-5),
        (1, 0.999962861923536381, 4.21067961599441774e-5),
        (319, 0.00245245007584118797, 4.90489031812680809e-3),
    ):
        assert float(rows[j]["x"]) == pytest.approx(x, abs=1e-15)
        assert float(rows[j]["weight"]) == pytest.approx(weight, rel=1e-10)


def test_solved_hits_lie_on_the_torus():
    rows = table(solve("compaction", "cpu_threads", "items=500 density=1 width=4"))
    assert {int(row["item"]) for row in rows} == set(range(500))
    for row in rows:
        x, y, z = (float(row[f"value{axis}"]) for axis in (1, 2, 3))
        assert ((x * x + y * y) ** 0.5 - 1) ** 2 + z * z == pytest.approx(0.25, abs=1e-10)


def counters(study, *flags):
    rows = rows_of(study, "--quick", "--benchmark_repetitions=1", *flags)
    return {row["name"].split("/")[1].split("@")[0]: row for row in rows if row["real_time"]}


@pytest.mark.gpu
def test_relocatable_code_leaves_the_other_kernels_registers_alone():
    beside = counters("nested_loop")
    alone = dict(line.split() for line in execute(built("registers_alone")).stdout.splitlines())
    assert "dynamic_parallelism" in beside
    assert len(alone) == 5
    assert {name: str(beside[name]["registers"]) for name in alone} == alone


@pytest.mark.gpu
def test_at_the_largest_basis_only_the_cooperative_kernel_does_not_spill():
    rows = counters("fusion", *sets("basis=24 series=64"))
    assert rows["monolithic"]["local_bytes"] > 1000
    assert rows["monolithic_capped"]["registers"] <= 128
    assert rows.get("fused_cooperative", {"local_bytes": 0})["local_bytes"] == 0


@pytest.mark.gpu
@pytest.mark.alone
def test_a_managed_page_in_turn_gets_the_time_that_a_long_loop_would_see():
    def median_time(*flags):
        rows = rows_of("transfer", *flags, *sets("bytes=4096 direction=in_turn"))
        rows = [row for row in rows if row["run_type"] == "iteration"]
        return statistics.median(row["real_time"] for row in rows if "/managed/" in row["name"])

    assert median_time() < 2 * median_time("--strategy=managed", "--benchmark_repetitions=200")


@pytest.mark.gpu
def test_the_plain_program_finds_its_level():
    assert execute(built("plain_program")).stdout == "level 1000.000\n"


def test_the_plain_program_links_neither_the_harness_nor_google_benchmark():
    program = built("plain_program").read_bytes()
    assert b"grid_loop" in program
    assert b"libbenchmark" not in program
    assert b"run_study" not in program
