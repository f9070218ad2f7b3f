"""What a release promised. released_rows.json lists the cases of its sweeps, by their points."""

import json

import pytest

from programs import ROOT, built, execute, stratbench, why_no_gpu
from stratbench_plots.reader import read_run

GROUPS = json.loads((ROOT / "tests" / "project" / "released_rows.json").read_text())


@pytest.mark.parametrize("study", sorted({group["study"] for group in GROUPS}))
def test_every_released_row_is_in_a_sweep(study):
    released = {
        f"{study}/{case}{point}"
        for group in GROUPS
        if group["study"] == study
        for case in group["cases"].split()
        for point in group["points"]
    }
    planned = {
        name
        for sweep in ([], ["--full"], ["--quick"])
        for name in execute(built(study), "--benchmark_list_tests", *sweep).stdout.split()
    }
    assert released <= planned


@pytest.mark.parametrize(
    ("commit", "folder", "studies"),
    [
        ("4f33c7e", "h100", 10),
        ("4f33c7e", "h200", 10),
        ("eb2019f", "h100", 14),
        ("eb2019f", "h200", 14),
        ("eb2019f", "examples", 7),
    ],
)
def test_released_results_open_whole(releases, commit, folder, studies, tmp_path):
    run = read_run(releases[commit] / "results" / folder)
    assert len(run.results) == studies
    rows = 0
    for result in run.results.values():
        saved = json.loads(result.path.read_text())
        assert len(result.points) == len(saved["points"])
        times = [row["real_time"] for row in saved["benchmarks"] if not row.get("error_occurred")]
        assert [time for case in result.cases for time in case.times] == times
        rows += len(saved["benchmarks"])
    if (commit, folder) in (("4f33c7e", "h100"), ("eb2019f", "examples")):
        stratbench("report", run.path, "--out", tmp_path)
        assert len((tmp_path / "results.csv").read_text().splitlines()) == 1 + rows


def test_a_stored_row_without_a_reason_gets_the_one_that_its_message_implies(releases):
    cases = [
        case
        for result in read_run(releases["eb2019f"] / "results" / "h100").results.values()
        for case in result.cases
        if case.error
    ]
    assert {case.reason for case in cases} == {"unsupported", "far_behind", "slower_setting"}
    assert not any(case.failed for case in cases)


def key_paths(value, path=""):
    if isinstance(value, list):
        return {found for each in value for found in key_paths(each, path)}
    if not isinstance(value, dict) or path.endswith("/sources"):
        return {path}
    return {path}.union(*(key_paths(each, f"{path}/{key}") for key, each in value.items()))


ONLY_WITH_A_GPU = (
    *("architecture", "multiprocessors", "memory_bytes", "l2_bytes", "peak_clock_mhz", "ceilings"),
    *("fits_l2", "sm_clock_mhz", "throttled", "other_users", "throttle_reasons"),
)


def test_a_new_result_has_every_released_key(release, tmp_path):
    flags = ["--set=sites=100", "--strategy=cpu_single", "--strategy=single_block"]
    stratbench("run", built("reduce_loop"), *flags, "--out", tmp_path)
    old, new = (
        key_paths(json.loads((folder / "reduce_loop.json").read_text()))
        for folder in (release / "results" / "h100", tmp_path)
    )
    # A point that fits in L2 has no floor.
    absent = {"floor_us", *(ONLY_WITH_A_GPU if why_no_gpu() else ())}
    assert len(old) > 60
    assert {path for path in old - new if absent.isdisjoint(path.split("/"))} == set()


@pytest.mark.parametrize(
    ("sites", "keys"),
    [
        ("2e4", "setting time_us tied_with baseline gain uses_to_repay needs gives_up file"),
        ("2e9", "reason"),
    ],
)
def test_advice_has_every_released_key(release, sites, keys):
    source = release / "results" / "h100"
    said = stratbench("advise", "reduce_loop", "--json", "--from", source, f"--set=sites={sites}")
    always = "study point gpu recommended interpolated command"
    assert set(f"{always} {keys}".split()) <= set(json.loads(said.stdout))
